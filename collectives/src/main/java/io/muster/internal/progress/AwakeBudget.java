package io.muster.internal.progress;

/**
 * How long a wait stays awake. Ranks that work between their waits, as on long blocks, are late for one another by a
 * part of that work, and a wake-up would add to it. So time at work earns as much time awake, and a rank that only
 * waits earns none.
 */
final class AwakeBudget {
    static final long LEAST_NANOS = 150_000;

    /** Beside a longer wait, a wake-up costs little. */
    static final long MOST_NANOS = 2_000_000;

    private long earnedNanos;
    private long waitingUntil;

    AwakeBudget(long now) {
        waitingUntil = now;
    }

    /** Counts the time since the last wait as work, and returns how long the wait that begins now may stay awake. */
    long beginWait(long now) {
        earnedNanos = Math.min(MOST_NANOS, earnedNanos + now - waitingUntil);
        waitingUntil = now;
        return Math.max(LEAST_NANOS, earnedNanos);
    }

    void waitedUntil(long now) {
        earnedNanos = Math.max(0, earnedNanos - (now - waitingUntil));
        waitingUntil = now;
    }
}
