package mpi;

import io.muster.Blocks;
import io.muster.Nonblocking;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The collectives that reduce. */
final class Reductions {
    private Reductions() {}

    /** The reductions whose result is as long as each input. */
    enum Fold {
        REDUCE,
        ALL_REDUCE,
        SCAN,
        EX_SCAN
    }

    static Request fold(
            Context on,
            Fold fold,
            @Nullable Object send,
            @Nullable Object recv,
            int count,
            Datatype type,
            Op op,
            int root,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            TypeMap map = type.usable();
            Type element = op.elementOf(map);
            boolean inPlace = send == Operands.IN_PLACE;
            boolean receives = fold != Fold.REDUCE || on.isRoot(root);
            boolean unwritten = fold == Fold.EX_SCAN && on.rank == 0;
            Span output;
            if (unwritten && !inPlace) {
                output = Storage.scratch(PendingError.checkCount(count) * map.size)
                        .as(element);
            } else {
                output = receives ? on.operands.output(recv, count, map, element, inPlace) : Span.EMPTY;
            }
            Span input = inPlace && receives
                    ? output
                    : Operands.input(inPlace ? recv : send, count, map, element, receives ? recv : null);
            io.muster.Op combining = op.engineOp(type, count);
            if (!waits) {
                return on.started(start(on.engine.async(), fold, input, output, combining, root));
            }
            switch (fold) {
                case REDUCE -> on.engine.reduce(input, output, combining, root);
                case ALL_REDUCE -> on.engine.allreduce(input, output, combining);
                case SCAN -> on.engine.scan(input, output, combining);
                case EX_SCAN -> on.engine.exscan(input, output, combining);
            }
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** Without counts, each rank gets {@code count} items. The input is copied if it is the output too. */
    static Request scatter(
            Context on,
            @Nullable Object send,
            @Nullable Object recv,
            int @Nullable [] counts,
            int count,
            Datatype type,
            Op op,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            TypeMap map = type.usable();
            Type element = op.elementOf(map);
            if (counts != null) {
                on.operands.checkOnePerRank(counts.length, on.size);
            }
            long[] items = new long[on.size];
            Arrays.setAll(items, rank -> PendingError.checkCount(counts == null ? count : counts[rank]));
            Span input = Operands.input(send, Arrays.stream(items).sum(), map, element, recv);
            Span output = on.operands.output(recv, items[on.rank], map, element, false);
            Blocks blocks = Blocks.of(
                    input,
                    Arrays.stream(items)
                            .map(each -> each * map.size / element.bytes())
                            .toArray());
            io.muster.Op combining = op.engineOp(type, 1);
            if (!waits) {
                Nonblocking async = on.engine.async();
                return on.started(
                        counts == null
                                ? async.reduceScatterBlock(input, output, combining)
                                : async.reduceScatter(blocks, output, combining));
            }
            if (counts == null) {
                on.engine.reduceScatterBlock(input, output, combining);
            } else {
                on.engine.reduceScatter(blocks, output, combining);
            }
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static void local(Context on, @Nullable Object in, @Nullable Object inOut, int count, Datatype type, Op op)
            throws MPIException {
        try {
            TypeMap map = type.usable();
            Type element = op.elementOf(map);
            Span input = Operands.input(in, count, map, element, inOut);
            Span accumulator = on.operands.output(inOut, count, map, element, true);
            if (op.isPredefined()) {
                on.engine.reduceLocal(input, accumulator, op.engineOp(type, count));
            } else {
                op.userKernel(type).combine(input, accumulator, accumulator);
            }
            on.ended();
        } catch (RuntimeException e) {
            on.operands.takeCompletion();
            throw Environment.raise(e);
        }
    }

    private static io.muster.Request start(
            Nonblocking async, Fold fold, Span input, Span output, io.muster.Op op, int root) {
        return switch (fold) {
            case REDUCE -> async.reduce(input, output, op, root);
            case ALL_REDUCE -> async.allreduce(input, output, op);
            case SCAN -> async.scan(input, output, op);
            case EX_SCAN -> async.exscan(input, output, op);
        };
    }
}
