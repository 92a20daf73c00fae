package mpi;

import static io.muster.mpi.internal.DataCollectives.Pattern.GATHER;
import static io.muster.mpi.internal.DataCollectives.Pattern.SCATTER;

import io.muster.mpi.internal.CallOperands;
import io.muster.mpi.internal.DataCollectives;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The barrier of a {@link Comm}, and its collectives that move data to or from a root. */
abstract class CommRooted extends CommMessages {
    private static final int[] NONE = {};

    /** Returns once every rank has called it. */
    public void barrier() throws MPIException {
        DataCollectives.barrier(context(), true);
    }

    /** Starts {@link #barrier()}. */
    public Request iBarrier() throws MPIException {
        return DataCollectives.barrier(context(), false);
    }

    /** Copies the root's items to every other rank. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        DataCollectives.bcast(context(), buf, count, type, root, true);
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return DataCollectives.bcast(context(), buf, count, type, root, false);
    }

    /** Puts the ranks' items one after another at the root, whose count is per rank. */
    public void gather(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        DataCollectives.even(context(), GATHER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, root, true);
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iGather(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        return DataCollectives.even(
                context(), GATHER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, root, false);
    }

    /** A gather in place: the root's own items lie in their block already, and the other ranks send. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        DataCollectives.even(context(), GATHER, inPlaceAt(root, buf), count, type, buf, count, type, root, true);
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return DataCollectives.even(
                context(), GATHER, inPlaceAt(root, buf), count, type, buf, count, type, root, false);
    }

    /** Puts each rank's items at its displacement in the root's buffer. */
    public void gatherv(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            int root)
            throws MPIException {
        DataCollectives.gatherv(
                context(), GATHER, sendBuf, sendCount, sendType, recvBuf, recvCounts, recvDispls, recvType, root, true);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            int root)
            throws MPIException {
        return DataCollectives.gatherv(
                context(),
                GATHER,
                sendBuf,
                sendCount,
                sendType,
                recvBuf,
                recvCounts,
                recvDispls,
                recvType,
                root,
                false);
    }

    /** A gatherv in place, for the root. */
    public void gatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type, int root) throws MPIException {
        DataCollectives.gatherv(
                context(), GATHER, CallOperands.IN_PLACE, 0, type, buf, counts, displs, type, root, true);
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer buf, int[] counts, int[] displs, Datatype type, int root)
            throws MPIException {
        return DataCollectives.gatherv(
                context(), GATHER, CallOperands.IN_PLACE, 0, type, buf, counts, displs, type, root, false);
    }

    /** A gatherv, for a rank other than the root. */
    public void gatherv(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        DataCollectives.gatherv(context(), GATHER, buf, count, type, null, NONE, NONE, type, root, true);
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    public Request iGatherv(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return DataCollectives.gatherv(context(), GATHER, buf, count, type, null, NONE, NONE, type, root, false);
    }

    /** Gives each rank its block of the root's items, whose count is per rank. */
    public void scatter(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        DataCollectives.even(
                context(), SCATTER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, root, true);
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    public Request iScatter(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        return DataCollectives.even(
                context(), SCATTER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, root, false);
    }

    /** A scatter in place: the root's own items stay in their block, and the other ranks receive. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        DataCollectives.even(context(), SCATTER, buf, count, type, inPlaceAt(root, buf), count, type, root, true);
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return DataCollectives.even(
                context(), SCATTER, buf, count, type, inPlaceAt(root, buf), count, type, root, false);
    }

    /** Gives each rank the items at its displacement in the root's buffer. */
    public void scatterv(
            @Nullable Object sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        DataCollectives.scatterv(
                context(), sendBuf, sendCounts, sendDispls, sendType, recvBuf, recvCount, recvType, root, true);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    public Request iScatterv(
            @Nullable Buffer sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType,
            int root)
            throws MPIException {
        return DataCollectives.scatterv(
                context(), sendBuf, sendCounts, sendDispls, sendType, recvBuf, recvCount, recvType, root, false);
    }

    /** A scatterv in place, for the root. */
    public void scatterv(@Nullable Object buf, int[] counts, int[] displs, Datatype type, int root)
            throws MPIException {
        DataCollectives.scatterv(context(), buf, counts, displs, type, CallOperands.IN_PLACE, 0, type, root, true);
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer buf, int[] counts, int[] displs, Datatype type, int root)
            throws MPIException {
        return DataCollectives.scatterv(
                context(), buf, counts, displs, type, CallOperands.IN_PLACE, 0, type, root, false);
    }

    /** A scatterv, for a rank other than the root. */
    public void scatterv(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        DataCollectives.scatterv(context(), null, NONE, NONE, type, buf, count, type, root, true);
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    public Request iScatterv(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return DataCollectives.scatterv(context(), null, NONE, NONE, type, buf, count, type, root, false);
    }

    private @Nullable Object inPlaceAt(int root, @Nullable Object buffer) throws MPIException {
        return context().rank == root ? CallOperands.IN_PLACE : buffer;
    }
}
