package io.muster;

import org.jspecify.annotations.Nullable;

/** A call or a join waited longer than allowed. The message names the ranks that it waited for. */
public final class CollectiveTimeoutException extends MusterException {
    private static final long serialVersionUID = 1L;

    CollectiveTimeoutException(@Nullable String message) {
        super(message, null);
    }
}
