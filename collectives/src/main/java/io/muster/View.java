package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Purpose;
import io.muster.internal.progress.Storage;
import io.muster.spi.Collective;

/** What the ranks sent to this one, read where it lies. Every rank must close its view, in the order of its calls. */
public final class View implements AutoCloseable {
    private final CommState state;
    private final Collectives collectives;
    private final Storage storage;
    private final Span[] parts;
    private final int firstSender;

    View(CommState state, Collectives collectives, Storage storage, int firstSender, Span... parts) {
        this.state = state;
        this.collectives = collectives;
        this.storage = storage;
        this.firstSender = firstSender;
        state.countViews(1);
        this.parts = parts;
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
     * A collective step that waits until all ranks have finished reading; the input may then be written again. Closing
     * again does nothing.
     */
    @Override
    public void close() {
        if (!storage.isOpen() || state.session().health().isClosed()) {
            storage.close();
            return;
        }
        collectives.compose(() -> {
            try {
                collectives.run(
                        Collective.BARRIER, Purpose.CLOSE_VIEW, Span.EMPTY, Span.EMPTY, null, Collectives.NO_ROOT);
                return this;
            } finally {
                state.countViews(-1);
                storage.close();
            }
        });
    }
}
