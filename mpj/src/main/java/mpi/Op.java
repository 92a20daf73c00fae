package mpi;

import io.muster.mpi.internal.OpHandle;
import io.muster.mpi.internal.UserKernel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items: one of {@link MPI}'s, or a {@link User_function}. */
public final class Op extends OpHandle {
    private final @Nullable User_function own;

    /** An op that must be associative. Unless it commutes, it is applied in rank order. */
    public Op(User_function function, boolean commute) {
        super(onArrays(Objects.requireNonNull(function, "function")), commute);
        own = function;
    }

    Op(io.muster.Op builtIn) {
        super(builtIn);
        own = null;
    }

    /** Does nothing: the garbage collector frees an op. */
    public void free() {}

    User_function forObjects() {
        if (own == null) {
            throw new MPIException("no predefined op is defined on MPI.OBJECT. Make an op of your own function.");
        }
        return own;
    }

    private static Combination onArrays(User_function function) {
        return (in, inOut, count, handle) -> {
            Datatype type = (Datatype) handle;
            Object accumulated = UserKernel.toArray(inOut, type.base());
            function.Call(UserKernel.toArray(in, type.base()), 0, accumulated, 0, count, type);
            UserKernel.copyBack(accumulated, inOut);
        };
    }
}
