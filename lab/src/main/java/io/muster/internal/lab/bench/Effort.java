package io.muster.internal.lab.bench;

import java.io.Serializable;

/**
 * How thoroughly a pass measures.
 *
 * @param seconds about how long the rounds of one contender at one point take together
 * @param details whether to find the 99th percentile and the hardware floor too
 * @param limitSeconds the time after which the ranks begin no further point
 */
public record Effort(double seconds, int rounds, boolean details, double limitSeconds) implements Serializable {
    public static final int STANDARD_ROUNDS = 7;

    public static Effort standard(double seconds, boolean details) {
        return new Effort(seconds, STANDARD_ROUNDS, details, Double.POSITIVE_INFINITY);
    }
}
