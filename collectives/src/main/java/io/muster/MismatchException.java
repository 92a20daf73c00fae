package io.muster;

import org.jspecify.annotations.Nullable;

/**
 * Ranks made calls that do not fit together, or wait for each other in a circle. The message shows the calls. The group
 * has failed, unless all that happened is that a message did not fit the span of its receive.
 */
public final class MismatchException extends MusterException {
    private static final long serialVersionUID = 1L;

    MismatchException(@Nullable String message) {
        super(message, null);
    }
}
