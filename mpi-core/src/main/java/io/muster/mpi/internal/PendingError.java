package io.muster.mpi.internal;

import io.muster.MismatchException;

/** An error on its way to the error handler that decides whether it ends the job or is thrown. */
public final class PendingError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    // The error classes, with Open MPI's numbers.
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_RANK = 6;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_TRUNCATE = 15;

    public final int errorClass;

    public PendingError(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    public static long checkCount(long count) {
        if (count < 0) {
            throw new PendingError(PendingError.ERR_COUNT, "a count is " + count + ", but counts are 0 or more.");
        }
        return count;
    }

    static PendingError truncation(MismatchException mismatch) {
        return new PendingError(ERR_TRUNCATE, "the message was truncated: " + mismatch.getMessage());
    }
}
