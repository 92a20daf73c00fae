package io.muster.internal.lab.bench.rank;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.View;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Workload;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Says, for each collective, what a rank writes, calls and then expects. */
final class TimedCalls {
    private static final Block[] NONE = {};

    private final Communicator world;
    private final Workload work;
    private final Stopwatch stopwatch;
    private final BenchBuffer input;
    private final BenchBuffer output;
    private final int rank;
    private final int size;
    private final long words;
    private final long[] sendCounts;
    private final long[] receiveCounts;

    private TimedCalls(
            Communicator world, Workload work, Stopwatch stopwatch, long words, BenchBuffer input, BenchBuffer output) {
        this.world = world;
        this.work = work;
        this.stopwatch = stopwatch;
        this.input = input;
        this.output = output;
        this.rank = world.rank();
        this.size = world.size();
        this.words = words;
        long[][] traffic = work.traffic().words(size, words);
        this.sendCounts = traffic[rank];
        this.receiveCounts =
                Arrays.stream(traffic).mapToLong(row -> row[world.rank()]).toArray();
    }

    /** A call for each root that is timed. */
    static TimedCall[] of(
            Communicator world,
            Workload work,
            Stopwatch stopwatch,
            Point point,
            BenchBuffer input,
            BenchBuffer output) {
        TimedCalls timedCalls = new TimedCalls(world, work, stopwatch, point.words(), input, output);
        int roots = point.collective().isRooted() && work.method() != Workload.Method.OSU ? world.size() : 1;
        return IntStream.range(0, roots)
                .mapToObj(root -> timedCalls.timedCall(point.collective(), root))
                .toArray(TimedCall[]::new);
    }

    private TimedCall timedCall(Collective collective, int root) {
        if (work.buffers() == Workload.Buffers.VIEW && collective != Collective.BARRIER) {
            return collective == Collective.BCAST ? bcastView(root) : alltoallvView();
        }
        return new TimedCall(
                produced(collective, rank == root), call(collective, root), consumed(collective, rank == root));
    }

    private Block[] produced(Collective collective, boolean isRoot) {
        return switch (collective) {
            case BARRIER -> NONE;
            case BCAST -> isRoot ? one(input, 1, 0) : NONE;
            case REDUCE, ALLREDUCE, SCAN, EXSCAN -> one(input, 1, 0);
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> one(input, 1, rank);
            case SCATTER, SCATTERV -> isRoot ? input.blocks(sendCounts, peer -> peer) : NONE;
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> input.blocks(sendCounts, peer -> rank);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> input.blocks(sendCounts, peer -> peer);
        };
    }

    private Block[] consumed(Collective collective, boolean isRoot) {
        return switch (collective) {
            case BARRIER -> NONE;
            case BCAST -> isRoot ? NONE : one(output, 1, 0);
            case REDUCE -> isRoot ? one(output, size, 0) : NONE;
            case ALLREDUCE -> one(output, size, 0);
            case SCAN -> one(output, rank + 1L, 0);
            case EXSCAN -> rank == 0 ? NONE : one(output, rank, 0);
            case GATHER, GATHERV -> isRoot ? fromEach() : NONE;
            case SCATTER, SCATTERV -> one(output, 1, rank);
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> fromEach();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> one(output, size, (long) rank * size);
        };
    }

    private Block[] one(BenchBuffer operand, long factor, long addend) {
        return new Block[] {operand.block(0, words, factor, addend)};
    }

    private Block[] fromEach() {
        return output.blocks(receiveCounts, peer -> peer);
    }

    private Runnable call(Collective collective, int root) {
        if (collective == Collective.ALLTOALLV) {
            Blocks sent = input.packed(sendCounts);
            Blocks received = output.packed(receiveCounts);
            return styled(() -> world.alltoallv(sent, received), later -> later.alltoallv(sent, received));
        }
        Span in = input.first(words);
        Span out = output.first(words);
        return switch (collective) {
            case BARRIER -> styled(world::barrier, Nonblocking::barrier);
            case BCAST -> {
                Span data = rank == root ? in : out;
                yield styled(() -> world.bcast(data, root), later -> later.bcast(data, root));
            }
            case REDUCE ->
                styled(() -> world.reduce(in, out, Op.SUM, root), later -> later.reduce(in, out, Op.SUM, root));
            case ALLREDUCE -> styled(() -> world.allreduce(in, out, Op.SUM), later -> later.allreduce(in, out, Op.SUM));
            case SCAN -> styled(() -> world.scan(in, out, Op.SUM), later -> later.scan(in, out, Op.SUM));
            case EXSCAN -> styled(() -> world.exscan(in, out, Op.SUM), later -> later.exscan(in, out, Op.SUM));
            default -> callWithBlocks(collective, root, in, out);
        };
    }

    private Runnable callWithBlocks(Collective collective, int root, Span in, Span out) {
        Span allIn = input.first(words * size);
        Span allOut = output.first(words * size);
        Blocks sent = input.packed(sendCounts);
        Blocks received = output.packed(receiveCounts);
        return switch (collective) {
            case GATHER -> styled(() -> world.gather(in, allOut, root), later -> later.gather(in, allOut, root));
            case GATHERV -> styled(() -> world.gatherv(in, received, root), later -> later.gatherv(in, received, root));
            case SCATTER -> styled(() -> world.scatter(allIn, out, root), later -> later.scatter(allIn, out, root));
            case SCATTERV -> styled(() -> world.scatterv(sent, out, root), later -> later.scatterv(sent, out, root));
            case ALLGATHER -> styled(() -> world.allgather(in, allOut), later -> later.allgather(in, allOut));
            case ALLGATHERV -> styled(() -> world.allgatherv(in, received), later -> later.allgatherv(in, received));
            case ALLTOALL -> styled(() -> world.alltoall(allIn, allOut), later -> later.alltoall(allIn, allOut));
            case ALLTOALLW -> {
                Span[] ins = IntStream.range(0, size).mapToObj(sent::block).toArray(Span[]::new);
                Span[] outs = IntStream.range(0, size).mapToObj(received::block).toArray(Span[]::new);
                yield styled(() -> world.alltoallw(ins, outs), later -> later.alltoallw(ins, outs));
            }
            case REDUCE_SCATTER ->
                styled(() -> world.reduceScatter(sent, out, Op.SUM), later -> later.reduceScatter(sent, out, Op.SUM));
            case REDUCE_SCATTER_BLOCK ->
                styled(
                        () -> world.reduceScatterBlock(allIn, out, Op.SUM),
                        later -> later.reduceScatterBlock(allIn, out, Op.SUM));
            default -> throw new AssertionError(collective);
        };
    }

    private Runnable styled(Runnable blocking, Function<Nonblocking, Request> request) {
        return switch (work.style()) {
            case BLOCKING -> blocking;
            case NONBLOCKING, OVERLAP -> () -> request.apply(world.async()).await();
            case PERSISTENT -> {
                Request persistent = request.apply(world.persistent());
                yield () -> persistent.start().await();
            }
        };
    }

    // A view's data is there only until it closes, so the call consumes it.

    private TimedCall bcastView(int root) {
        Block expected = input.block(0, words, 1, 0);
        Span data = rank == root ? expected.span() : Span.EMPTY;
        Runnable call = () -> {
            try (View view = world.bcastView(data, root)) {
                if (rank != root) {
                    expected.consume(view.from(root), stopwatch.step());
                }
            }
        };
        return new TimedCall(produced(Collective.BCAST, rank == root), call, NONE);
    }

    private TimedCall alltoallvView() {
        Blocks sent = input.packed(sendCounts);
        Block[] expected = fromEach();
        Runnable call = () -> {
            try (View view = world.alltoallvView(sent)) {
                for (int peer = 0; peer < size; peer++) {
                    expected[peer].consume(view.from(peer), stopwatch.step());
                }
            }
        };
        return new TimedCall(produced(Collective.ALLTOALLV, false), call, NONE);
    }
}
