package io.muster.internal.os;

/** The system refused something. The message says what, and what to do about it. */
public final class OsException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OsException(String message) {
        super(message);
    }

    /** Describes the C library call that has just failed on this thread. */
    static OsException ofLastCall(String attempt) {
        return of(attempt, Libc.errno(), "");
    }

    static OsException of(String attempt, int errno, String remedy) {
        return new OsException(
                "cannot " + attempt + ": " + Libc.describe(errno) + "." + (remedy.isEmpty() ? "" : " ") + remedy);
    }
}
