package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.Doorbells;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class WaitingTest {
    @TempDir
    Path directory;

    @Test
    void onlyTheRanksThatASleeperAwaitsNoticeIt() {
        try (LocalGroup group = new LocalGroup(directory, 34)) {
            BitSet all = BitSet.valueOf(new long[] {(1L << 34) - 1});
            for (int rank : new int[] {2, 31, 33}) {
                Doorbells sleeper = group.doorbells.get(rank);
                sleeper.prepareToSleep(BitSet.valueOf(new long[] {1 << 1}));
                assertThat(sleepersOf(group, 0)).isZero();
                assertThat(sleepersOf(group, 1)).isOne();

                group.doorbells.get(0).ring(all);
                group.doorbells.get(1).ring(BitSet.valueOf(new long[] {1L << 0 | 1L << 3 | 1L << 32}));
                assertThat(sleeper.sleep(0)).as("rung").isFalse();
                group.doorbells.get(1).ring(all);
                assertThat(sleeper.sleep(0)).as("rung").isTrue();

                sleeper.finishSleep();
                assertThat(sleepersOf(group, 1)).isZero();
            }
        }
    }

    @Test
    void ranksBoundToOneCpuStopSpinningAndTryAgainLater() throws Exception {
        try (LocalGroup group = new LocalGroup(directory, 2)) {
            CpuPeers one = new CpuPeers(group.statuses.get(0), new int[] {0, 1}, false, true);
            CpuPeers other = new CpuPeers(group.statuses.get(1), new int[] {0, 1}, false, true);
            FutureTask<String> states = new FutureTask<>(() -> {
                Cpus.bindCurrentThread(CpuTopology.Level.CORE, 0);
                one.afterSpinning();
                StringBuilder seen = new StringBuilder(one.isShared() ? "s" : "-");
                for (int wait = 0; wait < 35; wait++) {
                    other.afterSpinning();
                    seen.append(other.isShared() ? "s" : "-");
                }
                return seen.toString();
            });
            new Thread(states).start();
            assertThat(states.get()).isEqualTo("-" + "s".repeat(32) + "-ss");
        }
    }

    @Test
    void amongManyRanksThoseOnTheSameCpuAreFoundOverSeveralWaits() throws Exception {
        try (LocalGroup group = new LocalGroup(directory, 20)) {
            int[] ranks = IntStream.range(0, 20).toArray();
            CpuPeers first = new CpuPeers(group.statuses.get(0), ranks, false, false);
            CpuPeers last = new CpuPeers(group.statuses.get(19), ranks, false, false);
            FutureTask<Integer> waits = new FutureTask<>(() -> {
                Cpus.bindCurrentThread(CpuTopology.Level.CORE, 0);
                last.publish();
                int count = 0;
                for (; !first.isShared() && count < 10; count++) first.afterSpinning();
                return count;
            });
            new Thread(waits).start();
            assertThat(waits.get()).isEqualTo(3);
        }
    }

    @Test
    void movingOffACpuLeavesTheAffinityAsItWas() throws IOException {
        BitSet allowed = Cpus.allowed();
        assumeTrue(allowed.cardinality() > 1);
        String before = affinity();
        assertThat(Cpus.moveAwayFrom(allowed)).isFalse();
        allowed.clear(allowed.nextSetBit(0));
        assertThat(Cpus.moveAwayFrom(allowed)).isTrue();
        assertThat(affinity()).isEqualTo(before);
    }

    private static String affinity() throws IOException {
        return Files.readString(Path.of("/proc/thread-self/status"))
                .replaceAll("(?s).*Cpus_allowed:\\s*(\\S+).*", "$1");
    }

    private static int sleepersOf(LocalGroup group, int rank) {
        try (SharedFile file = SharedFile.open(group.statuses.get(rank).path()).orElseThrow();
                Mapping status = file.map(file.size())) {
            long record = status.address() + Layout.recordOffset(group.statuses.size(), rank);
            return Memory.getInt(record + Layout.SLEEPER_COUNT_OFFSET);
        }
    }
}
