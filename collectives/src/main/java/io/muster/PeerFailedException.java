package io.muster;

import org.jspecify.annotations.Nullable;

/** Another rank died, aborted, or closed its communicator while it was still needed. */
public final class PeerFailedException extends MusterException {
    private static final long serialVersionUID = 1L;

    private final int failedRank;

    PeerFailedException(@Nullable String message, int failedRank) {
        super(message, null);
        this.failedRank = failedRank;
    }

    /** The rank that failed first, as numbered in the communicator that the join returned. */
    public int failedRank() {
        return failedRank;
    }
}
