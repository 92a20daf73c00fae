package io.muster.internal.lab.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The contenders at one point, within one placement of the cores.
 *
 * @param scores those that are not behind first, and then by time
 * @param floorNanos 0 if it is not known
 * @param forksToTell about how many forks would part the first two if they tie; 0 if they do not, or if no run of a
 *     sensible length would
 */
public record Ranking(
        Point point, CorePlacement cores, List<Score> scores, double floorNanos, long busBytes, int forksToTell) {
    /** With so many forks, a point is shown in the run's usual placement even if another has more. */
    static final int ENOUGH_FORKS = 4;

    /** Fewer rounds than this say little about their median. */
    private static final int LEAST_ROUNDS = 3;

    /** One for each point and each placement in which all of the point's contenders have enough rounds. */
    public static List<Ranking> inEachPlacement(List<Measurement> measurements) {
        List<Ranking> rankings = new ArrayList<>();
        for (List<Measurement> atPoint :
                grouped(measurements, Measurement::point).values()) {
            int contenders = grouped(atPoint, Measurement::contender).size();
            grouped(placed(atPoint), Measurement::cores).forEach((cores, together) -> {
                if (grouped(together, Measurement::contender).size() == contenders) {
                    rankings.add(of(cores, together));
                }
            });
        }
        return rankings;
    }

    /** Those that have enough rounds in one placement. */
    public static List<Measurement> placed(List<Measurement> measurements) {
        return measurements.stream()
                .filter(each ->
                        each.cores() != CorePlacement.MIXED && each.rounds().size() >= LEAST_ROUNDS)
                .toList();
    }

    /**
     * One for each point: in the run's usual placement, else in the one with the most forks, else of all rounds, marked
     * as mixed. The times have no part in that choice, so it cannot favour a verdict.
     */
    public static List<Ranking> onePerPoint(List<Measurement> measurements) {
        List<Ranking> all = inEachPlacement(measurements);
        Map<CorePlacement, Integer> forks = new EnumMap<>(CorePlacement.class);
        all.forEach(ranking -> forks.merge(ranking.cores, ranking.forks(), Integer::sum));
        Comparator<Ranking> preferred = Comparator.<Ranking>comparingInt(each -> Math.min(ENOUGH_FORKS, each.forks()))
                .thenComparing(each -> forks.getOrDefault(each.cores, 0))
                .thenComparing(Ranking::cores, Comparator.reverseOrder());
        Map<Point, List<Ranking>> byPoint = grouped(all, Ranking::point);
        return grouped(measurements, Measurement::point).entrySet().stream()
                .map(atPoint -> byPoint.getOrDefault(atPoint.getKey(), List.of()).stream()
                        .max(preferred)
                        .orElseGet(() -> of(CorePlacement.MIXED, atPoint.getValue())))
                .toList();
    }

    /** Groups in the order of first appearance. */
    public static <T, K> Map<K, List<T>> grouped(List<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static Ranking of(CorePlacement cores, List<Measurement> measurements) {
        List<Sample> samples = new ArrayList<>(Sample.byContender(measurements).values());
        int pairs = TimeRatio.pairsAmong(samples.size());
        Set<Sample> behind = samples.stream()
                .filter(one -> samples.stream()
                        .anyMatch(other -> TimeRatio.of(one, other).isSlower(pairs)))
                .collect(Collectors.toSet());
        samples.sort(Comparator.<Sample, Boolean>comparing(behind::contains).thenComparing(Sample::medianNanos));
        Sample first = samples.get(0);
        boolean tie = samples.size() - behind.size() > 1;
        List<Score> scores = new ArrayList<>();
        for (Sample sample : samples) {
            scores.add(sample.score(
                    behind.contains(sample) ? Standing.BEHIND : tie ? Standing.TIED : Standing.BEST,
                    scores.isEmpty()
                            ? null
                            : TimeRatio.of(sample, first).interval(pairs).orElse(null)));
        }
        return new Ranking(
                measurements.get(0).point(),
                cores,
                List.copyOf(scores),
                measurements.stream()
                        .mapToDouble(Measurement::floorNanos)
                        .filter(nanos -> nanos > 0)
                        .min()
                        .orElse(0),
                measurements.stream().mapToLong(Measurement::busBytes).max().orElseThrow(),
                tie ? TimeRatio.of(samples.get(1), first).forksToTell(pairs) : 0);
    }

    /** The forks of the contender that has the fewest. */
    public int forks() {
        return scores.stream().mapToInt(Score::forks).min().orElseThrow();
    }

    /** The first of the scores, which may be in a tie. */
    public Score fastest() {
        return scores.get(0);
    }

    /** The names of those that are not behind, sorted: the winner, or those that tie. */
    public List<String> leaders() {
        return scores.stream()
                .filter(score -> score.standing() != Standing.BEHIND)
                .map(Score::contender)
                .sorted()
                .toList();
    }

    public Optional<Score> scoreOf(String contender) {
        return scores.stream()
                .filter(score -> score.contender().equals(contender))
                .findFirst();
    }

    /** The score's time over that of the fastest. */
    public double slowdown(Score score) {
        return score.medianNanos() / fastest().medianNanos();
    }

    /** In GB/s, which is bytes per nanosecond. */
    public double busBandwidth(Score score) {
        return (double) busBytes / score.medianNanos();
    }

    /** The score's time over the floor, or 0 if that is not known. */
    public double floorMultiple(Score score) {
        return floorNanos > 0 ? score.medianNanos() / floorNanos : 0;
    }
}
