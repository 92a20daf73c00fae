package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.Trial;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommunicatorsTest {
    @Test
    void withoutALauncherTheWorldHasOneRank() {
        try (Communicator world = Muster.join()) {
            assertThat(world.size()).isEqualTo(1);
            assertThat(world.allreduce(2.5, Op.SUM)).isEqualTo(2.5);
            assertThat(world.allreduce(5, Op.ofLongs((a, b) -> a))).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=auto", "num-cliques=3"})
    void aSplitOrdersByKeyAndServesEveryCollective(String settings) {
        Ranks.of(7).with(settings).run(world -> {
            try (Communicator half = world.split(world.rank() % 2, -world.rank());
                    Communicator twin = half.dup()) {
                assertThat(half.size()).isEqualTo(4 - world.rank() % 2);
                assertThat(twin.rank()).isEqualTo((6 - world.rank()) / 2);
                Random random = new Random(world.rank() % 2);
                for (int count : new int[] {2, 300, 20_000}) {
                    for (Collective collective : Collective.values()) {
                        Trial.random(random, collective, half.size(), count).check(random.nextBoolean() ? half : twin);
                    }
                    world.barrier();
                }
            }
        });
    }

    @OnRanks(value = 5, settings = "num-cliques=2")
    void aSplitByNodeFollowsTheNodeNumbers(Communicator world) {
        assertThat(world.nodes()).isEqualTo(2);
        assertThat(world.nodeOf(3)).isEqualTo(1);
        try (Communicator node = world.splitByNode()) {
            assertThat(node.nodes()).isEqualTo(1);
            assertThat(node.allreduce(world.rank(), Op.SUM)).isEqualTo(world.rank() % 2 == 0 ? 6 : 4);
        }
    }

    @OnRanks(2)
    void tenThousandSplitsLeaveNothingBehind(Communicator world) {
        splitAndClose(world, 500);
        long shared = world.sharedBytesInUse();
        long heap = liveHeap(world);
        splitAndClose(world, 10_000);
        assertThat(world.sharedBytesInUse()).isLessThan(shared + (4 << 20));
        assertThat(liveHeap(world)).isLessThan(heap + (1 << 20));
    }

    @OnRanks(value = 2, settings = "bcast.algorithm=binomial_tree")
    void countersNameWhatRan(Communicator world) {
        world.bcast(Span.of(new long[1]), 0);
        world.async().bcast(Span.of(new long[1]), 1).await();
        assertThat(world.algorithmCounts()).containsEntry("bcast/binomial_tree", 2L);
    }

    @OnRanks(3)
    void anAbortReachesTheOtherRanksWithItsReason(Communicator world) {
        if (world.rank() == 1) {
            world.abort("out of input");
        } else {
            assertThatThrownBy(world::barrier)
                    .hasMessageContaining("out of input")
                    .isInstanceOfSatisfying(
                            PeerFailedException.class,
                            e -> assertThat(e.failedRank()).isEqualTo(1));
        }
    }

    @OnRanks(2)
    void aClosedCommunicatorRefusesCallsAndLeavesItsParentOpen(Communicator world) {
        Communicator twin = world.dup();
        twin.close();
        twin.close();
        assertThatThrownBy(twin::barrier).hasMessageContaining("closed");
        assertThatThrownBy(() -> twin.send(Span.EMPTY, 0, 0)).hasMessageContaining("closed");
        assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
    }

    @Test
    void aJoinEndsAtItsDeadlineOrWhenCancelled(@TempDir Path directory) {
        Muster.Group alone = Muster.group("alone").rank(0).size(2).directory(directory);
        assertThatThrownBy(alone.joinTimeout(Duration.ofMillis(200))::join)
                .isInstanceOf(MusterException.class)
                .hasMessageContaining("1");
        AtomicInteger polls = new AtomicInteger();
        alone.joinTimeout(Duration.ofHours(1)).cancelWhen(() -> polls.incrementAndGet() > 3);
        assertThatThrownBy(alone::join).isInstanceOf(MusterException.class).hasMessageContaining("cancel");
        assertThat(directory).isEmptyDirectory();
    }

    /** Every 50th communicator is used enough to take shared memory of its own. */
    private static void splitAndClose(Communicator world, int rounds) {
        long[] value = new long[1];
        for (int round = 0; round < rounds; round++) {
            try (Communicator derived = world.split(0, -world.rank())) {
                for (int call = 0; call < (round % 50 == 0 ? 10 : 1); call++) {
                    value[0] = round + derived.rank();
                    derived.bcast(Span.of(value), 1);
                    assertThat(value[0]).isEqualTo(round + 1);
                }
            }
        }
    }

    private static long liveHeap(Communicator world) {
        world.barrier();
        System.gc();
        long used = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        world.barrier();
        return used;
    }
}
