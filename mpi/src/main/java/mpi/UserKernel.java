package mpi;

import io.muster.Span;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Runs a user's function on packed items, by laying them out in buffers as their datatype says. */
final class UserKernel implements io.muster.Op.Combiner {
    private final UserFunction function;
    private final Datatype type;
    private final TypeMap map;
    private ByteBuffer in = MPI.newByteBuffer(0);
    private ByteBuffer inOut = in;

    UserKernel(UserFunction function, Datatype type) {
        this.function = function;
        this.type = type;
        map = type.usable();
    }

    /** The result may be either operand. */
    @Override
    public void combine(Span left, Span right, Span result) {
        if (result.bytes() == 0) {
            return;
        }
        int count = Math.toIntExact(result.bytes() / map.size);
        int bytes =
                Math.toIntExact((count - 1) * map.extent + Math.max(map.extent, map.trueLowerBound + map.trueExtent));
        if (in.capacity() < bytes) {
            in = MPI.newByteBuffer(bytes);
            inOut = MPI.newByteBuffer(bytes);
        }
        Items accumulated = Items.of(inOut, count, map);
        Items.of(in, count, map).unpack(left);
        accumulated.unpack(right);
        try {
            function.call(front(in, bytes), front(inOut, bytes), count, type);
        } catch (MPIException e) {
            throw new IllegalStateException("the user's function threw " + e, e);
        }
        accumulated.pack(result);
    }

    private static ByteBuffer front(ByteBuffer buffer, int bytes) {
        return buffer.slice(0, bytes).order(ByteOrder.nativeOrder());
    }
}
