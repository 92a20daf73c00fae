package io.muster.mpi.internal;

import io.muster.Op;
import io.muster.Type;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a dialect's op is to the calls: a predefined one, or a program's function. */
public abstract class OpHandle {
    private static final int LONGEST_WHOLE_VECTOR_BYTES = 1024;
    private static final int MOST_SHAPES = 64;

    /** Sets each item of {@code inOut} to {@code in op inOut}, in direct buffers of native order. */
    public interface Combination {
        void call(ByteBuffer in, ByteBuffer inOut, int count, TypeHandle type) throws Exception;
    }

    private record Shape(TypeHandle type, int recordBytes) {}

    private final @Nullable Op builtIn;
    private final boolean commutative;
    private final Map<Shape, Op> byShape = new ConcurrentHashMap<>();
    private @Nullable Combination function;

    protected OpHandle(Op builtIn) {
        this.builtIn = builtIn;
        commutative = true;
    }

    protected OpHandle(Combination function, boolean commutative) {
        this.function = function;
        this.commutative = commutative;
        builtIn = null;
    }

    protected final boolean commutes() {
        return commutative;
    }

    protected final boolean isPredefined() {
        return builtIn != null;
    }

    protected final boolean isFreed() {
        return builtIn == null && function == null;
    }

    protected final void forgetFunction() {
        function = null;
        byShape.clear();
    }

    /** The type of the spans that this op combines for a datatype; refuses one on which it is not defined. */
    final Type elementOf(TypeMap map) {
        if (isFreed()) {
            throw new PendingError(PendingError.ERR_OP, "the op has been freed.");
        }
        if (builtIn == null) {
            return Type.BYTE;
        }
        BasicType basic = map.basic;
        if (basic == null || !MpiKernels.isDefined(builtIn, basic)) {
            throw new PendingError(
                    PendingError.ERR_OP,
                    "MPI." + builtIn + " is not defined on " + (basic == null ? "a mixed type" : basic)
                            + ". Make an op of your own function.");
        }
        return basic.reducedAs;
    }

    /** Short vectors reach a user's function whole, as many programs take for granted. */
    final Op engineOp(TypeHandle type, int count) {
        TypeMap map = type.usable();
        if (builtIn != null) {
            return MpiKernels.of(builtIn, Objects.requireNonNull(map.basic));
        }
        if (byShape.size() > MOST_SHAPES) {
            byShape.clear();
        }
        long whole = count * map.size;
        int recordBytes =
                Math.toIntExact(Math.max(1, whole > 0 && whole <= LONGEST_WHOLE_VECTOR_BYTES ? whole : map.size));
        return byShape.computeIfAbsent(new Shape(type, recordBytes), shape -> {
            Op op = Op.ofRecords(recordBytes, userKernel(type));
            return commutative ? op.commutative() : op;
        });
    }

    final Op.Combiner userKernel(TypeHandle type) {
        Combination own = Objects.requireNonNull(function);
        return new UserKernel(type.usable(), (in, inOut, count) -> own.call(in, inOut, count, type));
    }
}
