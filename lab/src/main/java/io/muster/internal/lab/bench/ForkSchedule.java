package io.muster.internal.lab.bench;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs the forks of Muster and its peers in turn, and adds forks for points that lack them in any one placement. */
public record ForkSchedule(ForkLauncher ranks, Workload work, List<ExternalMpi> peers, Effort effort, EventLog log) {
    /** The ranks of each fork. Every number has its first fork before any has its second, so a stopped run has all. */
    public static List<Integer> order(List<Task> tasks, int forks) {
        List<Integer> once =
                tasks.stream().map(task -> task.point().ranks()).distinct().toList();
        return Collections.nCopies(forks, once).stream().flatMap(List::stream).toList();
    }

    /** Logs {@code forks} over all tasks, and up to {@code extraForks} over those that need them. */
    public void run(List<Task> tasks, int forks, int extraForks) throws IOException, InterruptedException {
        int number = 0;
        for (int repeat = 0; repeat < forks + extraForks; repeat++) {
            List<Task> due = repeat < forks ? tasks : lacking(tasks, Math.min(forks, Ranking.ENOUGH_FORKS));
            for (List<Task> together :
                    Ranking.grouped(due, task -> task.point().ranks()).values()) {
                fork(++number, together);
            }
        }
    }

    private void fork(int number, List<Task> tasks) throws IOException, InterruptedException {
        ranks.launch(number, tasks, effort, log::add);
        for (List<Point> points : Ranking.grouped(
                        tasks.stream().map(Task::point).toList(), Point::benchmark)
                .values()) {
            for (ExternalMpi peer : peers) {
                peer.measure(points, number, work, effort.seconds()).forEach(log::add);
            }
        }
    }

    private List<Task> lacking(List<Task> tasks, int enough) {
        Set<Point> points = Ranking.onePerPoint(log.all(Measurement.class)).stream()
                .filter(ranking -> ranking.cores() == CorePlacement.MIXED || ranking.forks() < enough)
                .map(Ranking::point)
                .collect(Collectors.toSet());
        return tasks.stream().filter(task -> points.contains(task.point())).toList();
    }
}
