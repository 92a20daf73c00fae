package io.muster.internal.lab.bench.rank;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Span;
import io.muster.View;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.Workload;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Says, for each collective, what a rank writes, calls and then expects. */
final class TimedCalls {
    private static final Block[] NONE = TimedCall.NONE;

    private final Communicator world;
    private final Workload work;
    private final Stopwatch stopwatch;
    private final CallStyle style;
    private final Op op;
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
        this.style = new CallStyle(world, work.style(), stopwatch.computation());
        this.op = work.reduction().op();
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
        boolean rootMoves = work.method() != Workload.Method.OSU;
        if (point.benchmark().collective().isEmpty()) {
            return new TimedMessages(world, timedCalls.style, point.words(), input, output)
                    .of(point.benchmark(), rootMoves);
        }
        int roots = point.collective().isRooted() && rootMoves ? world.size() : 1;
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
            case REDUCE, ALLREDUCE, SCAN, EXSCAN -> new Block[] {folded(input, 0, rank, rank + 1, 0)};
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> one(input, 1, rank);
            case SCATTER, SCATTERV -> isRoot ? input.blocks(sendCounts, peer -> peer) : NONE;
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> input.blocks(sendCounts, peer -> rank);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                IntStream.range(0, size)
                        .mapToObj(peer -> folded(input, peer * words, rank, rank + 1, peer))
                        .toArray(Block[]::new);
        };
    }

    private Block[] consumed(Collective collective, boolean isRoot) {
        return switch (collective) {
            case BARRIER -> NONE;
            case BCAST -> isRoot ? NONE : one(output, 1, 0);
            case REDUCE -> isRoot ? result(size, 0) : NONE;
            case ALLREDUCE -> result(size, 0);
            case SCAN -> result(rank + 1, 0);
            case EXSCAN -> rank == 0 ? NONE : result(rank, 0);
            case GATHER, GATHERV -> isRoot ? fromEach() : NONE;
            case SCATTER, SCATTERV -> one(output, 1, rank);
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> fromEach();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> result(size, rank);
        };
    }

    private Block[] one(BenchBuffer operand, long factor, long addend) {
        return new Block[] {operand.block(0, words, factor, addend)};
    }

    private Block[] result(int ranks, int block) {
        return new Block[] {folded(output, 0, 0, ranks, block)};
    }

    /**
     * What the ranks {@code from} to before {@code to} reduce to in one block. Sums of longs are those of peer_bench.
     */
    private Block folded(BenchBuffer operand, long firstWord, int from, int to, int block) {
        return work.reduction().equals(TimedReduction.LONG_SUM)
                ? operand.block(firstWord, words, to - from, (long) block * (to - from))
                : operand.block(firstWord, words, new ReductionWords(work.reduction(), size).folded(from, to, block));
    }

    private Block[] fromEach() {
        return output.blocks(receiveCounts, peer -> peer);
    }

    private Runnable call(Collective collective, int root) {
        if (collective == Collective.ALLTOALLV) {
            Blocks sent = input.packed(sendCounts);
            Blocks received = output.packed(receiveCounts);
            return style.of(() -> world.alltoallv(sent, received), later -> later.alltoallv(sent, received));
        }
        Span in = input.first(words);
        Span out = output.first(words);
        return switch (collective) {
            case BARRIER -> style.of(world::barrier, Nonblocking::barrier);
            case BCAST -> {
                Span data = rank == root ? in : out;
                yield style.of(() -> world.bcast(data, root), later -> later.bcast(data, root));
            }
            case REDUCE -> style.of(() -> world.reduce(in, out, op, root), later -> later.reduce(in, out, op, root));
            case ALLREDUCE -> style.of(() -> world.allreduce(in, out, op), later -> later.allreduce(in, out, op));
            case SCAN -> style.of(() -> world.scan(in, out, op), later -> later.scan(in, out, op));
            case EXSCAN -> style.of(() -> world.exscan(in, out, op), later -> later.exscan(in, out, op));
            default -> callWithBlocks(collective, root, in, out);
        };
    }

    private Runnable callWithBlocks(Collective collective, int root, Span in, Span out) {
        Span allIn = input.first(words * size);
        Span allOut = output.first(words * size);
        Blocks sent = input.packed(sendCounts);
        Blocks received = output.packed(receiveCounts);
        return switch (collective) {
            case GATHER -> style.of(() -> world.gather(in, allOut, root), later -> later.gather(in, allOut, root));
            case GATHERV ->
                style.of(() -> world.gatherv(in, received, root), later -> later.gatherv(in, received, root));
            case SCATTER -> style.of(() -> world.scatter(allIn, out, root), later -> later.scatter(allIn, out, root));
            case SCATTERV -> style.of(() -> world.scatterv(sent, out, root), later -> later.scatterv(sent, out, root));
            case ALLGATHER -> style.of(() -> world.allgather(in, allOut), later -> later.allgather(in, allOut));
            case ALLGATHERV -> style.of(() -> world.allgatherv(in, received), later -> later.allgatherv(in, received));
            case ALLTOALL -> style.of(() -> world.alltoall(allIn, allOut), later -> later.alltoall(allIn, allOut));
            case ALLTOALLW -> {
                Span[] ins = IntStream.range(0, size).mapToObj(sent::block).toArray(Span[]::new);
                Span[] outs = IntStream.range(0, size).mapToObj(received::block).toArray(Span[]::new);
                yield style.of(() -> world.alltoallw(ins, outs), later -> later.alltoallw(ins, outs));
            }
            case REDUCE_SCATTER ->
                style.of(() -> world.reduceScatter(sent, out, op), later -> later.reduceScatter(sent, out, op));
            case REDUCE_SCATTER_BLOCK ->
                style.of(
                        () -> world.reduceScatterBlock(allIn, out, op),
                        later -> later.reduceScatterBlock(allIn, out, op));
            default -> throw new AssertionError(collective);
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
