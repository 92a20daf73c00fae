package mpi;

import static io.muster.mpi.internal.Neighbourhood.Layout.even;
import static io.muster.mpi.internal.Neighbourhood.Layout.listed;
import static io.muster.mpi.internal.Neighbourhood.Layout.same;

import io.muster.mpi.internal.Neighbourhood;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The topology of a {@link Comm}, and the collectives among its neighbours. */
abstract class CommNeighbours extends CommReductions {
    /** {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH}, or {@link MPI#UNDEFINED} for none. */
    public int getTopology() throws MPIException {
        Context on = context();
        if (on.neighbourhood == null) {
            return MPI.UNDEFINED;
        }
        return on.grid != null ? MPI.CART : on.graph != null ? MPI.GRAPH : MPI.DIST_GRAPH;
    }

    /** Sends the same items to each neighbour, and receives a block from each. */
    public void neighborAllGather(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        exchange(same(sendBuf, sendCount, sendType), even(recvBuf, recvCount, recvType), true);
    }

    /** Starts {@link #neighborAllGather}. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        return exchange(same(sendBuf, sendCount, sendType), even(recvBuf, recvCount, recvType), false);
    }

    /** A neighborAllGather with a count and a displacement for each block received. */
    public void neighborAllGatherv(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        exchange(same(sendBuf, sendCount, sendType), listed(recvBuf, recvCounts, recvDispls, recvType), true);
    }

    /** Starts {@link #neighborAllGatherv}. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        return exchange(same(sendBuf, sendCount, sendType), listed(recvBuf, recvCounts, recvDispls, recvType), false);
    }

    /** Sends a block to each neighbour, and receives one from each. */
    public void neighborAllToAll(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        exchange(even(sendBuf, sendCount, sendType), even(recvBuf, recvCount, recvType), true);
    }

    /** Starts {@link #neighborAllToAll}. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        return exchange(even(sendBuf, sendCount, sendType), even(recvBuf, recvCount, recvType), false);
    }

    /** A neighborAllToAll with a count and a displacement for each block. */
    public void neighborAllToAllv(
            @Nullable Object sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        exchange(
                listed(sendBuf, sendCounts, sendDispls, sendType),
                listed(recvBuf, recvCounts, recvDispls, recvType),
                true);
    }

    /** Starts {@link #neighborAllToAllv}. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        return exchange(
                listed(sendBuf, sendCounts, sendDispls, sendType),
                listed(recvBuf, recvCounts, recvDispls, recvType),
                false);
    }

    private Request exchange(Neighbourhood.Layout send, Neighbourhood.Layout recv, boolean waits) throws MPIException {
        Context on = context();
        return on.require(on.neighbourhood, "topology").exchange(on, send, recv, waits);
    }
}
