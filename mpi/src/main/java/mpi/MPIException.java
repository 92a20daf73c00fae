package mpi;

import io.muster.mpi.internal.PendingError;

/** An error of a call. Most are thrown only under {@link MPI#ERRORS_RETURN}, and otherwise end the job. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1L;

    private final int errorClass;

    /** An exception whose code and class are {@link MPI#SUCCESS}, as it comes from no communication. */
    public MPIException(String message) {
        super(message);
        errorClass = MPI.SUCCESS;
    }

    /** As {@link #MPIException(String)}, with a cause. */
    public MPIException(Throwable cause) {
        super(cause);
        errorClass = MPI.SUCCESS;
    }

    MPIException(int errorClass, RuntimeException problem) {
        super(problem.getMessage(), problem instanceof PendingError ? null : problem);
        this.errorClass = errorClass;
    }

    /** The same as the class. */
    public int getErrorCode() {
        return errorClass;
    }

    /** One of the {@code ERR_} constants of {@link MPI}. */
    public int getErrorClass() {
        return errorClass;
    }
}
