package io.muster.internal.lab.model;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Something that a plan must not do. The message names the rank and what was expected. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kinds of fault. */
    public enum Kind {
        DEADLOCK,
        UNMATCHED_TRANSFER,
        UNEQUAL_LENGTHS,
        READ_BEFORE_ARRIVAL,
        READ_OF_UNWRITTEN_DATA,
        WRITE_IN_FLIGHT,
        WRITE_OUTSIDE_THE_OUTPUT,
        OVERLAP,
        CUT_RECORD,
        BAD_BOARD_STEP,
        WRONG_RESULT,
        WRONG_FOLD_ORDER,
        RESULTS_DIFFER,
        EXCEPTION;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public Fault(Kind kind, String message) {
        this(kind, message, null);
    }

    Fault(Kind kind, String message, @Nullable Throwable cause) {
        super(kind + ": " + message, cause);
    }

    /** Where in the algorithm's code a stack trace points, as a line for a message; empty if it does not. */
    static String place(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .takeWhile(frame -> !frame.getClassName().equals(World.class.getName()))
                .filter(frame ->
                        !frame.getClassName().matches("(java|jdk)\\..*|.*\\.internal\\.(plan|os|lab\\.model)\\..*"))
                .filter(frame -> !frame.getClassName().matches(".*\\.lab\\.verify\\.(?!.*Test).*"))
                .findFirst()
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .orElse("");
    }

    /** The file and line of the algorithm's code that ran when the fault showed, or empty. */
    public String place() {
        Throwable cause = getCause();
        return place(cause == null ? this : cause);
    }
}
