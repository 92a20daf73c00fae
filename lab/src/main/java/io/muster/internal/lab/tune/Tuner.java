package io.muster.internal.lab.tune;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.PassLauncher;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds the best algorithm at each point: a short look at all of them, then longer passes over the few that count. */
public final class Tuner {
    /** The selector with the built-in rules. When forced, it ignores any rules file. */
    static final String BUILT_IN = "tuned";

    /** Beyond this, slow algorithms take long to time, and the order among them changes little. */
    private static final long LARGEST_SCREENED = 1 << 20;

    private static final int SCREENING_ROUNDS = 3;
    private static final int SCREENING_SPEEDUP = 6;
    private static final int FINAL_PASSES = 3;

    /** A group whose rounds scatter goes on for up to so many passes. */
    private static final int MOST_PASSES = 6;

    // The parts of the time limit by which the screening, and the finals, must end.
    private static final double SCREENING_SHARE = 0.45;
    private static final double FINALS_SHARE = 0.85;

    /**
     * The algorithm for each point.
     *
     * @param undecided the points that keep the built-in rules for lack of time
     */
    public record Choices(Map<Point, String> algorithms, int nodes, List<Point> undecided) {
        String at(Point point) {
            return Objects.requireNonNull(algorithms.get(point));
        }

        List<Point> changed() {
            return algorithms.keySet().stream()
                    .filter(point -> !BUILT_IN.equals(algorithms.get(point)))
                    .toList();
        }
    }

    private final PassLauncher ranks;
    private final double seconds;
    private final Duration limit;
    private final long start = System.nanoTime();

    /** A finalist gets about {@code seconds} at each point in each pass. The limit runs from now. */
    public Tuner(PassLauncher ranks, double seconds, Duration limit) {
        this.ranks = ranks;
        this.seconds = seconds;
        this.limit = limit;
    }

    /** Takes the points of each collective together, with rising sizes. */
    public Choices choose(Catalogue catalogue, List<Point> points) throws IOException, InterruptedException {
        List<BenchEvent> screening = ranks.measure(
                screeningTasks(catalogue, points),
                new Effort(seconds / SCREENING_SPEEDUP, SCREENING_ROUNDS, false, secondsLeft(SCREENING_SHARE)));
        List<PointGroup> groups = PointGroup.over(points);
        groups.forEach(group -> group.shortlist(PassLauncher.only(Measurement.class, screening)));
        for (int pass = 0; pass < MOST_PASSES && secondsLeft(FINALS_SHARE) > 0; pass++) {
            boolean extra = pass >= FINAL_PASSES;
            List<Measurement> measured = measure(
                    groups.stream()
                            .filter(group -> !extra || group.isNoisy())
                            .flatMap(PointGroup::tasks)
                            .toList(),
                    FINALS_SHARE);
            for (PointGroup group : groups) {
                group.record(measured);
                group.dropTheBeaten();
            }
        }
        Map<Point, String> algorithms = new LinkedHashMap<>();
        groups.forEach(group -> group.points.forEach(point -> algorithms.put(point, group.winner())));
        return new Choices(
                algorithms,
                PassLauncher.only(MachineInfo.class, screening).get(0).nodes(),
                groups.stream()
                        .filter(PointGroup::isUndecided)
                        .flatMap(group -> group.points.stream())
                        .toList());
    }

    /** Times each winner against the built-in rules afresh, and keeps only those that win again. */
    public Gain confirm(Choices choices) throws IOException, InterruptedException {
        List<Task> tasks = choices.changed().stream()
                .map(point -> new Task(point, List.of(BUILT_IN, choices.at(point))))
                .toList();
        List<Measurement> measured = measure(tasks, 1);
        Map<Point, String> kept = new LinkedHashMap<>(choices.algorithms());
        for (PointGroup group : PointGroup.over(choices.changed())) {
            group.record(measured);
            if (!group.isUndecided()) {
                group.points.forEach(point -> kept.put(point, group.winner()));
            }
        }
        return new Gain(
                new Choices(kept, choices.nodes(), choices.undecided()),
                Ranking.onePerPoint(measured).stream()
                        .filter(each -> !BUILT_IN.equals(kept.get(each.point())))
                        .toList());
    }

    private List<Measurement> measure(List<Task> tasks, double share) throws IOException, InterruptedException {
        Effort effort = new Effort(seconds, Effort.STANDARD_ROUNDS, false, secondsLeft(share));
        return tasks.isEmpty() ? List.of() : PassLauncher.only(Measurement.class, ranks.measure(tasks, effort));
    }

    private static List<Task> screeningTasks(Catalogue catalogue, List<Point> points) {
        List<Task> tasks = new ArrayList<>();
        Ranking.grouped(points, Point::collective).forEach((collective, sizes) -> {
            List<String> contenders = new ArrayList<>(List.of(BUILT_IN));
            contenders.addAll(AlgorithmNames.all(catalogue, collective));
            sizes.stream()
                    .filter(point -> point.bytes()
                            <= Math.max(LARGEST_SCREENED, sizes.get(0).bytes()))
                    .forEach(point -> tasks.add(new Task(point, contenders)));
        });
        return tasks;
    }

    private double secondsLeft(double share) {
        return share * (double) limit.toMillis() / 1e3 - (double) (System.nanoTime() - start) / 1e9;
    }
}
