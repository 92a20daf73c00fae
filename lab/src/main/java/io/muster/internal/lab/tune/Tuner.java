package io.muster.internal.lab.tune;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.EventLog;
import io.muster.internal.lab.bench.Fork;
import io.muster.internal.lab.bench.ForkLauncher;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.Measurement;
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

/** Finds the best algorithm at each point: a short look at all of them, then several forks of the few that count. */
public final class Tuner {
    /** The selector with the built-in rules. When forced, it ignores any rules file. */
    static final String BUILT_IN = "tuned";

    /** Beyond this, slow algorithms take long to time, and the order among them changes little. */
    private static final long LARGEST_SCREENED = 1 << 20;

    private static final int SCREENING_ROUNDS = 3;
    private static final int SCREENING_SPEEDUP = 6;
    private static final int FINAL_FORKS = 6;

    /** The part of the time left that a screening may take. Each fork of its finals takes nearly as long. */
    private static final double SCREENING_SHARE = 0.2;

    /**
     * The algorithm for each point.
     *
     * @param undecided the points that keep the built-in rules for lack of time
     * @param gains the built-in choice against the new one, where they differ
     */
    public record Choices(Map<Point, String> algorithms, int nodes, List<Point> undecided, List<Ranking> gains) {
        String at(Point point) {
            return Objects.requireNonNull(algorithms.get(point));
        }

        List<Point> changed() {
            return algorithms.keySet().stream()
                    .filter(point -> !BUILT_IN.equals(algorithms.get(point)))
                    .toList();
        }
    }

    private final ForkLauncher ranks;
    private final double seconds;
    private final Duration limit;
    private final EventLog log = new EventLog();
    private int forks;
    private final long start = System.nanoTime();

    /** A finalist gets about {@code seconds} at each point in each fork. The limit runs from now. */
    public Tuner(ForkLauncher ranks, double seconds, Duration limit) {
        this.ranks = ranks;
        this.seconds = seconds;
        this.limit = limit;
    }

    /** Takes the points of each collective together, with rising sizes. */
    public Choices choose(Catalogue catalogue, List<Point> points) throws IOException, InterruptedException {
        List<PointGroup> groups = PointGroup.over(points);
        // What is screened is finished before more is begun, so a short limit leaves some points tuned in full.
        List<PointGroup> waiting = groups;
        List<PointGroup> batch;
        do {
            batch = screen(catalogue, waiting);
            runFinals(batch);
            waiting = waiting.stream().filter(group -> !group.wasScreened()).toList();
        } while (!waiting.isEmpty() && !batch.isEmpty() && secondsLeft() > 0);
        Map<Point, String> algorithms = new LinkedHashMap<>();
        for (PointGroup group : groups) {
            String winner = group.winner();
            group.points.forEach(point -> algorithms.put(point, winner));
        }
        return new Choices(
                algorithms,
                log.all(MachineInfo.class).get(0).nodes(),
                pointsOf(groups.stream().filter(PointGroup::isUndecided).toList()),
                groups.stream().flatMap(group -> group.gains().stream()).toList());
    }

    /** The forks so far, which tell whether the machine was busy. */
    public List<Fork> forks() {
        return log.all(Fork.class);
    }

    /** Returns the groups that there was time for. */
    private List<PointGroup> screen(Catalogue catalogue, List<PointGroup> groups)
            throws IOException, InterruptedException {
        List<Measurement> screening = fork(
                screeningTasks(catalogue, pointsOf(groups)),
                new Effort(seconds / SCREENING_SPEEDUP, 1, SCREENING_ROUNDS, false, SCREENING_SHARE * secondsLeft()));
        groups.forEach(group -> group.shortlist(screening));
        return groups.stream().filter(PointGroup::wasScreened).toList();
    }

    private void runFinals(List<PointGroup> groups) throws IOException, InterruptedException {
        for (int fork = 0; fork < FINAL_FORKS && secondsLeft() > 0; fork++) {
            List<Measurement> measured = fork(
                    groups.stream().flatMap(PointGroup::tasks).toList(),
                    Effort.comparing(seconds, false, secondsLeft()));
            for (PointGroup group : groups) {
                group.record(measured);
                group.dropTheBeaten();
            }
        }
    }

    private List<Measurement> fork(List<Task> tasks, Effort effort) throws IOException, InterruptedException {
        if (tasks.isEmpty()) {
            return List.of();
        }
        int number = ++forks;
        ranks.launch(number, tasks, effort, log::add);
        return log.all(Measurement.class).stream()
                .filter(each -> each.fork() == number)
                .toList();
    }

    private static List<Point> pointsOf(List<PointGroup> groups) {
        return groups.stream().flatMap(group -> group.points.stream()).toList();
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

    private double secondsLeft() {
        return (double) limit.toMillis() / 1e3 - (double) (System.nanoTime() - start) / 1e9;
    }
}
