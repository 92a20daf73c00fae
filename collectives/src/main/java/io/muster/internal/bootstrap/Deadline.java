package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The deadline of one join, and the pauses between its looks at the others. */
final class Deadline {
    private static final long SHORTEST_PAUSE_NANOS = 100_000;
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;
    private static final int PAUSES_PER_WAIT = 16;

    private final JoinRequest request;
    private final Duration limit;
    private final long start = System.nanoTime();

    Deadline(JoinRequest request, Duration limit) {
        this.request = request;
        this.limit = limit;
    }

    /** Pauses briefly; or throws, with what is missing, if the time is up or the caller has given up. */
    void pause(Supplier<String> missing) {
        int rank = request.rank();
        long waited = System.nanoTime() - start;
        if (Thread.currentThread().isInterrupted() || request.cancelled().getAsBoolean()) {
            throw new Failure(
                    Failure.Kind.ABORTED, rank, "rank " + rank + " was interrupted or cancelled as it joined.");
        }
        if (waited > limit.toNanos()) {
            throw new Failure(
                    Failure.Kind.TIMEOUT,
                    Failure.NO_RANK,
                    "the group " + request.name() + " did not form within " + limit.toMillis() + " ms: " + missing.get()
                            + " If they are only slow, raise the setting join-timeout.");
        }
        LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NANOS, SHORTEST_PAUSE_NANOS + waited / PAUSES_PER_WAIT));
    }
}
