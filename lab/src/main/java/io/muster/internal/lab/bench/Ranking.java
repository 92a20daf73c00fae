package io.muster.internal.lab.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The contenders at one point, within one placement of the cores.
 *
 * @param scores fastest first
 * @param floorNanos 0 if it is not known
 */
public record Ranking(Point point, CorePlacement cores, List<Score> scores, double floorNanos, long busBytes) {
    /** Fewer rounds than this say little about their median. */
    private static final int LEAST_ROUNDS = 3;

    /** One for each point and each placement in which all of the point's contenders have enough rounds. */
    public static List<Ranking> inEachPlacement(List<Measurement> measurements) {
        List<Ranking> rankings = new ArrayList<>();
        for (List<Measurement> atPoint :
                grouped(measurements, Measurement::point).values()) {
            int contenders = grouped(atPoint, Measurement::contender).size();
            grouped(atPoint, Measurement::cores).forEach((cores, placed) -> {
                Ranking ranking = of(cores, placed);
                long complete = ranking.scores.stream()
                        .filter(score -> score.rounds() >= LEAST_ROUNDS)
                        .count();
                if (cores != CorePlacement.MIXED && complete == contenders) {
                    rankings.add(ranking);
                }
            });
        }
        return rankings;
    }

    /** The placement in which the most points can be compared. */
    public static CorePlacement usualPlacement(List<Measurement> measurements) {
        Map<CorePlacement, List<Ranking>> placed = grouped(inEachPlacement(measurements), Ranking::cores);
        return placed.keySet().stream()
                .sorted()
                .max(Comparator.comparing(
                        cores -> placed.getOrDefault(cores, List.of()).size()))
                .orElse(CorePlacement.MIXED);
    }

    /** One for each point: in the usual placement, else in another, else of all rounds, marked as mixed. */
    public static List<Ranking> onePerPoint(List<Measurement> measurements) {
        CorePlacement usual = usualPlacement(measurements);
        return grouped(measurements, Measurement::point).values().stream()
                .map(atPoint -> inEachPlacement(atPoint).stream()
                        .max(Comparator.comparing(ranking -> ranking.cores == usual))
                        .orElseGet(() -> of(CorePlacement.MIXED, atPoint)))
                .toList();
    }

    /** Groups in the order of first appearance. */
    public static <T, K> Map<K, List<T>> grouped(List<T> items, Function<T, K> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static Ranking of(CorePlacement cores, List<Measurement> measurements) {
        return new Ranking(
                measurements.get(0).point(),
                cores,
                grouped(measurements, Measurement::contender).values().stream()
                        .map(Score::of)
                        .sorted(Comparator.comparing(Score::medianNanos))
                        .toList(),
                measurements.stream()
                        .mapToDouble(Measurement::floorNanos)
                        .filter(nanos -> nanos > 0)
                        .min()
                        .orElse(0),
                measurements.stream().mapToLong(Measurement::busBytes).max().orElseThrow());
    }

    public Score winner() {
        return scores.get(0);
    }

    public Optional<Score> scoreOf(String contender) {
        return scores.stream()
                .filter(score -> score.contender().equals(contender))
                .findFirst();
    }

    /** The score's time over the winner's. */
    public double slowdown(Score score) {
        return score.medianNanos() / winner().medianNanos();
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
