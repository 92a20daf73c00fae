package mpi;

import io.muster.mpi.internal.OpHandle;
import java.util.Objects;

/** How a reduction combines items: one of {@link MPI}'s, or a {@link UserFunction}. */
public final class Op extends OpHandle implements Freeable {
    /** An op that must be associative. Unless it commutes, it is applied in rank order. */
    public Op(UserFunction function, boolean commute) {
        super(combinationOf(Objects.requireNonNull(function, "function")), commute);
    }

    Op(io.muster.Op builtIn) {
        super(builtIn);
    }

    /** Whether the order of the operands does not matter. */
    public boolean isCommutative() {
        return commutes();
    }

    /** Freeing again does nothing. */
    @Override
    public void free() throws MPIException {
        if (isPredefined()) {
            throw Environment.raise(MPI.ERR_OP, "a predefined op cannot be freed.");
        }
        forgetFunction();
    }

    /** Whether this has been freed. */
    public boolean isNull() {
        return isFreed();
    }

    private static Combination combinationOf(UserFunction function) {
        return (in, inOut, count, type) -> function.call(in, inOut, count, (Datatype) type);
    }
}
