package io.muster.mpi.internal;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The collectives that reduce. */
public final class ReducingCollectives {
    private ReducingCollectives() {}

    /** The reductions whose result is as long as each input. */
    public enum Fold {
        REDUCE,
        ALL_REDUCE,
        SCAN,
        EX_SCAN
    }

    public static <R, X extends Exception> R fold(
            CommContext<R, X> on,
            Fold fold,
            @Nullable Object send,
            @Nullable Object recv,
            int count,
            TypeHandle type,
            OpHandle op,
            int root,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            TypeMap map = type.usable();
            Type element = op.elementOf(map);
            boolean inPlace = send == CallOperands.IN_PLACE;
            boolean receives = fold != Fold.REDUCE || on.isRoot(root);
            boolean unwritten = fold == Fold.EX_SCAN && on.rank == 0;
            Span output;
            if (unwritten && !inPlace) {
                output = ProgramBuffer.scratch(PendingError.checkCount(count) * map.size)
                        .as(element);
            } else {
                output = receives ? on.operands.output(recv, count, map, element, inPlace) : Span.EMPTY;
            }
            Span input = inPlace && receives
                    ? output
                    : CallOperands.input(inPlace ? recv : send, count, map, element, receives ? recv : null);
            Op combining = op.engineOp(type, count);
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
            throw on.abandon(e);
        }
    }

    /** Without counts, each rank gets {@code count} items. The input is copied if it is the output too. */
    public static <R, X extends Exception> R scatter(
            CommContext<R, X> on,
            @Nullable Object send,
            @Nullable Object recv,
            int @Nullable [] counts,
            int count,
            TypeHandle type,
            OpHandle op,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            TypeMap map = type.usable();
            Type element = op.elementOf(map);
            if (counts != null) {
                on.operands.checkOnePerRank(counts.length, on.size);
            }
            long[] items = new long[on.size];
            Arrays.setAll(items, rank -> PendingError.checkCount(counts == null ? count : counts[rank]));
            Span input = CallOperands.input(send, Arrays.stream(items).sum(), map, element, recv);
            Span output = on.operands.output(recv, items[on.rank], map, element, false);
            Blocks blocks = Blocks.of(
                    input,
                    Arrays.stream(items)
                            .map(each -> each * map.size / element.bytes())
                            .toArray());
            Op combining = op.engineOp(type, 1);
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
            throw on.abandon(e);
        }
    }

    /** Any thread may call it, so it has operands of its own. */
    public static void local(
            Communicator engine, @Nullable Object in, @Nullable Object inOut, int count, TypeHandle type, OpHandle op) {
        TypeMap map = type.usable();
        Type element = op.elementOf(map);
        CallOperands operands = new CallOperands(1);
        Span input = CallOperands.input(in, count, map, element, inOut);
        Span accumulator = operands.output(inOut, count, map, element, true);
        if (op.isPredefined()) {
            engine.reduceLocal(input, accumulator, op.engineOp(type, count));
        } else {
            op.userKernel(type).combine(input, accumulator, accumulator);
        }
        operands.complete();
    }

    private static Request start(Nonblocking async, Fold fold, Span input, Span output, Op op, int root) {
        return switch (fold) {
            case REDUCE -> async.reduce(input, output, op, root);
            case ALL_REDUCE -> async.allreduce(input, output, op);
            case SCAN -> async.scan(input, output, op);
            case EX_SCAN -> async.exscan(input, output, op);
        };
    }
}
