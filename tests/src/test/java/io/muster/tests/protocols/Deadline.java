package io.muster.tests.protocols;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Ends the loops in which one thread of a stress test waits for another. */
final class Deadline {
    static final long SECONDS = 20;

    private static final int TURNS_PER_YIELD = 64;

    private final long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    private int turns;

    static void await(BooleanSupplier condition) {
        Deadline deadline = new Deadline();
        while (!condition.getAsBoolean()) {
            deadline.turn();
        }
    }

    /** Most turns cost nothing, so that a race stays tight. Some yield, since the other thread may need this CPU. */
    void turn() {
        if (++turns % TURNS_PER_YIELD == 0) {
            if (System.nanoTime() - end > 0) {
                throw new IllegalStateException("the other thread did not do its part in " + SECONDS + " s");
            }
            Thread.yield();
        }
    }
}
