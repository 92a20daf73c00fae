package mpi;

import io.muster.Blocks;
import io.muster.Nonblocking;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The collectives that do not reduce. They move bytes, so that all datatypes with equal contents match. */
final class DataCollectives {
    private DataCollectives() {}

    /** Who sends blocks to whom. */
    enum Pattern {
        GATHER,
        SCATTER,
        ALL_GATHER,
        ALL_TO_ALL
    }

    static Request barrier(Context on, boolean waits) throws MPIException {
        try {
            if (!waits) return on.started(on.engine.async().barrier());
            on.engine.barrier();
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request bcast(Context on, @Nullable Object buffer, int count, Datatype type, int root, boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(buffer);
        try {
            Span data = on.isRoot(root) ? input(buffer, count, type, null) : output(on, buffer, count, type, false);
            if (!waits) return on.started(on.engine.async().bcast(data, root));
            on.engine.bcast(data, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** The collectives whose blocks all have one size. The counts are per block. */
    static Request even(
            Context on,
            Pattern pattern,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            int root,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            Span input;
            Span output;
            if (pattern == Pattern.SCATTER) {
                input = on.isRoot(root) ? input(send, (long) sendCount * on.size, sendType, recv) : Span.EMPTY;
                output = recv == Operands.IN_PLACE ? ownBlock(on, input) : output(on, recv, recvCount, recvType, false);
            } else {
                boolean inPlace = send == Operands.IN_PLACE;
                boolean receives = pattern != Pattern.GATHER || on.isRoot(root);
                long blocksSent = pattern == Pattern.ALL_TO_ALL ? on.size : 1;
                output = receives ? output(on, recv, (long) recvCount * on.size, recvType, inPlace) : Span.EMPTY;
                input = inPlace ? ownBlock(on, output) : input(send, blocksSent * sendCount, sendType, recv);
            }
            if (!waits) return on.started(start(on.engine.async(), pattern, input, output, root));
            switch (pattern) {
                case GATHER -> on.engine.gather(input, output, root);
                case SCATTER -> on.engine.scatter(input, output, root);
                case ALL_GATHER -> on.engine.allgather(input, output);
                case ALL_TO_ALL -> on.engine.alltoall(input, output);
            }
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** For {@link Pattern#GATHER} and {@link Pattern#ALL_GATHER}. */
    static Request gatherv(
            Context on,
            Pattern pattern,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            int root,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            boolean inPlace = send == Operands.IN_PLACE;
            boolean toAll = pattern == Pattern.ALL_GATHER;
            Blocks output = toAll || on.isRoot(root)
                    ? on.operands.outputs(recv, recvCounts, recvDispls, recvType.usable(), inPlace)
                    : Blocks.EMPTY;
            Span input =
                    inPlace ? ownBlock(on, output, toAll ? on.rank : root) : input(send, sendCount, sendType, recv);
            if (!waits) {
                Nonblocking async = on.engine.async();
                return on.started(toAll ? async.allgatherv(input, output) : async.gatherv(input, output, root));
            }
            if (toAll) {
                on.engine.allgatherv(input, output);
            } else {
                on.engine.gatherv(input, output, root);
            }
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request scatterv(
            Context on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            int root,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            Blocks input = on.isRoot(root)
                    ? on.operands.inputs(send, sendCounts, sendDispls, sendType.usable(), recv)
                    : Blocks.EMPTY;
            Span output = recv == Operands.IN_PLACE
                    ? ownBlock(on, input, root)
                    : output(on, recv, recvCount, recvType, false);
            if (!waits) return on.started(on.engine.async().scatterv(input, output, root));
            on.engine.scatterv(input, output, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request allToAllv(
            Context on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            TypeMap sent = sendType.usable();
            TypeMap received = recvType.usable();
            BufferPair pair = waits && sent.dense && received.dense ? on.operands.pairOf(send, recv) : null;
            if (pair != null && pair.fill(sendCounts, sendDispls, sent.size, recvCounts, recvDispls, received.size)) {
                on.engine.alltoallv(pair.input, pair.output);
                return MPI.REQUEST_NULL;
            }
            Blocks input = on.operands.inputs(send, sendCounts, sendDispls, sent, recv);
            Blocks output = on.operands.outputs(recv, recvCounts, recvDispls, received, false);
            if (!waits) return on.started(on.engine.async().alltoallv(input, output));
            on.engine.alltoallv(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request allToAllw(
            Context on,
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDispls,
            Datatype[] sendTypes,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            Datatype[] recvTypes,
            boolean waits)
            throws MPIException {
        if (!waits) Storage.checkDirect(send, recv);
        try {
            Span[] input = Arrays.stream(on.operands.mixed(send, sendCounts, sendDispls, sendTypes))
                    .map(items -> items.map().dense && send != recv ? items.inPlace() : items.packed())
                    .toArray(Span[]::new);
            Span[] output = Arrays.stream(on.operands.mixed(recv, recvCounts, recvDispls, recvTypes))
                    .map(items -> items.map().dense ? items.inPlace() : on.operands.staged(items, false))
                    .toArray(Span[]::new);
            if (!waits) return on.started(on.engine.async().alltoallw(input, output));
            on.engine.alltoallw(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    private static io.muster.Request start(Nonblocking async, Pattern pattern, Span input, Span output, int root) {
        return switch (pattern) {
            case GATHER -> async.gather(input, output, root);
            case SCATTER -> async.scatter(input, output, root);
            case ALL_GATHER -> async.allgather(input, output);
            case ALL_TO_ALL -> async.alltoall(input, output);
        };
    }

    private static Span input(@Nullable Object buffer, long count, Datatype type, @Nullable Object written) {
        return Operands.input(buffer, count, type.usable(), Type.BYTE, written);
    }

    private static Span output(Context on, @Nullable Object buffer, long count, Datatype type, boolean keeps) {
        return on.operands.output(buffer, count, type.usable(), Type.BYTE, keeps);
    }

    private static Span ownBlock(Context on, Span all) {
        long length = all.bytes() / on.size;
        return all.slice(on.rank * length, length);
    }

    private static Span ownBlock(Context on, Blocks all, int root) {
        if (on.rank != root) {
            throw new PendingError(
                    MPI.ERR_ARG, "only the root works in place. Rank " + on.rank + " must give a single count.");
        }
        return all.block(root);
    }
}
