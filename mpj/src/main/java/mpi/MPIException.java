package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An error of a call. It is unchecked, as in MPJ Express. */
public final class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** One with no message. */
    public MPIException() {}

    /** One with a message. */
    public MPIException(String message) {
        super(message);
    }

    /** One with a cause. */
    public MPIException(Throwable cause) {
        super(cause.getMessage(), cause);
    }

    /** Runs a step, whose errors become exceptions of this class. */
    static <T extends @Nullable Object> T guarded(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw of(e);
        }
    }

    static MPIException of(RuntimeException problem) {
        return problem instanceof MPIException own ? own : new MPIException(problem);
    }
}
