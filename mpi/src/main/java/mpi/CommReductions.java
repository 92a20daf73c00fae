package mpi;

import static io.muster.mpi.internal.ReducingCollectives.Fold.ALL_REDUCE;
import static io.muster.mpi.internal.ReducingCollectives.Fold.REDUCE;

import io.muster.mpi.internal.CallOperands;
import io.muster.mpi.internal.ReducingCollectives;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The reductions of a {@link Comm}. */
abstract class CommReductions extends CommExchanges {
    /** Combines the ranks' items, place by place, at the root. */
    public void reduce(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        ReducingCollectives.fold(context(), REDUCE, sendBuf, recvBuf, count, type, op, root, true);
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    public Request iReduce(
            @Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return ReducingCollectives.fold(context(), REDUCE, sendBuf, recvBuf, count, type, op, root, false);
    }

    /** A reduce in place: the result replaces the root's items. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        ReducingCollectives.fold(context(), REDUCE, CallOperands.IN_PLACE, buf, count, type, op, root, true);
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return ReducingCollectives.fold(context(), REDUCE, CallOperands.IN_PLACE, buf, count, type, op, root, false);
    }

    /** Combines the ranks' items, place by place, at every rank. */
    public void allReduce(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        ReducingCollectives.fold(context(), ALL_REDUCE, sendBuf, recvBuf, count, type, op, 0, true);
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        return ReducingCollectives.fold(context(), ALL_REDUCE, sendBuf, recvBuf, count, type, op, 0, false);
    }

    /** An allReduce in place. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        ReducingCollectives.fold(context(), ALL_REDUCE, CallOperands.IN_PLACE, buf, count, type, op, 0, true);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return ReducingCollectives.fold(context(), ALL_REDUCE, CallOperands.IN_PLACE, buf, count, type, op, 0, false);
    }

    /** Combines the ranks' items, and gives each rank its block of the result. */
    public void reduceScatter(
            @Nullable Object sendBuf, @Nullable Object recvBuf, int[] recvCounts, Datatype type, Op op)
            throws MPIException {
        ReducingCollectives.scatter(context(), sendBuf, recvBuf, recvCounts, 0, type, op, true);
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(
            @Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int[] recvCounts, Datatype type, Op op)
            throws MPIException {
        return ReducingCollectives.scatter(context(), sendBuf, recvBuf, recvCounts, 0, type, op, false);
    }

    /** A reduceScatter in place: this rank's block of the result lands at the front. */
    public void reduceScatter(@Nullable Object buf, int[] recvCounts, Datatype type, Op op) throws MPIException {
        ReducingCollectives.scatter(context(), buf, buf, recvCounts, 0, type, op, true);
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] recvCounts, Datatype type, Op op) throws MPIException {
        return ReducingCollectives.scatter(context(), buf, buf, recvCounts, 0, type, op, false);
    }

    /** A reduceScatter with blocks of one size. */
    public void reduceScatterBlock(
            @Nullable Object sendBuf, @Nullable Object recvBuf, int recvCount, Datatype type, Op op)
            throws MPIException {
        ReducingCollectives.scatter(context(), sendBuf, recvBuf, null, recvCount, type, op, true);
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int recvCount, Datatype type, Op op)
            throws MPIException {
        return ReducingCollectives.scatter(context(), sendBuf, recvBuf, null, recvCount, type, op, false);
    }

    /** A reduceScatterBlock in place: this rank's block of the result lands at the front. */
    public void reduceScatterBlock(@Nullable Object buf, int recvCount, Datatype type, Op op) throws MPIException {
        ReducingCollectives.scatter(context(), buf, buf, null, recvCount, type, op, true);
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int recvCount, Datatype type, Op op) throws MPIException {
        return ReducingCollectives.scatter(context(), buf, buf, null, recvCount, type, op, false);
    }
}
