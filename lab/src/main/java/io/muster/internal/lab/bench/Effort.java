package io.muster.internal.lab.bench;

import java.io.Serializable;

/**
 * How thoroughly a fork measures.
 *
 * @param seconds about how long the rounds of one contender at one point take together
 * @param sweeps how often the fork goes through its points, each time with new communicators and buffers
 * @param rounds for each contender in one sweep
 * @param details whether to find the 99th percentile and the hardware floor too
 * @param limitSeconds the time after which the ranks begin no further point
 */
public record Effort(double seconds, int sweeps, int rounds, boolean details, double limitSeconds)
        implements Serializable {
    /** The rounds of {@code peer_bench}. */
    public static final int STANDARD_ROUNDS = 7;

    private static final int SWEEPS = 4;
    private static final int ROUNDS_PER_SWEEP = 6;

    /** Many short rounds on several memory layouts, which is what a paired comparison needs. */
    public static Effort comparing(double seconds, boolean details, double limitSeconds) {
        return new Effort(seconds, SWEEPS, ROUNDS_PER_SWEEP, details, limitSeconds);
    }

    /** The same rounds as {@code peer_bench} makes. */
    public static Effort likePeer(double seconds) {
        return new Effort(seconds, 1, STANDARD_ROUNDS, false, Double.POSITIVE_INFINITY);
    }

    public double roundSeconds() {
        return seconds / sweeps / rounds;
    }
}
