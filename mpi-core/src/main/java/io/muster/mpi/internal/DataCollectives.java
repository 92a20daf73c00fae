package io.muster.mpi.internal;

import io.muster.Blocks;
import io.muster.Nonblocking;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that do not reduce. They move bytes, so that all datatypes with equal contents match. A blocking one
 * first finds out the {@link SentSizes}. A non-blocking one goes by what this rank sends, or else by its receive
 * counts.
 */
public final class DataCollectives {
    private static final int NO_BLOCK = -1;

    /** In place of a size. Only the root can tell, and all must throw if it does. */
    private static final long OUT_OF_BOUNDS = -1;

    private DataCollectives() {}

    /** Who sends blocks to whom. */
    public enum Pattern {
        GATHER,
        SCATTER,
        ALL_GATHER,
        ALL_TO_ALL
    }

    public static <R, X extends Exception> R barrier(CommContext<R, X> on, boolean waits) throws X {
        try {
            if (!waits) return on.started(on.engine.async().barrier());
            on.engine.barrier();
            return on.ended();
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    public static <R, X extends Exception> R bcast(
            CommContext<R, X> on, @Nullable Object buffer, int count, TypeHandle type, int root, boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(buffer, null);
        try {
            TypeMap map = type.usable();
            long room = PendingError.checkCount(count) * map.size;
            long sent = room;
            if (on.isRoot(root) && waits) {
                on.sizes.bcast(bytesAtRoot(buffer, count, map), root);
            } else if (waits) {
                sent = on.sizes.bcast(0, root);
            }
            if (sent == OUT_OF_BOUNDS) {
                throw new PendingError(PendingError.ERR_BUFFER, "the root's buffer is too small for its count.");
            }
            Span data =
                    on.rank == root ? input(buffer, count, map, null) : on.operands.outputOf(buffer, count, map, sent);
            if (!waits) return on.started(on.engine.async().bcast(data, root));
            on.engine.bcast(data, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    /** The collectives whose blocks all have one size. The counts are per block. */
    public static <R, X extends Exception> R even(
            CommContext<R, X> on,
            Pattern pattern,
            @Nullable Object send,
            int sendCount,
            TypeHandle sendType,
            @Nullable Object recv,
            int recvCount,
            TypeHandle recvType,
            int root,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            if (pattern == Pattern.SCATTER) {
                Span input =
                        on.isRoot(root) ? input(send, (long) sendCount * on.size, sendType.usable(), recv) : Span.EMPTY;
                return scatter(on, input, recv, recvCount, recvType, root, waits);
            }
            if (pattern == Pattern.GATHER && !on.isRoot(root)) {
                return gatherFrom(on, input(send, sendCount, sendType.usable(), null), true, root, waits);
            }
            TypeMap map = recvType.usable();
            on.operands.wanted.setEven(recvCount, map);
            long blocks = pattern == Pattern.ALL_TO_ALL ? on.size : 1;
            Span input =
                    send == CallOperands.IN_PLACE ? null : input(send, blocks * sendCount, sendType.usable(), recv);
            long own = input == null ? recvCount * map.size : input.bytes() / blocks;
            long[] sent = !waits
                    ? on.sizes.allLike(own)
                    : pattern == Pattern.GATHER ? on.sizes.gather(own, root) : on.sizes.allgather(own);
            // The other ranks of a gather cannot know whether all sizes are equal.
            if ((waits && pattern == Pattern.GATHER) || !SentSizes.areEqual(sent)) {
                return uneven(on, pattern, input, recv, map, sent, root, true);
            }
            Span output = on.operands.evenOutput(recv, map, sent, input == null ? on.rank : NO_BLOCK);
            return run(on, pattern, input == null ? ownBlock(on, output) : input, output, root, waits);
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    /** For {@link Pattern#GATHER} and {@link Pattern#ALL_GATHER}. */
    public static <R, X extends Exception> R gatherv(
            CommContext<R, X> on,
            Pattern pattern,
            @Nullable Object send,
            int sendCount,
            TypeHandle sendType,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            TypeHandle recvType,
            int root,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            Span input = send == CallOperands.IN_PLACE ? null : input(send, sendCount, sendType.usable(), recv);
            if (pattern == Pattern.GATHER && !on.isRoot(root)) {
                if (input == null) throw onlyTheRoot(on);
                return gatherFrom(on, input, false, root, waits);
            }
            TypeMap map = recvType.usable();
            on.operands.checkOnePerRank(recvCounts.length, recvDispls.length);
            on.operands.wanted.set(recvCounts, recvDispls, map);
            long[] sent = on.operands.wanted.room;
            if (waits) {
                long own = input == null ? sent[on.rank] : input.bytes();
                sent = pattern == Pattern.GATHER ? on.sizes.gather(own, root) : on.sizes.allgather(own);
            }
            return uneven(on, pattern, input, recv, map, sent, root, waits);
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    public static <R, X extends Exception> R scatterv(
            CommContext<R, X> on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            TypeHandle sendType,
            @Nullable Object recv,
            int recvCount,
            TypeHandle recvType,
            int root,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            boolean inPlace = recv == CallOperands.IN_PLACE;
            if (inPlace && !on.isRoot(root)) throw onlyTheRoot(on);
            Blocks input = on.isRoot(root)
                    ? on.operands.inputs(send, sendCounts, sendDispls, sendType.usable(), recv)
                    : Blocks.EMPTY;
            TypeMap map = recvType.usable();
            long room = PendingError.checkCount(recvCount) * map.size;
            long sent = waits ? on.sizes.scatter(input, root) : on.rank == root ? input.count(root) : room;
            Span output = inPlace ? input.block(root) : on.operands.outputOf(recv, recvCount, map, sent);
            if (!waits) return on.started(on.engine.async().scatterv(input, output, root));
            on.engine.scatterv(input, output, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    public static <R, X extends Exception> R allToAllv(
            CommContext<R, X> on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            TypeHandle sendType,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            TypeHandle recvType,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            Blocks input = on.operands.inputs(send, sendCounts, sendDispls, sendType.usable(), recv);
            TypeMap map = recvType.usable();
            on.operands.checkOnePerRank(recvCounts.length, recvDispls.length);
            on.operands.wanted.set(recvCounts, recvDispls, map);
            long[] sent = waits ? on.sizes.alltoall(input) : on.operands.wanted.room;
            Blocks output = on.operands.outputs(recv, map, sent, NO_BLOCK);
            if (!waits) return on.started(on.engine.async().alltoallv(input, output));
            on.engine.alltoallv(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    public static <R, X extends Exception> R allToAllw(
            CommContext<R, X> on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            TypeHandle[] sendTypes,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            TypeHandle[] recvTypes,
            boolean waits)
            throws X {
        if (!waits) on.checkOutlastsCall(send, recv);
        try {
            boolean apart = !ProgramBuffer.mayOverlap(send, recv);
            Span[] input = Arrays.stream(on.operands.mixed(send, sendCounts, sendDispls, sendTypes))
                    .map(items -> items.map().dense && apart ? items.checked().inPlace() : items.packed())
                    .toArray(Span[]::new);
            Items[] wanted = on.operands.mixed(recv, recvCounts, recvDispls, recvTypes);
            long[] room = Arrays.stream(wanted).mapToLong(Items::bytes).toArray();
            long[] sent = waits
                    ? on.sizes.alltoall(Blocks.of(
                            Span.EMPTY,
                            Arrays.stream(input).mapToLong(Span::bytes).toArray()))
                    : room;
            boolean direct = Arrays.equals(sent, room)
                    && Arrays.stream(wanted)
                            .allMatch(items -> items.map().dense
                                    && items.origin() >= 0
                                    && items.origin() + items.bytes()
                                            <= items.storage().bytes.bytes())
                    && ReceiveBlocks.areApart(
                            Arrays.stream(wanted).mapToLong(Items::origin).toArray(), room);
            Span[] output = new Span[on.size];
            Arrays.setAll(
                    output,
                    rank -> direct
                            ? wanted[rank].inPlace()
                            : on.operands.staged(wanted[rank], ProgramBuffer.scratch(sent[rank])));
            if (!waits) return on.started(on.engine.async().alltoallw(input, output));
            on.engine.alltoallw(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.abandon(e);
        }
    }

    private static <R> R scatter(
            CommContext<R, ?> on,
            Span input,
            @Nullable Object recv,
            int count,
            TypeHandle type,
            int root,
            boolean waits) {
        TypeMap map = type.usable();
        long room = PendingError.checkCount(count) * map.size;
        long own = on.rank == root ? input.bytes() / on.size : room;
        long sent = waits ? on.sizes.bcast(own, root) : own;
        Span output =
                recv == CallOperands.IN_PLACE ? ownBlock(on, input) : on.operands.outputOf(recv, count, map, sent);
        return run(on, Pattern.SCATTER, input, output, root, waits);
    }

    /** The part of a rank other than the root. */
    private static <R> R gatherFrom(CommContext<R, ?> on, Span input, boolean even, int root, boolean waits) {
        if (!waits) {
            Nonblocking async = on.engine.async();
            return on.started(even ? async.gather(input, Span.EMPTY, root) : async.gatherv(input, Blocks.EMPTY, root));
        }
        on.sizes.gather(input.bytes(), root);
        on.engine.gatherv(input, Blocks.EMPTY, root);
        return on.ended();
    }

    /** Receives blocks of these sizes. The input is null in place. */
    private static <R> R uneven(
            CommContext<R, ?> on,
            Pattern pattern,
            @Nullable Span given,
            @Nullable Object recv,
            TypeMap map,
            long[] sent,
            int root,
            boolean waits) {
        Blocks output = on.operands.outputs(recv, map, sent, given == null ? on.rank : NO_BLOCK);
        Span input = given == null ? output.block(on.rank) : given;
        if (!waits) {
            Nonblocking async = on.engine.async();
            return on.started(
                    pattern == Pattern.GATHER ? async.gatherv(input, output, root) : async.allgatherv(input, output));
        }
        switch (pattern) {
            case GATHER -> on.engine.gatherv(input, output, root);
            case ALL_GATHER -> on.engine.allgatherv(input, output);
            default -> on.engine.alltoallv(on.operands.evenBlocks(input), output);
        }
        return on.ended();
    }

    private static <R> R run(CommContext<R, ?> on, Pattern pattern, Span input, Span output, int root, boolean waits) {
        if (!waits) {
            Nonblocking async = on.engine.async();
            return on.started(
                    switch (pattern) {
                        case GATHER -> async.gather(input, output, root);
                        case SCATTER -> async.scatter(input, output, root);
                        case ALL_GATHER -> async.allgather(input, output);
                        case ALL_TO_ALL -> async.alltoall(input, output);
                    });
        }
        switch (pattern) {
            case GATHER -> on.engine.gather(input, output, root);
            case SCATTER -> on.engine.scatter(input, output, root);
            case ALL_GATHER -> on.engine.allgather(input, output);
            case ALL_TO_ALL -> on.engine.alltoall(input, output);
        }
        return on.ended();
    }

    private static Span input(@Nullable Object buffer, long count, TypeMap map, @Nullable Object written) {
        return CallOperands.input(buffer, count, map, Type.BYTE, written);
    }

    private static long bytesAtRoot(@Nullable Object buffer, int count, TypeMap map) {
        try {
            return map.dense
                    ? input(buffer, count, map, null).bytes()
                    : Items.of(buffer, count, map).checked().bytes();
        } catch (PendingError e) {
            return OUT_OF_BOUNDS;
        }
    }

    private static Span ownBlock(CommContext<?, ?> on, Span all) {
        long length = all.bytes() / on.size;
        return all.slice(on.rank * length, length);
    }

    private static PendingError onlyTheRoot(CommContext<?, ?> on) {
        return new PendingError(
                PendingError.ERR_ARG, "only the root works in place. Rank " + on.rank + " must give a single count.");
    }
}
