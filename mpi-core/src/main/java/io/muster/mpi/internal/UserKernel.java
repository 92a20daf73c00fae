package io.muster.mpi.internal;

import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Runs a user's function on packed items, by laying them out in buffers as their datatype says. */
public final class UserKernel implements Op.Combiner {
    interface OnBuffers {
        void call(ByteBuffer in, ByteBuffer inOut, int count) throws Exception;
    }

    private final OnBuffers function;
    private final TypeMap map;
    private ByteBuffer in = ByteBuffer.allocateDirect(0);
    private ByteBuffer inOut = in;

    UserKernel(TypeMap map, OnBuffers function) {
        this.function = function;
        this.map = map;
    }

    /** A copy of a buffer as an array of a type, for a function that takes arrays. */
    public static Object toArray(ByteBuffer buffer, Type base) {
        int length = buffer.capacity() / base.bytes();
        Object array = switch (base) {
            case BOOLEAN -> new boolean[length];
            case BYTE -> new byte[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
        };
        Span bytes = ProgramBuffer.bytesOf(array);
        bytes.copyFrom(ProgramBuffer.bytesOf(buffer).slice(0, bytes.bytes()));
        return array;
    }

    public static void copyBack(Object array, ByteBuffer buffer) {
        ProgramBuffer.bytesOf(buffer).copyFrom(ProgramBuffer.bytesOf(array));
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
            in = ByteBuffer.allocateDirect(bytes);
            inOut = ByteBuffer.allocateDirect(bytes);
        }
        Items accumulated = Items.of(inOut, count, map);
        Items.of(in, count, map).unpack(left);
        accumulated.unpack(right);
        try {
            function.call(front(in, bytes), front(inOut, bytes), count);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("the user's function threw " + e, e);
        }
        accumulated.pack(result);
    }

    private static ByteBuffer front(ByteBuffer buffer, int bytes) {
        return buffer.slice(0, bytes).order(ByteOrder.nativeOrder());
    }
}
