package io.muster.internal.progress;

/**
 * Decides whether a waiting rank yields, or sleeps at once. A yield is cheap on an idle machine. On a busy one it gives
 * away a whole slice, while a sleeper runs as soon as it is woken, and on a free core if there is one.
 *
 * <p>So yields are timed. A slow one that follows another closely suspends yielding for a multiple of its own length,
 * and the multiple grows while they stay slow. Finding out when they are fast again thus takes little time.
 */
final class YieldPolicy {
    /** Longer than a yield that comes straight back. */
    private static final long SWITCH_NANOS = 8_000;

    /** Less than the scheduler's slice on two CPUs, and more than cold ranks take for their turns. */
    private static final long SLICE_NANOS = 1_000_000;

    /** An interrupt or a compilation makes the odd yield slow on an idle machine too, with more fast ones between. */
    private static final int FAST_YIELDS_TO_FORGET = 4;

    private static final int GROWTH = 4;
    private static final int LARGEST_MULTIPLE = 64;
    private static final long LONGEST_SUSPENSION_NANOS = 200_000_000;

    private int fastYields;
    private int multiple;
    private long suspendedAt;
    private long suspensionNanos;

    boolean allowsYield(long now) {
        return suspensionNanos == 0 || now - suspendedAt >= suspensionNanos;
    }

    /** Ranks that share a CPU are meant to yield to one another, so for them only the loss of a slice is slow. */
    void record(long start, long end, boolean sharesCpu) {
        if (end - start >= (sharesCpu ? SLICE_NANOS : SWITCH_NANOS)) {
            suspendedAt = end;
            suspensionNanos = Math.min(LONGEST_SUSPENSION_NANOS, multiple * (end - start));
            multiple = Math.min(LARGEST_MULTIPLE, Math.max(1, multiple) * GROWTH);
            fastYields = 0;
        } else if (fastYields < FAST_YIELDS_TO_FORGET) {
            fastYields++;
        } else {
            multiple = 0;
        }
    }
}
