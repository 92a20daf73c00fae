package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Status;

/** What a dialect's status tells of a message. */
public record Envelope(int source, int tag, long bytes, boolean cancelled) {
    public static final Envelope EMPTY = new Envelope(Communicator.ANY_SOURCE, Communicator.ANY_TAG, 0, false);
    public static final Envelope OF_NO_RANK = new Envelope(Communicator.NO_RANK, Communicator.ANY_TAG, 0, false);
    static final Envelope CANCELLED = new Envelope(Communicator.ANY_SOURCE, Communicator.ANY_TAG, 0, true);

    public static Envelope of(Status message) {
        return new Envelope(message.source(), message.tag(), message.bytes(), false);
    }
}
