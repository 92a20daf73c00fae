package io.muster.internal.lab.bench;

import java.util.Optional;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The mean of a figure over forks, or the difference of two such means, with what Student's t needs.
 *
 * @param degrees of freedom; 0 if there are too few forks to know the error
 */
record Mean(double value, double standardError, double degrees) {
    private static final double ERROR_RATE = 0.05;

    static Mean of(double... figures) {
        int count = figures.length;
        return new Mean(StatUtils.mean(figures), Math.sqrt(StatUtils.variance(figures) / count), count - 1);
    }

    /** Welch's difference. A single fork is taken to vary as the forks of the other side do. */
    Mean minus(Mean other) {
        double difference = value - other.value;
        if (degrees == 0 || other.degrees == 0) {
            Mean known = degrees == 0 ? other : this;
            return new Mean(difference, known.standardError * Math.sqrt(known.degrees + 2), known.degrees);
        }
        double own = standardError * standardError;
        double theirs = other.standardError * other.standardError;
        double sum = own + theirs;
        double welch = sum == 0 ? degrees : sum * sum / (own * own / degrees + theirs * theirs / other.degrees);
        return new Mean(difference, Math.sqrt(sum), welch);
    }

    /** So many intervals of this width all hold with a probability of 95%, by Bonferroni's bound. */
    Optional<Interval> interval(int comparisons) {
        if (degrees == 0) {
            return Optional.empty();
        }
        // The distribution needs no random generator for its quantiles.
        double t = new TDistribution(null, degrees).inverseCumulativeProbability(1 - ERROR_RATE / 2 / comparisons);
        return Optional.of(new Interval(value - t * standardError, value + t * standardError));
    }
}
