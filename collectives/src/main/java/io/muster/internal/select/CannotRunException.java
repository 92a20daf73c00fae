package io.muster.internal.select;

/** A forced algorithm's restriction rules a call out. All ranks throw it alike, before anything is sent. */
public final class CannotRunException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String reason;

    CannotRunException(String message, String reason) {
        super(message);
        this.reason = reason;
    }

    /** The restriction, in words. */
    public String reason() {
        return reason;
    }
}
