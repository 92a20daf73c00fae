package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Failure;
import io.muster.internal.health.Purpose;
import io.muster.internal.progress.Storage;
import io.muster.spi.Collective;

/** Closes memory that ranks share, a view or a window, once all of them have finished with it. */
final class CollectiveClose {
    private final CommState state;
    private final Collectives collectives;
    private final Storage storage;
    private final String what;

    /** The number of the call that made the memory, which all ranks know it by. */
    private final long call;

    /** Follows that call, inside the gate. */
    CollectiveClose(CommState state, Collectives collectives, Storage storage, String what) {
        this.state = state;
        this.collectives = collectives;
        this.storage = storage;
        this.what = what;
        call = state.dispatcher().calls();
        state.countViews(1);
    }

    /** {@code afterAll} runs if all ranks have closed. This rank's spans are closed in any case. */
    void close(Runnable afterAll) {
        if (!storage.isOpen() || state.session().health().isClosed()) {
            storage.close();
            return;
        }
        collectives.compose(() -> {
            if (state.session().engine().isInUse(storage)
                    && state.session().health().works()) {
                throw new IllegalStateException("a call still reads or writes the " + what
                        + ", which other ranks could then overwrite. Await that call first.");
            }
            if (storage.isOpen()) {
                // The hold keeps a view's source, while the close keeps other threads from beginning calls on it.
                storage.tryHold();
                storage.close();
                try {
                    closeOnAllRanks();
                    afterAll.run();
                } finally {
                    storage.drop();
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
                            "on " + state.group().name() + ", one rank closes the " + what + " of call " + -extremes[1]
                                    + " and another that of call " + extremes[0]
                                    + ". All ranks must close their " + what + "s in the same order."));
        }
    }
}
