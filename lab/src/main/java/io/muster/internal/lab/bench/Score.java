package io.muster.internal.lab.bench;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The figures of one contender at one point.
 *
 * @param spread the distance between the quartiles of the rounds, as a fraction of their median
 */
public record Score(String contender, String ran, double medianNanos, double p99Nanos, double spread, int rounds) {
    static Score of(List<Measurement> measurements) {
        double[] nanos = measurements.stream()
                .flatMap(measurement -> measurement.rounds().stream())
                .mapToDouble(Round::nanos)
                .sorted()
                .toArray();
        double median = quantile(nanos, 0.5);
        return new Score(
                measurements.get(0).contender(),
                measurements.stream().map(Measurement::ran).distinct().collect(Collectors.joining("+")),
                median,
                measurements.stream().mapToDouble(Measurement::p99Nanos).max().orElseThrow(),
                (quantile(nanos, 0.75) - quantile(nanos, 0.25)) / median,
                nanos.length);
    }

    private static double quantile(double[] sorted, double fraction) {
        double place = fraction * (sorted.length - 1);
        double below = sorted[(int) place];
        return below + (sorted[(int) Math.ceil(place)] - below) * (place - Math.floor(place));
    }
}
