package io.muster.internal.lab.bench;

import org.jspecify.annotations.Nullable;

/**
 * The figures of one contender at one point. An interval is null where there is only one fork.
 *
 * @param medianNanos the geometric mean of the forks' medians
 * @param interval the 95% interval of that
 * @param timesBest the interval of its time over that of the first in its ranking, for which this is null
 * @param spread the distance between the quartiles of the rounds, as a fraction of their median
 * @param overlap from 0 to 1; it is measured only in the style {@code overlap}
 */
public record Score(
        String contender,
        String ran,
        double medianNanos,
        @Nullable Interval interval,
        Standing standing,
        @Nullable Interval timesBest,
        double p99Nanos,
        double spread,
        int rounds,
        int forks,
        double overlap,
        @Nullable Interval overlapInterval) {
    /** 0 if there is no interval. */
    public double lowNanos() {
        return interval == null ? 0 : interval.low();
    }

    /** 0 if there is no interval. */
    public double highNanos() {
        return interval == null ? 0 : interval.high();
    }
}
