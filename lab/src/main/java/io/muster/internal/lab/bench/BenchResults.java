package io.muster.internal.lab.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** All that a run of the benchmark found, and what it takes to repeat it. */
public record BenchResults(Setup setup, MachineInfo machine, List<Measurement> measurements, List<Skipped> skipped) {
    /** The options of the run, in the words of the command line. */
    public record Setup(
            String date, int ranks, String method, String buffers, String style, String counts, double seconds) {
        public static Setup now(int ranks, Workload work, double seconds) {
            return new Setup(
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                    ranks,
                    Workload.word(work.method()),
                    Workload.word(work.buffers()),
                    Workload.word(work.style()),
                    work.traffic().label(),
                    seconds);
        }
    }

    public BenchResults {
        measurements = List.copyOf(measurements);
        skipped = List.copyOf(skipped);
    }

    public List<Ranking> rankings() {
        return Ranking.onePerPoint(measurements);
    }
}
