package io.muster.internal.lab.tune;

import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Sample;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.TimeRatio;
import io.muster.internal.select.Quantity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The points that get one algorithm: a single one, or all of a collective whose rules cannot test the size. */
final class PointGroup {
    private static final int MOST_FINALISTS = 5;
    private static final double FINALIST_SLOWDOWN = 1.5;

    /** With fewer forks, the test can tell next to nothing. */
    private static final int LEAST_FORKS = 3;

    final List<Point> points;

    private final Set<String> contenders = new LinkedHashSet<>();
    private final List<Measurement> measurements = new ArrayList<>();

    /** Among all the finalists, as those that drop out were compared too. */
    private int comparisons = 1;

    private PointGroup(List<Point> points) {
        this.points = points;
    }

    static List<PointGroup> over(List<Point> points) {
        return Ranking.grouped(
                        points, point -> Quantity.BYTES.isSharedIn(point.collective()) ? point : point.collective())
                .values()
                .stream()
                .map(PointGroup::new)
                .toList();
    }

    /** Admits those that did well at this group's sizes, and the winners at the sizes on either side. */
    void shortlist(List<Measurement> screening) {
        Point first = points.get(0);
        Point last = points.get(points.size() - 1);
        TreeMap<Long, List<Measurement>> bySize = new TreeMap<>(Ranking.grouped(
                screening.stream()
                        .filter(each -> each.point().collective() == first.collective())
                        .toList(),
                each -> each.point().bytes()));
        Long nearest = bySize.floorKey(first.bytes());
        if (nearest == null) {
            return;
        }
        contenders.add(Tuner.BUILT_IN);
        admit(
                bySize.subMap(nearest, true, last.bytes(), true).values().stream()
                        .flatMap(List::stream)
                        .toList(),
                MOST_FINALISTS);
        Stream.of(bySize.lowerEntry(nearest), bySize.higherEntry(last.bytes()))
                .filter(Objects::nonNull)
                .forEach(neighbour -> admit(neighbour.getValue(), 1));
        comparisons = TimeRatio.pairsAmong(contenders.size());
    }

    private void admit(List<Measurement> screening, int most) {
        Slowdowns.atFirstSight(screening).entrySet().stream()
                .filter(each -> each.getValue() <= FINALIST_SLOWDOWN)
                .sorted(Map.Entry.comparingByValue())
                .limit(most)
                .forEach(each -> contenders.add(each.getKey()));
    }

    /** Nothing once the group is decided. */
    Stream<Task> tasks() {
        return contenders.size() < 2
                ? Stream.empty()
                : points.stream().map(point -> new Task(point, List.copyOf(contenders)));
    }

    void record(List<Measurement> fork) {
        fork.stream().filter(each -> points.contains(each.point())).forEach(measurements::add);
    }

    /** Drops those that are behind the built-in choice or the safest. The built-in choice stays, to be beaten. */
    void dropTheBeaten() {
        if (forks() >= LEAST_FORKS) {
            // One that is second in every placement may be a safer choice than the winner of any.
            String safest = safest(name -> true);
            contenders.removeIf(name -> !name.equals(Tuner.BUILT_IN)
                    && (isSlower(name, Tuner.BUILT_IN, measurements) || isSlower(name, safest, measurements)));
            measurements.removeIf(each -> !contenders.contains(each.contender()));
        }
    }

    boolean wasScreened() {
        return !contenders.isEmpty();
    }

    /** Whether the time ran out before there was enough to choose by. */
    boolean isUndecided() {
        return contenders.size() != 1 && forks() < LEAST_FORKS;
    }

    /** Of those that beat the built-in choice, and lose to it in no placement, the safest. */
    String winner() {
        Collection<List<Measurement>> placements = Ranking.grouped(Ranking.placed(measurements), Measurement::cores)
                .values();
        return isUndecided()
                ? Tuner.BUILT_IN
                : safest(name -> isSlower(Tuner.BUILT_IN, name, measurements)
                        && placements.stream().noneMatch(placed -> isSlower(name, Tuner.BUILT_IN, placed)));
    }

    /** The built-in choice against the winner at each point; nothing if they are the same. */
    List<Ranking> gains() {
        Set<String> two = new HashSet<>(List.of(Tuner.BUILT_IN, winner()));
        return two.size() < 2
                ? List.of()
                : Ranking.onePerPoint(measurements.stream()
                                .filter(each -> two.contains(each.contender()))
                                .toList())
                        .stream()
                        .filter(ranking -> ranking.scores().size() == 2)
                        .toList();
    }

    /** The contender that loses least in its worst placement. */
    private String safest(Predicate<String> eligible) {
        return Slowdowns.atWorst(measurements).entrySet().stream()
                .filter(each -> eligible.test(each.getKey()))
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Tuner.BUILT_IN);
    }

    private long forks() {
        return measurements.stream().mapToInt(Measurement::fork).distinct().count();
    }

    /** The test of {@code muster bench}. A fork's figure is its mean over the points and placements. */
    private boolean isSlower(String one, String other, List<Measurement> among) {
        Map<Integer, List<Double>> byFork = new TreeMap<>();
        for (List<Measurement> together : Ranking.grouped(
                        Ranking.placed(among), each -> List.of(each.point(), each.cores()))
                .values()) {
            Map<String, Sample> samples = Sample.byContender(together);
            if (samples.containsKey(one) && samples.containsKey(other)) {
                samples.get(one)
                        .logRatiosTo(samples.get(other))
                        .forEach((fork, ratio) -> byFork.computeIfAbsent(fork, unused -> new ArrayList<>())
                                .add(ratio));
            }
        }
        List<Double> logRatios = byFork.values().stream()
                .map(ratios -> ratios.stream().collect(Collectors.averagingDouble(each -> each)))
                .toList();
        return !logRatios.isEmpty() && TimeRatio.paired(logRatios).isSlower(comparisons);
    }
}
