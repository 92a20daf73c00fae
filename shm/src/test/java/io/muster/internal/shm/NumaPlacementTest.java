package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.internal.os.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Asks the kernel which policy each part of a region has. That tells nothing unless the file is on a tmpfs. */
class NumaPlacementTest {
    private static final Path POLICIES = Path.of("/proc/self/numa_maps");
    private static final int[] RANKS = {0, 1, 2};
    private static final long HEAP_BYTES = 1 << 20;

    private final Path file = Path.of("/dev/shm", "numa-test-" + UUID.randomUUID());

    @Test
    void aBoundRanksPartAndHeapPreferItsNode() throws IOException {
        assumeTrue(Files.exists(POLICIES)
                && !Files.readString(Path.of("/proc/self/status")).contains("Seccomp:\t2"));
        try (Region bound = Region.open(file, RANKS, 1, HEAP_BYTES, CacheBypass.Mode.NEVER, 0);
                Region unbound = Region.open(file, RANKS, 0, HEAP_BYTES, CacheBypass.Mode.NEVER, Place.ANY)) {
            assertThat(policiesOf(bound))
                    .containsExactly(
                            Map.entry(0L, "default"),
                            Map.entry(bound.firstBoardSection(1), "prefer:0"),
                            Map.entry(bound.firstBoardSection(2), "default"),
                            Map.entry(bound.ownHeap(), "prefer:0"),
                            Map.entry(bound.ownHeap() + HEAP_BYTES, "default"));
            assertThat(policiesOf(unbound)).containsExactly(Map.entry(0L, "default"));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** By the offset at which each range starts. */
    private Map<Long, String> policiesOf(Region region) throws IOException {
        Map<Long, String> policies = new TreeMap<>();
        long bytes = RANKS.length * (Layout.memberBytes(RANKS.length) + HEAP_BYTES);
        for (String line : Files.readAllLines(POLICIES)) {
            String[] words = line.split(" ");
            long offset = Long.parseUnsignedLong(words[0], 16) - region.addressOf(0);
            if (offset >= 0 && offset < bytes) policies.put(offset, words[1]);
        }
        return policies;
    }
}
