package mpi;

import io.muster.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items: one of {@link MPI}'s, or a {@link UserFunction}. */
public final class Op implements Freeable {
    private static final int LONGEST_WHOLE_VECTOR_BYTES = 1024;
    private static final int MOST_SHAPES = 64;

    private final io.muster.@Nullable Op builtIn;
    private final boolean commutative;
    private final Map<Shape, io.muster.Op> byShape = new HashMap<>();
    private @Nullable UserFunction function;

    /** An op that must be associative. Unless it commutes, it is applied in rank order. */
    public Op(UserFunction function, boolean commute) {
        this.function = Objects.requireNonNull(function, "function");
        builtIn = null;
        commutative = commute;
    }

    Op(io.muster.Op builtIn) {
        this.builtIn = builtIn;
        commutative = true;
    }

    /** Whether the order of the operands does not matter. */
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void free() throws MPIException {
        if (function == null) {
            throw Environment.raise(MPI.ERR_OP, "a predefined or freed op cannot be freed.");
        }
        function = null;
        byShape.clear();
    }

    /** Whether this has been freed. */
    public boolean isNull() {
        return builtIn == null && function == null;
    }

    boolean isPredefined() {
        return builtIn != null;
    }

    /** The type of the spans that this op combines for a datatype; refuses one on which it is not defined. */
    Type elementOf(TypeMap map) {
        if (isNull()) {
            throw new PendingError(MPI.ERR_OP, "the op has been freed.");
        }
        if (builtIn == null) {
            return Type.BYTE;
        }
        BasicType basic = map.basic;
        if (basic == null || !Kernels.isDefined(builtIn, basic)) {
            throw new PendingError(
                    MPI.ERR_OP,
                    "MPI." + builtIn + " is not defined on " + (basic == null ? "a mixed type" : basic)
                            + ". Use a UserFunction.");
        }
        return basic.reducedAs;
    }

    /** Short vectors reach a user's function whole, as many programs take for granted. */
    io.muster.Op engineOp(Datatype type, int count) {
        TypeMap map = type.usable();
        if (builtIn != null) {
            return Kernels.of(builtIn, Objects.requireNonNull(map.basic));
        }
        if (byShape.size() > MOST_SHAPES) {
            byShape.clear();
        }
        long whole = count * map.size;
        int recordBytes =
                Math.toIntExact(Math.max(1, whole > 0 && whole <= LONGEST_WHOLE_VECTOR_BYTES ? whole : map.size));
        return byShape.computeIfAbsent(new Shape(type, recordBytes), shape -> {
            io.muster.Op op = io.muster.Op.ofRecords(recordBytes, userKernel(type));
            return commutative ? op.commutative() : op;
        });
    }

    UserKernel userKernel(Datatype type) {
        return new UserKernel(Objects.requireNonNull(function), type);
    }

    private record Shape(Datatype type, int recordBytes) {}
}
