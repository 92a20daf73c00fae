package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.EngineProbe;
import io.muster.MismatchException;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that repeats an earlier one skips selection and planning, and must still keep every promise. */
class RepeatedCallsTest {
    private static final int[] COUNTS = {1, 11, 12, 512, 513};
    private static final int STEPS = 300;

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 9})
    void deliverFreshDataWhicheverWayEachRankTakes(int size) {
        Ranks.of(size).run(world -> {
            for (int step = 0; step < STEPS; step++) {
                int count = COUNTS[step % COUNTS.length];
                // With a request in flight this rank does not poll, so its calls are mostly queued.
                Request detour = step % 7 == world.rank() ? world.async().receive(Span.EMPTY, world.rank(), 0) : null;
                world.barrier();
                bcast(world, step, count);
                allreduce(world, step, count);
                allgather(world, step, count);
                alltoall(world, step, count);
                if (detour != null) {
                    world.send(Span.EMPTY, world.rank(), 0);
                    detour.await();
                }
            }
            assertThat(world.algorithmCounts())
                    .containsEntry("bcast/release_gather", (long) STEPS)
                    .containsEntry("alltoallv/slots", (long) STEPS);
        });
    }

    @OnRanks(2)
    void aRootMayRunFarAhead(Communicator world) {
        for (long step = 0; step < 20_000; step++) {
            long[] data = filled(64, world.rank() == 0 ? step : -1);
            world.bcast(Span.of(data), 0);
            assertThat(data).containsOnly(step);
        }
    }

    @OnRanks(2)
    void refuseBadArgumentsOfTheUsualSize(Communicator world) {
        Span in = Span.of(new long[4]);
        Span out = Span.of(new long[4]);
        long[] counts = {2, 2};
        Runnable usual = () -> {
            world.bcast(in, 1);
            world.allreduce(in, out, Op.SUM);
            world.allgather(in.slice(0, 2), out);
            world.alltoall(in, out);
            world.alltoallv(Blocks.of(in, counts), Blocks.of(out, counts));
        };
        usual.run();
        EngineProbe.assertEager(world, "the usual calls", usual);
        for (ThrowingCallable call : world.rank() == 0 ? badCalls(world, in, out) : List.<ThrowingCallable>of()) {
            assertThatThrownBy(call).isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class);
        }
        EngineProbe.assertEager(world, "the usual calls", usual);
    }

    @Test
    void noticeThatRanksRepeatDifferentCalls() {
        CyclicBarrier ready = new CyclicBarrier(2);
        Ranks.of(2).run(world -> {
            world.allreduce(1L, Op.SUM);
            world.allreduce(1L, Op.MAX);

            EngineProbe.assertEager(world, "the repeated calls", () -> {
                world.allreduce(1L, Op.SUM);
                world.allreduce(1L, Op.MAX);
            });
            // Each rank has finished those before either fails the group.
            ready.await(1, TimeUnit.MINUTES);
            assertThatThrownBy(() -> world.allreduce(1L, world.rank() == 0 ? Op.SUM : Op.MAX))
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("call 5", "SUM", "MAX");
        });
    }

    @Test
    void noticeThatAPairDisagreesOnACount() {
        CyclicBarrier ready = new CyclicBarrier(2);
        Ranks.of(2).run(world -> {
            Span in = Span.of(new long[4]);
            Blocks out = Blocks.of(Span.of(new long[4]), new long[] {1, 1});
            world.alltoallv(Blocks.of(in, new long[] {1, 1}), out);
            EngineProbe.assertEager(
                    world, "the repeated call", () -> world.alltoallv(Blocks.of(in, new long[] {1, 1}), out));
            ready.await(1, TimeUnit.MINUTES);
            assertThatThrownBy(() -> {
                        world.alltoallv(Blocks.of(in, new long[] {1, world.rank() == 0 ? 2 : 1}), out);
                        world.barrier();
                    })
                    .isInstanceOf(MismatchException.class);
        });
    }

    @OnRanks(2)
    void areRefusedOnceTheCommunicatorIsClosed(Communicator world) {
        Communicator copy = world.dup();
        for (int call = 0; call < 100; call++) {
            copy.barrier();
        }
        EngineProbe.assertEager(copy, "the repeated call", copy::barrier);
        copy.close();
        assertThatThrownBy(copy::barrier).isInstanceOf(MusterException.class).hasMessageContaining("closed");
    }

    private static List<ThrowingCallable> badCalls(Communicator world, Span in, Span out) {
        Span readOnly = Span.of(ByteBuffer.allocate(32).asReadOnlyBuffer().order(ByteOrder.nativeOrder()), Type.LONG);
        Span bigEndian = Span.of(ByteBuffer.allocate(32), Type.LONG);
        Span closed = Span.allocate(Type.LONG, 4);
        closed.close();
        Span eight = Span.of(new long[8]);
        long[] counts = {2, 2};
        Blocks sent = Blocks.of(in, counts);
        return List.of(
                () -> world.bcast(readOnly, 1),
                () -> world.bcast(closed, 1),
                () -> world.bcast(in, 1 + (1 << 14)),
                () -> world.allreduce(in, readOnly, Op.SUM),
                () -> world.allreduce(closed, out, Op.SUM),
                () -> world.allreduce(bigEndian, out, Op.SUM),
                () -> world.allreduce(in, out.as(Type.DOUBLE), Op.SUM),
                () -> world.allreduce(in, out.slice(0, 3), Op.SUM),
                () -> world.allreduce(eight.slice(0, 4), eight.slice(1, 4), Op.SUM),
                () -> world.allgather(in.slice(0, 2), closed),
                () -> world.allgather(in.slice(0, 2), out.slice(0, 3)),
                () -> world.allgather(out.slice(1, 2), out),
                () -> world.alltoall(eight.slice(0, 5), Span.of(new long[5])),
                () -> world.alltoall(in, readOnly),
                () -> world.alltoallv(sent, Blocks.of(closed, counts)),
                () -> world.alltoallv(sent, Blocks.of(out, counts, new long[] {0, 1})),
                () -> world.alltoallv(sent, Blocks.of(out, counts, new long[] {0, 3})),
                () -> world.alltoallv(Blocks.of(in, new long[] {2, 3}), Blocks.of(out, counts)),
                () -> world.alltoallv(sent, Blocks.of(out, new long[] {2})));
    }

    private static void bcast(Communicator world, int step, int count) {
        int root = step / COUNTS.length % world.size();
        long[] data = filled(count, world.rank() == root ? step : -1);
        world.bcast(Span.of(data), root);
        assertThat(data).containsOnly(step);
    }

    private static void allreduce(Communicator world, int step, int count) {
        long[] input = filled(count, step + world.rank());
        long[] output = step % 2 == 0 ? input : new long[count];
        Span in = Span.of(input);
        world.allreduce(in, output == input ? in : Span.of(output), Op.SUM);
        assertThat(output)
                .containsOnly(LongStream.range(step, step + world.size()).sum());
    }

    private static void allgather(Communicator world, int step, int count) {
        long[] output = new long[count * world.size()];
        world.allgather(Span.of(filled(count, step + world.rank())), Span.of(output));
        assertThat(output)
                .isEqualTo(LongStream.range(0, output.length)
                        .map(at -> step + at / count)
                        .toArray());
    }

    private static void alltoall(Communicator world, int step, int count) {
        int all = count * world.size();
        Span input = Span.of(LongStream.range(0, all)
                .map(at -> step + world.rank() * 100L + at / count)
                .toArray());
        long[] expected = LongStream.range(0, all)
                .map(at -> step + at / count * 100 + world.rank())
                .toArray();
        long[] even = new long[all];
        long[] varying = new long[all];
        long[] counts = filled(world.size(), count);
        world.alltoall(input, Span.of(even));
        world.alltoallv(Blocks.of(input, counts), Blocks.of(Span.of(varying), counts));
        assertThat(even).isEqualTo(expected).isEqualTo(varying);
    }

    private static long[] filled(int count, long value) {
        long[] values = new long[count];
        Arrays.fill(values, value);
        return values;
    }
}
