package io.muster;

import org.jspecify.annotations.Nullable;

/**
 * Ranks made calls that do not match, or are deadlocked. The message shows the calls. The group has failed, unless the
 * cause is a point-to-point message that did not fit its receive.
 */
public final class MismatchException extends MusterException {
    private static final long serialVersionUID = 1L;

    MismatchException(@Nullable String message) {
        super(message, null);
    }
}
