package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A longer or different run takes {@code -Dchaos.faults=500} and {@code -Dchaos.seed=2}. Each wait in a round has its
 * own deadline.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS)
class ChaosTest {
    private static final int MOST_REPORTS = 10;

    @TempDir(factory = InSharedMemory.class)
    Path directory;

    @Test
    void randomFaultsDoNoHarm() throws Exception {
        run(Integer.getInteger("chaos.faults", 12), Chaos::anyGroup);
    }

    /** The trees take turns. Twelve JVMs are slow to start, so this is among the system tests. */
    @Test
    @Tag("system")
    void faultsInTreesDoNoHarm() throws Exception {
        List<String> trees = List.of("tree=topology", "radix=2", "tree=knomial:radix=3", "tree=flat");
        AtomicInteger rounds = new AtomicInteger();
        run(Integer.getInteger("chaos.faults", 8), random -> {
            String algorithm = ".algorithm=release_gather:" + trees.get(rounds.getAndIncrement() % trees.size());
            String settings = Stream.of("barrier", "bcast", "reduce", "allreduce")
                    .map(collective -> collective + algorithm)
                    .collect(Collectors.joining(" ", "topology=2x2x3 ", ""));
            return new Chaos.Group(12, 1, settings);
        });
    }

    private void run(int faults, Function<Random, Chaos.Group> groups) throws Exception {
        SplittableRandom seeds = new SplittableRandom(Long.getLong("chaos.seed", 1));
        try (Chaos chaos = new Chaos(directory)) {
            for (int round = 1; chaos.faultCount() < faults && chaos.reports.size() < MOST_REPORTS; round++) {
                chaos.round(seeds.nextLong(), groups);
                if (round % 20 == 0) System.out.println(chaos);
            }
            System.out.println(chaos);
            assertThat(chaos.reports).isEmpty();
        }
    }
}
