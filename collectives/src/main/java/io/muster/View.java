package io.muster;

import io.muster.internal.engine.Purpose;

/** What the ranks sent to this one, read where it lies. Every rank must close its view, in the order of its calls. */
public final class View implements AutoCloseable {
    private final Communicator communicator;
    private final Storage storage;
    private final Span[] parts;
    private final int firstSender;

    View(Communicator communicator, Storage storage, int firstSender, Span... parts) {
        this.communicator = communicator;
        this.storage = storage;
        this.firstSender = firstSender;
        communicator.team.viewOpened();
        this.parts = parts;
    }

    /** What a rank sent, in that rank's type and byte order: read-only, and valid until the view is closed. */
    public Span from(int rank) {
        if (!storage.open) {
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
        try {
            if (storage.open && !communicator.team.session().isClosed()) {
                Binder binder = communicator.binder();
                binder.barrier(Purpose.CLOSE_VIEW);
                communicator.team.closeView(binder.call);
            }
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, communicator.team);
        } finally {
            storage.close();
        }
    }
}
