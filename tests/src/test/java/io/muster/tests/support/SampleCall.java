package io.muster.tests.support;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One collective on operands that are made beforehand, in each style. */
public record SampleCall(String name, Runnable blocking, Function<Nonblocking, Request> nonblocking) {
    private static final Op USERS_OP = Op.ofLongs((a, b) -> b);

    /** Every collective, on blocks of so many longs in all kinds of memory. */
    public static List<SampleCall> all(Communicator world, int count, int root) {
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
        return List.of(
                new SampleCall("barrier", () -> world.barrier(), calls -> calls.barrier()),
                new SampleCall("bcast", () -> world.bcast(out, root), calls -> calls.bcast(out, root)),
                new SampleCall(
                        "reduce",
                        () -> world.reduce(in, out, Op.MAX, root),
                        calls -> calls.reduce(in, out, Op.MAX, root)),
                new SampleCall(
                        "allreduce", () -> world.allreduce(in, out, Op.SUM), calls -> calls.allreduce(in, out, Op.SUM)),
                new SampleCall("gather", () -> world.gather(in, allOut, root), calls -> calls.gather(in, allOut, root)),
                new SampleCall("gatherv", () -> world.gatherv(in, to, root), calls -> calls.gatherv(in, to, root)),
                new SampleCall(
                        "scatter", () -> world.scatter(allIn, out, root), calls -> calls.scatter(allIn, out, root)),
                new SampleCall(
                        "scatterv", () -> world.scatterv(from, out, root), calls -> calls.scatterv(from, out, root)),
                new SampleCall("allgather", () -> world.allgather(in, allOut), calls -> calls.allgather(in, allOut)),
                new SampleCall("allgatherv", () -> world.allgatherv(in, to), calls -> calls.allgatherv(in, to)),
                new SampleCall("alltoall", () -> world.alltoall(allIn, allOut), calls -> calls.alltoall(allIn, allOut)),
                new SampleCall("alltoallv", () -> world.alltoallv(from, to), calls -> calls.alltoallv(from, to)),
                new SampleCall(
                        "alltoallw",
                        () -> world.alltoallw(fromEach, toEach),
                        calls -> calls.alltoallw(fromEach, toEach)),
                new SampleCall(
                        "reduceScatter",
                        () -> world.reduceScatter(from, out, Op.SUM),
                        calls -> calls.reduceScatter(from, out, Op.SUM)),
                new SampleCall(
                        "reduceScatterBlock",
                        () -> world.reduceScatterBlock(allIn, out, Op.SUM),
                        calls -> calls.reduceScatterBlock(allIn, out, Op.SUM)),
                new SampleCall("scan", () -> world.scan(in, out, Op.SUM), calls -> calls.scan(in, out, Op.SUM)),
                new SampleCall("exscan", () -> world.exscan(in, out, Op.SUM), calls -> calls.exscan(in, out, Op.SUM)),
                new SampleCall(
                        "user's op",
                        () -> world.allreduce(in, in, USERS_OP),
                        calls -> calls.allreduce(in, in, USERS_OP)),
                new SampleCall("alltoallv in place", () -> world.alltoallv(to, to), calls -> calls.alltoallv(to, to)));
    }
}
