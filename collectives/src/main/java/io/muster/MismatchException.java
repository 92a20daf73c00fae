package io.muster;

import org.jspecify.annotations.Nullable;

/** Ranks made calls that do not fit together. The message shows both. */
public final class MismatchException extends MusterException {
    private static final long serialVersionUID = 1L;

    MismatchException(@Nullable String message) {
        super(message, null);
    }
}
