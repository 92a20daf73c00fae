package io.muster.internal.lab.bench;

import java.util.Collection;
import java.util.Optional;

/**
 * One contender's time over another's: the test behind every verdict. Its unit is the fork, because the rounds of one
 * fork share their compiled code and so say nothing about the next JVM's.
 */
public final class TimeRatio {
    /** A smaller difference is never named: it may come from the harness, however many forks agree on it. */
    private static final double LEAST_RATIO = 1.01;

    private static final int MOST_FORKS_ADVISED = 100;

    private final Mean logRatio;

    private TimeRatio(Mean logRatio) {
        this.logRatio = logRatio;
    }

    /** From the logarithm of the ratio in each fork, of which there is at least one. */
    public static TimeRatio paired(Collection<Double> logRatios) {
        return new TimeRatio(
                Mean.of(logRatios.stream().mapToDouble(each -> each).toArray()));
    }

    static TimeRatio unpaired(Sample one, Sample other) {
        return new TimeRatio(one.logNanos().minus(other.logNanos()));
    }

    /** Paired if the two met in most of their forks, as they do unless they come from different runs. */
    static TimeRatio of(Sample one, Sample other) {
        Collection<Double> shared = one.logRatiosTo(other).values();
        return 2 * shared.size() > Math.min(one.forks(), other.forks()) ? paired(shared) : unpaired(one, other);
    }

    /** The number of comparisons among so many contenders. Any pair counts, as the data picks the leader. */
    public static int pairsAmong(int contenders) {
        return Math.max(1, contenders * (contenders - 1) / 2);
    }

    public double value() {
        return Math.exp(logRatio.value());
    }

    /** One of so many intervals that hold together at 95%. Empty if there are too few forks. */
    public Optional<Interval> interval(int comparisons) {
        return logRatio.interval(comparisons).map(Interval::exp);
    }

    public boolean isSlower(int comparisons) {
        return value() > 1
                && interval(comparisons)
                        .filter(ratio -> ratio.low() > LEAST_RATIO)
                        .isPresent();
    }

    public boolean isFaster(int comparisons) {
        return value() < 1
                && interval(comparisons)
                        .filter(ratio -> ratio.high() < 1 / LEAST_RATIO)
                        .isPresent();
    }

    /** The forks that would tell the two apart, if the ratio and its scatter stayed as they are; 0 if too many. */
    int forksToTell(int comparisons) {
        int forks = (int) logRatio.degrees() + 1;
        // A standard error is kept in hand. Without it, the longer run would tell only every other time.
        for (int more = forks + 1; forks > 1 && more <= MOST_FORKS_ADVISED; more += 1 + more / 10) {
            double error = logRatio.standardError() * Math.sqrt((double) forks / more);
            if (new TimeRatio(new Mean(Math.abs(logRatio.value()) - error, error, more - 1)).isSlower(comparisons)) {
                return more;
            }
        }
        return 0;
    }
}
