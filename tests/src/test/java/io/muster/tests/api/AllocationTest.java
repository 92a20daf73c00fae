package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.tests.support.Ranks;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Op USERS_OP = Op.ofLongs((a, b) -> b);
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 10;

    /**
     * On one node every round has smaller counts than any before. Across nodes some algorithms plan once per size, so
     * there two counts take turns. A wait that is long enough to check on its peers may allocate, as may the JVM when
     * it replaces compiled code. So each call is measured alone, and may allocate in a few rounds.
     */
    @ParameterizedTest
    @CsvSource({"2, transport=auto", "3, transport=auto", "4, num-cliques=2"})
    void warmedUpCallsAllocateNothingThoughCountsAndRootsChange(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            for (int count : new int[] {30, 700, 20_000}) {
                Map<String, Integer> allocatingRounds = new TreeMap<>();
                for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                    List<Step> steps = new ArrayList<>();
                    addSteps(steps, world, count - (world.nodes() == 1 ? round : round & 1), round & 1);
                    for (Step step : steps) {
                        long before = THREADS.getCurrentThreadAllocatedBytes();
                        step.call.run();
                        if (THREADS.getCurrentThreadAllocatedBytes() > before && round >= 0) {
                            allocatingRounds.merge(step.name, 1, Integer::sum);
                        }
                    }
                }
                allocatingRounds.values().removeIf(rounds -> rounds <= ROUNDS / 3);
                assertThat(allocatingRounds).as("at a count of about %d", count).isEmpty();
            }
        });
    }

    private static void addSteps(List<Step> steps, Communicator world, int count, int root) {
        int size = world.size();
        long[] counts = new long[size];
        Arrays.fill(counts, count);
        long[] reversed = IntStream.range(0, size)
                .mapToLong(rank -> (long) (size - 1 - rank) * count)
                .toArray();
        Span in = Span.of(new long[count]);
        Span out = Span.allocate(Type.LONG, count);
        Span allIn = world.allocateShared(Type.LONG, (long) count * size);
        Span allOut = Span.of(new long[count * size]);
        Blocks from = Blocks.of(allIn, counts);
        Blocks to = Blocks.of(allOut, counts, reversed);
        Span[] fromEach = IntStream.range(0, size).mapToObj(from::block).toArray(Span[]::new);
        Span[] toEach = IntStream.range(0, size).mapToObj(to::block).toArray(Span[]::new);
        int next = (world.rank() + 1) % size;
        int previous = (world.rank() + size - 1) % size;
        Nonblocking later = world.persistent();
        Adder add = (name, blocking, persistent) -> {
            steps.add(new Step(name, blocking));
            steps.add(new Step("persistent " + name, () -> persistent.start().await()));
        };
        add.both("barrier", world::barrier, later.barrier());
        add.both("bcast", () -> world.bcast(out, root), later.bcast(out, root));
        add.both("reduce", () -> world.reduce(in, out, Op.MAX, root), later.reduce(in, out, Op.MAX, root));
        add.both("allreduce", () -> world.allreduce(in, out, Op.SUM), later.allreduce(in, out, Op.SUM));
        add.both("user's op", () -> world.allreduce(in, in, USERS_OP), later.allreduce(in, in, USERS_OP));
        add.both("gather", () -> world.gather(in, allOut, root), later.gather(in, allOut, root));
        add.both("gatherv", () -> world.gatherv(in, to, root), later.gatherv(in, to, root));
        add.both("scatter", () -> world.scatter(allIn, out, root), later.scatter(allIn, out, root));
        add.both("scatterv", () -> world.scatterv(from, out, root), later.scatterv(from, out, root));
        add.both("allgather", () -> world.allgather(in, allOut), later.allgather(in, allOut));
        add.both("allgatherv", () -> world.allgatherv(in, to), later.allgatherv(in, to));
        add.both("alltoall", () -> world.alltoall(allIn, allOut), later.alltoall(allIn, allOut));
        add.both("alltoallv", () -> world.alltoallv(from, to), later.alltoallv(from, to));
        add.both("alltoallv in place", () -> world.alltoallv(to, to), later.alltoallv(to, to));
        add.both("alltoallw", () -> world.alltoallw(fromEach, toEach), later.alltoallw(fromEach, toEach));
        add.both("reduceScatter", () -> world.reduceScatter(from, out, Op.SUM), later.reduceScatter(from, out, Op.SUM));
        add.both(
                "reduceScatterBlock",
                () -> world.reduceScatterBlock(allIn, out, Op.SUM),
                later.reduceScatterBlock(allIn, out, Op.SUM));
        add.both("scan", () -> world.scan(in, out, Op.SUM), later.scan(in, out, Op.SUM));
        add.both("exscan", () -> world.exscan(in, out, Op.SUM), later.exscan(in, out, Op.SUM));
        steps.add(new Step("scalar allreduce", () -> world.allreduce(1.5, Op.MIN)));
        // Its first run makes the status that later ones reuse.
        Request exchange = later.sendrecv(in, next, 0, out, previous, 0).start().await();
        steps.add(new Step("persistent sendrecv", () -> exchange.start().await()));
    }

    private record Step(String name, Runnable call) {}

    private interface Adder {
        void both(String name, Runnable blocking, Request persistent);
    }
}
