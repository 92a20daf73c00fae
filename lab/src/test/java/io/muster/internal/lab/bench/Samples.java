package io.muster.internal.lab.bench;

import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Made-up measurements. */
public final class Samples {
    public static final double NEAR = 65;
    public static final double FAR = 270;
    public static final int FORKS = 6;
    public static final MachineInfo MACHINE =
            new MachineInfo("Some CPU", 2, "Linux", "JDK 17", 1, Map.of("selector", "tuned"));

    private Samples() {}

    public static Point point(Collective collective, int ranks, long bytes) {
        return new Point(Benchmark.of(collective), ranks, bytes);
    }

    public static Workload work(Workload.Buffers buffers, TimedReduction reduction) {
        return new Workload(
                Workload.Method.TOUCH, buffers, Workload.Style.BLOCKING, SyntheticTraffic.UNIFORM, reduction);
    }

    /** One fork of three equal rounds. */
    public static Measurement of(Point point, int fork, String contender, double hop, double nanos) {
        Round round = new Round(nanos, hop);
        return new Measurement(
                point,
                fork,
                contender,
                contender,
                CorePlacement.of(round),
                List.of(round, round, round),
                0,
                hop,
                point.bytes(),
                0);
    }

    /** A fork for each time. */
    public static List<Measurement> forks(Point point, String contender, double hop, double... nanos) {
        return IntStream.range(0, nanos.length)
                .mapToObj(fork -> of(point, fork + 1, contender, hop, nanos[fork]))
                .toList();
    }

    /** {@link #FORKS} equal forks of a bcast on two ranks. */
    public static List<Measurement> bcast(long bytes, String contender, double hop, double nanos) {
        return forks(
                point(Collective.BCAST, 2, bytes),
                contender,
                hop,
                DoubleStream.generate(() -> nanos).limit(FORKS).toArray());
    }

    @SafeVarargs
    public static BenchResults results(List<Measurement>... measurements) {
        List<Measurement> all = new ArrayList<>();
        for (List<Measurement> some : measurements) {
            all.addAll(some);
        }
        BenchResults.Setup setup = new BenchResults.Setup(
                "2026-01-01T00:00:00Z",
                "touch",
                "private",
                "blocking",
                "uniform",
                "long",
                "sum",
                0.1,
                List.of("muster bench bcast"),
                false);
        return new BenchResults(setup, MACHINE, List.of(), all, List.of());
    }
}
