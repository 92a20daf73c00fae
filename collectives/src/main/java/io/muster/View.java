package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Failure;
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

    /** The number of the call that made it, which all ranks know it by. */
    private final long call;

    View(CommState state, Collectives collectives, Storage storage, int firstSender, Span... parts) {
        this.state = state;
        this.collectives = collectives;
        this.storage = storage;
        this.firstSender = firstSender;
        call = state.dispatcher().calls();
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
     *
     * @throws IllegalStateException if another thread is in a blocking collective on the communicator, or a call still
     *     reads the view; it stays open
     * @throws MismatchException if another rank closes another view
     */
    @Override
    public void close() {
        if (!storage.isOpen() || state.session().health().isClosed()) {
            storage.close();
            return;
        }
        collectives.compose(() -> {
            if (state.session().engine().isInUse(storage)
                    && state.session().health().works()) {
                throw new IllegalStateException(
                        "a call still reads the view, whose senders could then overwrite it. Await that call first.");
            }
            if (storage.isOpen()) {
                try {
                    closeOnAllRanks();
                } finally {
                    storage.close();
                    state.countViews(-1);
                }
            }
            return this;
        });
    }

    /** A barrier would let a sender go on while a rank that closed another view still reads this one. */
    private void closeOnAllRanks() {
        long[] extremes = {call, -call};
        Span span = Span.of(extremes);
        collectives.run(Collective.ALLREDUCE, Purpose.CLOSE_VIEW, span, span, Op.MAX, Collectives.NO_ROOT);
        if (extremes[0] != -extremes[1]) {
            throw state.session()
                    .health()
                    .fail(new Failure(
                            Failure.Kind.MISMATCH,
                            Failure.NO_RANK,
                            "on " + state.group().name() + ", one rank closes the view of call " + -extremes[1]
                                    + " and another that of call " + extremes[0]
                                    + ". All ranks must close their views in the same order."));
        }
    }
}
