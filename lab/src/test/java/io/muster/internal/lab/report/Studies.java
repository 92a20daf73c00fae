package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Samples;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** Made-up results of the shapes that a page must show. */
final class Studies {
    private Studies() {}

    /** On 2 and 4 ranks: small wins at 1K, the two tie at 4K, and large wins at 16K. Large lacks 1K on 4 ranks. */
    static BenchResults sweep(String small, String large, String command) {
        List<Measurement> all = new ArrayList<>();
        for (int ranks : List.of(2, 4)) {
            for (long bytes : List.of(1024L, 4096L, 16384L)) {
                all.addAll(forks(Collective.BCAST, ranks, bytes, small, ranks * bytes / 8.0));
                if (ranks == 2 || bytes > 1024) {
                    all.addAll(forks(Collective.BCAST, ranks, bytes, large, ranks * 8 * Math.sqrt(bytes)));
                }
            }
        }
        BenchResults results = Samples.results(all);
        BenchResults.Setup setup = results.setup();
        return new BenchResults(
                new BenchResults.Setup(
                        setup.date(),
                        setup.method(),
                        setup.buffers(),
                        setup.style(),
                        command,
                        setup.type(),
                        setup.op(),
                        setup.seconds(),
                        List.of(command),
                        false),
                results.machine(),
                results.forks(),
                all,
                List.of());
    }

    /** The later contenders start slower and grow less with the size. */
    static BenchResults grid(Collective collective, int contenders, List<Integer> rankCounts, List<Long> sizes) {
        List<Measurement> all = new ArrayList<>();
        for (int ranks : rankCounts) {
            for (long bytes : sizes) {
                for (int i = 1; i <= contenders; i++) {
                    double nanos = 100.0 * i * ranks + (double) bytes / Math.min(i, 3 + i % 2);
                    all.addAll(forks(collective, ranks, bytes, "scatter_allgather:radix=" + i, nanos));
                }
            }
        }
        return Samples.results(all);
    }

    private static List<Measurement> forks(Collective collective, int ranks, long bytes, String name, double nanos) {
        double[] times = DoubleStream.of(1, 1.1, 1 / 1.1, 1.2, 1 / 1.2, 1)
                .map(noise -> noise * nanos)
                .toArray();
        return Samples.forks(Samples.point(collective, ranks, bytes), name, Samples.NEAR, times);
    }
}
