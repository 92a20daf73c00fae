package io.muster.internal.lab.bench;

import io.muster.spi.Collective;
import java.util.List;
import java.util.Map;

/** Made-up measurements. */
public final class Samples {
    public static final double NEAR = 65;
    public static final double FAR = 270;
    public static final MachineInfo MACHINE =
            new MachineInfo("Some CPU", 2, "Linux", "JDK 17", 1, Map.of("selector", "tuned"));

    private Samples() {}

    /** Three equal rounds. */
    public static Measurement of(Point point, String contender, double hop, double nanos) {
        Round round = new Round(nanos, hop);
        return new Measurement(
                point,
                contender,
                contender,
                CorePlacement.of(round),
                List.of(round, round, round),
                0,
                hop,
                point.bytes());
    }

    public static Measurement bcast(long bytes, String contender, double hop, double nanos) {
        return of(new Point(Collective.BCAST, bytes), contender, hop, nanos);
    }

    public static BenchResults results(Measurement... measurements) {
        BenchResults.Setup setup =
                new BenchResults.Setup("2026-01-01T00:00:00Z", 2, "touch", "private", "blocking", "uniform", 0.1);
        return new BenchResults(setup, MACHINE, List.of(measurements), List.of());
    }
}
