package io.muster.internal.lab.bench;

import java.io.Serializable;

/**
 * Many iterations back to back.
 *
 * @param nanos the time of one iteration
 * @param hopNanos the time that a cache line took between two ranks; 0 if not probed, -1 if it changed meanwhile
 */
public record Round(double nanos, double hopNanos) implements Serializable {
    private static final double MOST_HOP_DRIFT = 1.5;

    public static Round between(double hopBefore, double nanos, double hopAfter) {
        boolean moved = hopBefore > MOST_HOP_DRIFT * hopAfter || hopAfter > MOST_HOP_DRIFT * hopBefore;
        return new Round(tenths(nanos), moved ? -1 : tenths((hopBefore + hopAfter) / 2));
    }

    private static double tenths(double value) {
        return Math.rint(value * 10) / 10;
    }
}
