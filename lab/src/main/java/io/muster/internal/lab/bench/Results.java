package io.muster.internal.lab.bench;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** All that a run of the benchmark found, and what it takes to repeat it. */
public record Results(Setup setup, Machine machine, List<Measurement> measurements, List<Skipped> skipped) {
    /** The options of the run, in the words of the command line. */
    public record Setup(
            String date, int ranks, String method, String buffers, String style, String counts, double seconds) {
        public static Setup now(int ranks, Work work, double seconds) {
            return new Setup(
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                    ranks,
                    Work.word(work.method()),
                    Work.word(work.buffers()),
                    Work.word(work.style()),
                    work.traffic().label(),
                    seconds);
        }
    }

    public Results {
        measurements = List.copyOf(measurements);
        skipped = List.copyOf(skipped);
    }

    public List<Comparison> comparisons() {
        return Comparison.onePerPoint(measurements);
    }
}
