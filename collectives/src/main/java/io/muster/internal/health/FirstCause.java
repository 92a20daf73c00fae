package io.muster.internal.health;

import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;

/** The rank through which this process first saw its job fail, so that a launcher can name that one. */
public final class FirstCause {
    private static final AtomicInteger RANK = new AtomicInteger(Failure.NO_RANK);

    private FirstCause() {}

    public static OptionalInt rank() {
        return RANK.get() == Failure.NO_RANK ? OptionalInt.empty() : OptionalInt.of(RANK.get());
    }

    /** Notes a failure of a group whose ranks are the launcher's. */
    public static void note(Failure failure) {
        RANK.compareAndSet(Failure.NO_RANK, failure.rank());
    }
}
