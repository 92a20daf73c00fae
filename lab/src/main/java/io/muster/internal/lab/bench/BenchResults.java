package io.muster.internal.lab.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All that a run of the benchmark found, and what it takes to repeat it. */
public record BenchResults(
        Setup setup, MachineInfo machine, List<Fork> forks, List<Measurement> measurements, List<Skipped> skipped) {
    /**
     * The options of the run, in the words of the command line.
     *
     * @param commands the shell commands that repeat it: one, unless several runs were joined
     * @param interrupted whether it was stopped before its last fork ended
     */
    public record Setup(
            String date,
            String method,
            String buffers,
            String style,
            String counts,
            String type,
            String op,
            double seconds,
            List<String> commands,
            boolean interrupted) {
        public static Setup now(Workload work, double seconds, String command, boolean interrupted) {
            return new Setup(
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                    Workload.word(work.method()),
                    Workload.word(work.buffers()),
                    Workload.word(work.style()),
                    work.traffic().label(),
                    Workload.word(work.reduction().type()),
                    Workload.word(work.reduction().operator()),
                    seconds,
                    List.of(command),
                    interrupted);
        }

        public boolean hasOverlap() {
            return style.equals(Workload.word(Workload.Style.OVERLAP));
        }

        /** Whether reductions are the default, sums of longs. */
        public boolean sumsLongs() {
            return type.equals("long") && op.equals("sum");
        }
    }

    public BenchResults {
        forks = List.copyOf(forks);
        measurements = List.copyOf(measurements);
        skipped = List.copyOf(skipped);
    }

    /** By benchmark, in the order of the run, and then by rising ranks and size. */
    public List<Ranking> rankings() {
        return Ranking.grouped(
                        Ranking.onePerPoint(measurements), each -> each.point().benchmark())
                .values()
                .stream()
                .flatMap(rankings -> rankings.stream()
                        .sorted(Comparator.<Ranking>comparingInt(
                                        each -> each.point().ranks())
                                .thenComparingLong(each -> each.point().bytes())))
                .toList();
    }

    /** The same rankings, for each benchmark and number of ranks. */
    public Map<Point.Series, List<Ranking>> series() {
        return Ranking.grouped(rankings(), each -> each.point().series());
    }

    /** The numbers of ranks, rising. */
    public List<Integer> rankCounts() {
        return Stream.concat(
                        measurements.stream().map(Measurement::point),
                        skipped.stream().map(Skipped::point))
                .map(Point::ranks)
                .distinct()
                .sorted()
                .toList();
    }

    /** The nodes that so many ranks ran on. */
    public int nodes(int ranks) {
        return forks.stream()
                .filter(fork -> fork.ranks() == ranks)
                .map(Fork::nodes)
                .findFirst()
                .orElse(machine.nodes());
    }
}
