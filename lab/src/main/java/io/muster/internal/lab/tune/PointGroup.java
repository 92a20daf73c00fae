package io.muster.internal.lab.tune;

import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.select.Quantity;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The points that get one algorithm: a single one, or all of a collective whose rules cannot test the size. */
final class PointGroup {
    private static final int MOST_FINALISTS = 5;
    private static final double FINALIST_SLOWDOWN = 1.5;
    private static final double SURVIVOR_SLOWDOWN = 1.15;
    private static final double QUIET_SPREAD = 0.1;

    /** A gain under this may be noise, and is not worth a rule. */
    private static final double BUILT_IN_BONUS = 1.03;

    final List<Point> points;

    private final Set<String> contenders = new LinkedHashSet<>();
    private final List<Measurement> measurements = new ArrayList<>();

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

    void record(List<Measurement> pass) {
        pass.stream().filter(each -> points.contains(each.point())).forEach(measurements::add);
    }

    /** Whether the rounds scatter by more than the differences that count. */
    boolean isNoisy() {
        return spread() > QUIET_SPREAD;
    }

    /** Drops those that are behind in every placement by more than the scatter could explain. */
    void dropTheBeaten() {
        if (!measurements.isEmpty()) {
            Map<String, Double> slowdowns = Slowdowns.atBest(measurements);
            // One that is second in every placement may be a safer choice than the winner of any.
            String safest = winner();
            double limit = SURVIVOR_SLOWDOWN + spread();
            contenders.removeIf(name -> !name.equals(safest) && slowdowns.getOrDefault(name, Double.MAX_VALUE) > limit);
            measurements.removeIf(each -> !contenders.contains(each.contender()));
        }
    }

    /** Whether the time ran out before there was anything to choose by. */
    boolean isUndecided() {
        return contenders.size() != 1 && measurements.isEmpty();
    }

    /** The contender that loses least in its worst placement. */
    String winner() {
        Map<String, Double> slowdowns = Slowdowns.atWorst(measurements);
        slowdowns.computeIfPresent(Tuner.BUILT_IN, (name, slowdown) -> slowdown / BUILT_IN_BONUS);
        return slowdowns.entrySet().stream()
                .min(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Tuner.BUILT_IN);
    }

    private double spread() {
        return Ranking.onePerPoint(measurements).stream()
                .flatMap(ranking -> ranking.scores().stream())
                .mapToDouble(Score::spread)
                .average()
                .orElse(0);
    }
}
