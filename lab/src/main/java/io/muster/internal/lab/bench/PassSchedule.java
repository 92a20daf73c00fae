package io.muster.internal.lab.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs Muster and its peers in turn, and repeats the points that cannot yet be compared in the usual placement. */
public record PassSchedule(PassLauncher ranks, int size, Workload work, List<ExternalMpi> peers, Effort effort) {
    /** The findings of {@code passes} over all tasks, and of up to {@code repeats} over those that need it. */
    public List<BenchEvent> run(List<Task> tasks, int passes, int repeats) throws IOException, InterruptedException {
        List<BenchEvent> findings = new ArrayList<>();
        for (int pass = 0; pass < passes + repeats; pass++) {
            List<Task> due = pass < passes ? tasks : unmatched(tasks, PassLauncher.only(Measurement.class, findings));
            if (due.isEmpty()) {
                break;
            }
            findings.addAll(ranks.measure(due, effort));
            List<Point> points = due.stream().map(Task::point).toList();
            for (List<Point> ofCollective :
                    Ranking.grouped(points, Point::collective).values()) {
                for (ExternalMpi peer : peers) {
                    findings.addAll(peer.measure(ofCollective, pass + 1, work, effort.seconds()));
                }
            }
        }
        return findings;
    }

    private static List<Task> unmatched(List<Task> tasks, List<Measurement> measurements) {

        Set<Point> points = Ranking.onePerPoint(measurements).stream()
                .filter(ranking -> ranking.cores() == CorePlacement.MIXED)
                .map(Ranking::point)
                .collect(Collectors.toSet());
        return tasks.stream().filter(task -> points.contains(task.point())).toList();
    }
}
