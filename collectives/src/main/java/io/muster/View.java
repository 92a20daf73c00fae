package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.progress.Storage;

/**
 * The read-only result of {@link Communicator#bcastView} or {@link Communicator#alltoallvView}, which may be the
 * senders' own memory. Closing it is a collective, so all ranks must close their views in the same order.
 */
public final class View implements AutoCloseable {
    private final Storage storage;
    private final CollectiveClose closing;
    private final Span[] parts;
    private final int firstSender;

    View(CommState state, Collectives collectives, Storage storage, int firstSender, Span... parts) {
        this.storage = storage;
        this.firstSender = firstSender;
        this.parts = parts;
        closing = new CollectiveClose(state, collectives, storage, "view");
    }

    /** What a rank sent, in that rank's type and byte order: read-only, and valid until the view is closed. */
    public Span from(int rank) {
        if (!storage.isOpen()) {
            throw new IllegalStateException("the view is closed. Copy what is needed before closing it.");
        }
        if (rank < firstSender || rank >= firstSender + parts.length) {
            String senders = parts.length == 1 ? "rank " + firstSender : "ranks 0 to " + (parts.length - 1);
            throw new IllegalArgumentException("the view holds data from " + senders + ", not from rank " + rank + ".");
        }
        return parts[rank - firstSender];
    }

    /**
     * Waits until all ranks have finished reading; the input may then be written again. This is a collective. Closing
     * again does nothing.
     *
     * @throws IllegalStateException if another thread is in a blocking collective on the communicator, or a call still
     *     reads the view; the view then stays open
     * @throws MismatchException if another rank closes a different view
     */
    @Override
    public void close() {
        closing.close(() -> {});
    }
}
