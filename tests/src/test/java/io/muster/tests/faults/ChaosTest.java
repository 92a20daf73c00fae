package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A longer or different run takes {@code -Dchaos.faults=500} and {@code -Dchaos.seed=2}. */
class ChaosTest {
    private static final int MOST_REPORTS = 10;

    /** Each wait in a round has its own deadline. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void randomFaultsDoNoHarm(@TempDir(factory = InSharedMemory.class) Path directory) throws Exception {
        int faults = Integer.getInteger("chaos.faults", 12);
        SplittableRandom seeds = new SplittableRandom(Long.getLong("chaos.seed", 1));
        try (Chaos chaos = new Chaos(directory)) {
            for (int round = 1; chaos.faultCount() < faults && chaos.reports.size() < MOST_REPORTS; round++) {
                chaos.round(seeds.nextLong());
                if (round % 20 == 0) System.out.println(chaos);
            }
            System.out.println(chaos);
            assertThat(chaos.reports).isEmpty();
        }
    }
}
