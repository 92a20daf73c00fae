package io.muster.internal.os;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Gives an address range back only once this object is unreachable. The range's owner holds it in a field, so that a
 * use after close, even one that races with the close, touches valid memory.
 */
final class Reclaimer {
    /** The sum of {@link #retire} weights at which waiting for the next collection costs more than asking for it. */
    static final long BUDGET = 1L << 28;

    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicLong RETIRED = new AtomicLong();

    private final AtomicLong weight = new AtomicLong();

    private Reclaimer() {}

    /** The action must not refer to the range's owner, or it would never run. */
    static Reclaimer register(Runnable release) {
        Reclaimer reclaimer = new Reclaimer();
        AtomicLong retiredWeight = reclaimer.weight;
        CLEANER.register(reclaimer, () -> {
            release.run();
            RETIRED.addAndGet(-retiredWeight.get());
        });
        return reclaimer;
    }

    /** Notes that the range is closed. The heap feels no pressure from it, so past the budget this collects. */
    void retire(long cost) {
        if (weight.compareAndSet(0, cost)) {
            long retired = RETIRED.addAndGet(cost);
            if (retired / BUDGET != (retired - cost) / BUDGET) {
                System.gc();
            }
        }
    }
}
