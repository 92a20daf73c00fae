package io.muster.internal.lab.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.jspecify.annotations.Nullable;

/** The rounds of one contender at one point, by fork. */
public final class Sample {
    private final List<Measurement> measurements;
    private final Map<Integer, double[]> nanosByFork = new TreeMap<>();

    Sample(List<Measurement> measurements) {
        this.measurements = measurements;
        Ranking.grouped(measurements, Measurement::fork).forEach((fork, own) -> nanosByFork.put(fork, nanos(own)));
    }

    /** Takes the measurements of one point. */
    public static Map<String, Sample> byContender(List<Measurement> measurements) {
        Map<String, Sample> samples = new LinkedHashMap<>();
        Ranking.grouped(measurements, Measurement::contender)
                .forEach((name, own) -> samples.put(name, new Sample(own)));
        return samples;
    }

    int forks() {
        return nanosByFork.size();
    }

    /** Over the forks' medians. Noise multiplies a time, so it is the logarithms that scatter evenly. */
    Mean logNanos() {
        return Mean.of(nanosByFork.values().stream()
                .mapToDouble(nanos -> Math.log(median(nanos)))
                .toArray());
    }

    /** The geometric mean of the forks' medians, to a thousandth of a nanosecond. */
    double medianNanos() {
        return Math.rint(Math.exp(logNanos().value()) * 1e3) / 1e3;
    }

    /** The logarithm of this contender's time over the other's, in each fork that has both. */
    public Map<Integer, Double> logRatiosTo(Sample other) {
        Map<Integer, Double> ratios = new TreeMap<>();
        nanosByFork.forEach((fork, own) -> {
            double[] theirs = other.nanosByFork.get(fork);
            if (theirs != null) {
                ratios.put(fork, logRatio(own, theirs));
            }
        });
        return ratios;
    }

    /** Pairing the rounds cancels what slowed both, and leaving out the outer quartiles cancels what stalled one. */
    private static double logRatio(double[] own, double[] theirs) {
        if (own.length != theirs.length) {
            return Math.log(median(own) / median(theirs));
        }
        double[] ratios = IntStream.range(0, own.length)
                .mapToDouble(round -> Math.log(own[round] / theirs[round]))
                .sorted()
                .toArray();
        int outer = (ratios.length + 1) / 4;
        return StatUtils.mean(ratios, outer, ratios.length - 2 * outer);
    }

    Score score(Standing standing, @Nullable Interval timesBest) {
        double[] nanos = nanos(measurements);
        Mean overlap = Mean.of(Ranking.grouped(measurements, Measurement::fork).values().stream()
                .mapToDouble(own ->
                        median(own.stream().mapToDouble(Measurement::overlap).toArray()))
                .toArray());
        return new Score(
                measurements.get(0).contender(),
                measurements.stream().map(Measurement::ran).distinct().collect(Collectors.joining("+")),
                medianNanos(),
                logNanos().interval(1).map(Interval::exp).orElse(null),
                standing,
                timesBest,
                median(measurements.stream().mapToDouble(Measurement::p99Nanos).toArray()),
                (percentile(nanos, 75) - percentile(nanos, 25)) / median(nanos),
                nanos.length,
                forks(),
                share(overlap.value()),
                overlap.interval(1)
                        .map(each -> new Interval(share(each.low()), share(each.high())))
                        .orElse(null));
    }

    private static double share(double estimate) {
        return Math.max(0, Math.min(1, estimate));
    }

    private static double[] nanos(List<Measurement> measurements) {
        return measurements.stream()
                .flatMap(each -> each.rounds().stream())
                .mapToDouble(Round::nanos)
                .toArray();
    }

    private static double median(double[] values) {
        return percentile(values, 50);
    }

    private static double percentile(double[] values, double percent) {
        return new Percentile()
                .withEstimationType(Percentile.EstimationType.R_7)
                .evaluate(values, percent);
    }
}
