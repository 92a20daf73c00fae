package mpi;

/** An error on its way to the error handler that decides whether it ends the job or is thrown. */
final class PendingError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int errorClass;

    PendingError(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    static long checkCount(long count) {
        if (count < 0) {
            throw new PendingError(MPI.ERR_COUNT, "a count is " + count + ", but counts are 0 or more.");
        }
        return count;
    }
}
