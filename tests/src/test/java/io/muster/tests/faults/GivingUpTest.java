package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.muster.Blocks;
import io.muster.CollectiveTimeoutException;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.Type;
import io.muster.View;
import io.muster.tests.faults.ScriptedRanks.Task;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ranks that live, but time out, throw, abort, are interrupted or are closed. */
class GivingUpTest {
    /** Blocks that are too large to be sent ahead. */
    private static final int COUNT = 3 << 17;

    @TempDir(factory = InSharedMemory.class)
    Path directory;

    @Test
    void aTimeoutListsTheLateRanksAndAllCanShrinkAfterIt() {
        AtOnce.overEachWiring(wiring -> {
            try (ScriptedRanks group = ScriptedRanks.join(wiring.name(), 4, directory, wiring.setting, "timeout=2s")) {
                group.all(world -> world.bcast(Span.EMPTY, 0));
                for (Task<?> waiter : group.start(Communicator::barrier, 0, 2)) {
                    assertThat(waiter.thrown())
                            .isInstanceOf(CollectiveTimeoutException.class)
                            .hasMessageContainingAll(
                                    "barrier #2 on world for ranks 1, 3.",
                                    "Rank 1 is alive and outside Muster; its last call was bcast(",
                                    "Rank 3 is alive and outside Muster; its last call was bcast(");
                }
                try (ScriptedRanks again =
                        ScriptedRanks.of(4, rank -> group.rank(rank).shrink())) {
                    assertThat(again.rank(3).size()).isEqualTo(4);
                }
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aSecondAttemptSeesNothingOfOneThatThrew(Wiring wiring) {
        try (ScriptedRanks first = ScriptedRanks.join("stage", 3, directory, wiring.setting)) {
            List<Task<Communicator>> others = first.start(world -> exchange(world, 1), 0, 2);
            first.start(1, world -> {
                        world.async().alltoallv(blocks(new long[COUNT], 1), blocks(new long[COUNT], 0));
                        world.abort("its task threw");
                    })
                    .result();
            for (Task<?> other : others) {
                assertPeerFailed(other.thrown(), 1, "rank 1 aborted: its task threw");
            }
        }
        try (ScriptedRanks second = ScriptedRanks.join("stage", 3, directory, wiring.setting)) {
            second.all(world -> assertThat(exchange(world, 2)).containsOnly(2));
        }
    }

    @ParameterizedTest
    @EnumSource
    void anOpThatThrowsFailsTheGroup(Wiring wiring) {
        try (ScriptedRanks group = ScriptedRanks.join("op", 3, directory, wiring.setting)) {
            List<Task<Communicator>> calls = group.start(
                    world -> {
                        Op op = Op.ofLongs((left, right) -> left / (world.rank() == 2 ? 0 : 1));
                        world.scan(Span.of(new long[1]), Span.of(new long[1]), op);
                        world.barrier();
                    },
                    0,
                    1,
                    2);
            assertPeerFailed(calls.get(0).thrown(), 2, "by zero");
            assertThat(calls.get(2).thrown()).hasRootCauseInstanceOf(ArithmeticException.class);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptFailsOnlyTheGroupThatWaited(Wiring wiring) {
        try (ScriptedRanks hit = ScriptedRanks.join("hit", 3, directory, wiring.setting);
                ScriptedRanks other = ScriptedRanks.join("other", 2, directory, wiring.setting)) {
            Task<?> bystander = other.start(0, Communicator::barrier);
            Task<?> peer = hit.start(0, Communicator::barrier);
            Task<?> victim = hit.start(1, world -> {
                assertThatThrownBy(world::barrier)
                        .isExactlyInstanceOf(MusterException.class)
                        .hasMessageContaining("interrupted");
                assertThat(Thread.currentThread().isInterrupted()).isTrue();
            });
            victim.thread().interrupt();
            victim.result();
            assertPeerFailed(peer.thrown(), 1, "rank 1 was interrupted");
            assertPeerFailed(catchThrowable(hit.rank(2)::barrier), 1, "rank 1 was interrupted");
            other.start(1, Communicator::barrier).result();
            bystander.result();
        }
    }

    @ParameterizedTest
    @EnumSource
    void shrinkDoesNotWaitForTheRankThatAborted(Wiring wiring) {
        try (ScriptedRanks group = ScriptedRanks.join("abort", 3, directory, wiring.setting)) {
            group.rank(0).abort("out of work");
            try (ScriptedRanks rest =
                    ScriptedRanks.of(2, rank -> group.rank(rank + 1).shrink())) {
                rest.all(world ->
                        assertThat(world.allreduce(world.rank() + 1L, Op.SUM)).isEqualTo(3));
            }
            assertThatThrownBy(group.rank(0)::shrink).hasMessageContainingAll("rank 0 is left out", "out of work");
            assertThatThrownBy(group.rank(1)::shrink).hasMessageContaining("before");
        }
    }

    @Test
    void shrinkRefusesWhatItCannotDo() {
        try (ScriptedRanks group = ScriptedRanks.join("refusals", 3, directory, "timeout=1s")) {
            Communicator copy =
                    ScriptedRanks.of(3, rank -> group.rank(rank).dup()).rank(1);
            assertThatThrownBy(group.rank(1)::shrink).hasMessageContaining("has not failed");
            group.rank(0).abort("enough");
            assertThatThrownBy(copy::shrink).hasMessageContaining("Shrink the one that the join returned");
            assertThatThrownBy(group.rank(1)::shrink)
                    .isInstanceOf(CollectiveTimeoutException.class)
                    .hasMessageContaining("shrink needs rank 2, which is alive and outside Muster");
            try (Communicator alone = group.rank(2).shrink()) {
                assertThat(alone.size()).isEqualTo(1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCloseFromAnotherThreadEndsALargeCall(Wiring wiring) throws InterruptedException {
        for (int round = 0; round < 6; round++) {
            boolean shared = round % 2 == 0;
            int victim = round % 3;
            CountDownLatch busy = new CountDownLatch(3);
            try (ScriptedRanks group = ScriptedRanks.join("close", 3, directory, wiring.setting)) {
                List<Task<Communicator>> calls = group.start(world -> sumForEver(world, shared, busy), 0, 1, 2);
                assertThat(busy.await(1, TimeUnit.MINUTES)).isTrue();
                LockSupport.parkNanos(round * 700_000L);
                group.rank(victim).close();
                group.rank(victim).close();
                for (Task<?> call : calls) {
                    assertThat(call.thrown())
                            .isInstanceOfAny(MusterException.class, IllegalArgumentException.class)
                            .hasMessageContaining("closed");
                }
            }
        }
    }

    @Test
    void spansAndViewsThrowAfterTheClose() {
        Wiring.SHARED.ranks(2).run(world -> {
            Span shared = world.allocateShared(Type.LONG, 1 << 16);
            View view = world.bcastView(shared, 0);
            Span seen = view.from(0);
            world.barrier();
            world.close();
            assertThatThrownBy(() -> shared.setLong(0, 1)).hasMessageContaining("closed");
            assertThatThrownBy(() -> seen.getLong(0)).hasMessageContaining("closed");
            assertThatThrownBy(world::barrier).hasMessageContaining("closed");
            assertThatThrownBy(world::shrink).hasMessageContaining("closed");
        });
    }

    @Test
    void aRankThatThrowsEndsTheJobAlthoughAThreadLives() {
        Result result = Command.ranks(3, Thrower.class).run().assertStatus(1);
        assertThat(result.err()).contains("Exception in rank 1: java.lang.IllegalStateException: the first trouble");
    }

    public static final class Thrower {
        public static void main(String[] args) {
            new Thread(() -> LockSupport.parkNanos(Duration.ofHours(1).toNanos())).start();
            try (Communicator world = Muster.join()) {
                if (world.rank() == 1) throw new IllegalStateException("the first trouble");
                world.barrier();
            }
        }
    }

    private static void sumForEver(Communicator world, boolean shared, CountDownLatch busy) {
        Span data = shared ? world.allocateShared(Type.LONG, 1 << 19) : Span.of(new long[1 << 19]);
        world.barrier();
        busy.countDown();
        while (true) world.allreduce(data, data, Op.SUM);
    }

    private static long[] exchange(Communicator world, long value) {
        long[] received = new long[COUNT];
        world.alltoallv(blocks(new long[COUNT], value), blocks(received, 0));
        return received;
    }

    private static Blocks blocks(long[] values, long value) {
        Arrays.fill(values, value);
        return Blocks.of(Span.of(values), new long[] {COUNT / 3, COUNT / 3, COUNT / 3});
    }

    private static void assertPeerFailed(Throwable thrown, int rank, String text) {
        assertThat(thrown)
                .isInstanceOfSatisfying(
                        PeerFailedException.class,
                        failed -> assertThat(failed.failedRank()).isEqualTo(rank))
                .hasMessageContaining(text);
    }
}
