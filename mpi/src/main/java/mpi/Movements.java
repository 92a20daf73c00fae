package mpi;

import io.muster.Blocks;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The collectives that do not reduce. They move bytes, so that all datatypes with equal contents match. */
final class Movements {
    private Movements() {}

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
        try {
            Span data = on.isRoot(root) ? input(buffer, count, type, null) : output(on, buffer, count, type, false);
            if (!waits) return on.started(on.engine.async().bcast(data, root));
            on.engine.bcast(data, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request gather(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            int root,
            boolean waits)
            throws MPIException {
        try {
            boolean inPlace = send == Operands.IN_PLACE;
            Span output =
                    on.isRoot(root) ? output(on, recv, (long) recvCount * on.size, recvType, inPlace) : Span.EMPTY;
            Span input = inPlace ? ownBlock(on, output) : input(send, sendCount, sendType, recv);
            if (!waits) return on.started(on.engine.async().gather(input, output, root));
            on.engine.gather(input, output, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request gatherv(
            Context on,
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
        try {
            boolean inPlace = send == Operands.IN_PLACE;
            Blocks output = on.isRoot(root)
                    ? on.operands.outputs(recv, recvCounts, recvDispls, recvType.usable(), inPlace)
                    : Blocks.EMPTY;
            Span input = inPlace ? ownBlock(on, output, root) : input(send, sendCount, sendType, recv);
            if (!waits) return on.started(on.engine.async().gatherv(input, output, root));
            on.engine.gatherv(input, output, root);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request scatter(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            int root,
            boolean waits)
            throws MPIException {
        try {
            Span input = on.isRoot(root) ? input(send, (long) sendCount * on.size, sendType, recv) : Span.EMPTY;
            Span output =
                    recv == Operands.IN_PLACE ? ownBlock(on, input) : output(on, recv, recvCount, recvType, false);
            if (!waits) return on.started(on.engine.async().scatter(input, output, root));
            on.engine.scatter(input, output, root);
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

    static Request allGather(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            boolean waits)
            throws MPIException {
        try {
            boolean inPlace = send == Operands.IN_PLACE;
            Span output = output(on, recv, (long) recvCount * on.size, recvType, inPlace);
            Span input = inPlace ? ownBlock(on, output) : input(send, sendCount, sendType, recv);
            if (!waits) return on.started(on.engine.async().allgather(input, output));
            on.engine.allgather(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request allGatherv(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            boolean waits)
            throws MPIException {
        try {
            boolean inPlace = send == Operands.IN_PLACE;
            Blocks output = on.operands.outputs(recv, recvCounts, recvDispls, recvType.usable(), inPlace);
            Span input = inPlace ? output.block(on.rank) : input(send, sendCount, sendType, recv);
            if (!waits) return on.started(on.engine.async().allgatherv(input, output));
            on.engine.allgatherv(input, output);
            return on.ended();
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request allToAll(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            boolean waits)
            throws MPIException {
        try {
            Span input = input(send, (long) sendCount * on.size, sendType, recv);
            Span output = output(on, recv, (long) recvCount * on.size, recvType, false);
            if (!waits) return on.started(on.engine.async().alltoall(input, output));
            on.engine.alltoall(input, output);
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
            throw new Fault(
                    MPI.ERR_ARG, "only the root works in place. Rank " + on.rank + " must give a single count.");
        }
        return all.block(root);
    }
}
