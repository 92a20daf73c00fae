package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.comm.Session;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.shm.Layout;
import io.muster.junit.OnRanks;
import io.muster.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each limit is refused clearly, with no harm to the group, and is stated truly. */
class LimitsTest {
    @Test
    void tooManyRanksAreRefusedBeforeAnyWait() {
        assertThatThrownBy(Muster.group("many").rank(0).size(Layout.MOST_RANKS + 1)::join)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("from 1 to 8192 ranks");
        assertThatThrownBy(Muster.group("many").rank(0).size(Layout.MOST_RANKS_PER_MACHINE + 1)::join)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("at most 512 ranks");
        assertThatThrownBy(Muster.group("n".repeat(201)).rank(0).size(1)::join)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the limit is 200");
    }

    @OnRanks(1)
    void oneCommunicatorTooManyIsRefused(Communicator world) {
        List<Communicator> copies = Stream.generate(world::dup)
                .limit(Session.MOST_COMMUNICATORS - 1)
                .toList();
        assertThatThrownBy(world::dup).hasMessageContaining("4096 communicators open");
        copies.get(0).close();
        assertThat(world.dup().allreduce(3L, Op.SUM)).isEqualTo(3);
    }

    @OnRanks(value = 2, settings = "release-gather.threshold=0")
    void communicatorsBeyondThoseWithSharedMemoryOfTheirOwnStillWork(Communicator world) {
        long[] held = IntStream.range(0, 18)
                .mapToLong(index -> {
                    assertThat(world.dup().allreduce(1L, Op.SUM)).isEqualTo(2);
                    return world.sharedBytesInUse();
                })
                .toArray();
        assertThat(held[15]).isGreaterThan(held[14]).isEqualTo(held[17]);
    }

    @OnRanks(1)
    void oneRequestTooManyIsRefused(Communicator world) {
        List<Request> receives = Stream.generate(() -> world.async().receive(Span.EMPTY, 0, 0))
                .limit(ProgressEngine.MOST_OPERATIONS)
                .toList();
        assertThatThrownBy(() -> world.async().barrier()).hasMessageContaining("65536 requests are in flight");
        assertThat(receives.get(0).cancel()).isTrue();
        world.async().barrier().await();
    }

    @OnRanks(value = 1, settings = "shared-heap=1M")
    void aFullSharedHeapIsRefused(Communicator world) {
        Span most = world.allocateShared(Type.BYTE, 800 << 10);
        assertThatThrownBy(() -> world.allocateShared(Type.BYTE, 800 << 10))
                .isInstanceOf(MusterException.class)
                .hasMessageContainingAll("no room for 819200 bytes", "shared-heap");
        most.close();
        assertThat(world.allocateShared(Type.BYTE, 800 << 10).isOpen()).isTrue();
    }

    @Test
    void theManualStatesTheLimitsAndTheRegionsSize() throws IOException {
        String page = Files.readString(Command.projectRoot().resolve("docs/failures.md"));
        IntStream.of(
                        Layout.MOST_RANKS,
                        Layout.MOST_RANKS_PER_MACHINE,
                        Session.MOST_COMMUNICATORS,
                        ProgressEngine.MOST_OPERATIONS)
                .forEach(limit -> assertThat(page).contains(String.format(Locale.ROOT, "| %,d |", limit)));
        for (int ranks : new int[] {2, 8, 64, 256, Layout.MOST_RANKS_PER_MACHINE}) {
            double each = Layout.reservedBytesPerRank(ranks) / (double) (1 << 20);
            assertThat(each).isLessThan(2);
            assertThat(page)
                    .contains(String.format(Locale.ROOT, "| %d | %.2f MiB | %.1f MiB |", ranks, each, ranks * each));
        }
    }
}
