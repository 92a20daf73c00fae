package io.muster;

import org.jspecify.annotations.Nullable;

/** A call failed for a reason other than a bad argument. The message says what happened and what to do. */
public sealed class MusterException extends RuntimeException
        permits PeerFailedException, MismatchException, CollectiveTimeoutException {
    private static final long serialVersionUID = 1L;

    MusterException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
