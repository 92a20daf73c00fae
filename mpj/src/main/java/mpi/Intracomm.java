package mpi;

import io.muster.internal.grid.Cartesian;
import io.muster.mpi.internal.DataCollectives;
import io.muster.mpi.internal.Graph;
import io.muster.mpi.internal.ReducingCollectives;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator with collectives, which every communicator here is. Displacements are in items. */
public class Intracomm extends Comm {
    Intracomm(@Nullable Context context) {
        super(context);
    }

    /**
     * A collective that makes one communicator of the ranks that give the same colour, ordered by key and then by rank.
     * The colour {@link MPI#UNDEFINED} gives null.
     */
    public @Nullable Intracomm Split(int colour, int key) {
        int[] ranks = MPIException.guarded(() -> context().ranksOfColour(colour, key));
        return colour == MPI.UNDEFINED ? null : new Intracomm(context().subset(ranks));
    }

    /** Makes a communicator of a group of these ranks. On those outside it, the result's rank is undefined. */
    public Intracomm Create(Group group) {
        int[] ranks = MPIException.<int @Nullable []>guarded(() -> context().ranksOfGroup(group.members));
        return new Intracomm(ranks == null ? null : context().subset(ranks));
    }

    /** As {@link #Create}, under mpiJava's name, and with null on the ranks outside the group. */
    public @Nullable Intracomm Creat(Group group) {
        Intracomm made = Create(group);
        return made.Is_null() ? null : made;
    }

    /** Lays the first ranks on a grid, in their order; null on the rest. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        Cartesian shape = MPIException.guarded(() -> new Cartesian(dims, periods));
        int[] ranks = firstRanks(shape.size());
        return ranks == null ? null : new Cartcomm(context().subset(ranks), shape);
    }

    /** The same for a graph, in which {@code index} tells where each node's neighbours end among the edges. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        Graph graph = MPIException.guarded(() -> new Graph(index, edges));
        int[] ranks = firstRanks(index.length);
        return ranks == null ? null : new Graphcomm(context().subset(ranks), graph);
    }

    /** Returns once every rank has called it. */
    public void Barrier() {
        DataCollectives.barrier(context(), true);
    }

    /** Copies the root's items to every other rank. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        if (type.holdsObjects()) {
            ObjectCollectives.run(context(), objects -> objects.bcast(new ObjectBlock(buf, offset, count, type), root));
        } else {
            DataCollectives.bcast(context(), type.at(buf, offset), count, type, root, true);
        }
    }

    /** Puts the ranks' items one after another at the root, whose count is per rank. */
    public void Gather(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.gather(
                            new ObjectBlock(sendBuf, sendOffset, sendCount, sendType),
                            ObjectBlock.even(recvBuf, recvOffset, recvCount, recvType),
                            root));
        } else {
            DataCollectives.even(
                    context(),
                    DataCollectives.Pattern.GATHER,
                    sendType.at(sendBuf, sendOffset),
                    sendCount,
                    sendType,
                    atRoot(root, recvBuf, recvOffset, recvType),
                    recvCount,
                    recvType,
                    root,
                    true);
        }
    }

    /** Puts each rank's items at its displacement in the root's array. */
    public void Gatherv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType,
            int root) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.gather(
                            new ObjectBlock(sendBuf, sendOffset, sendCount, sendType),
                            ObjectBlock.listed(recvBuf, recvOffset, recvCounts, recvDispls, recvType),
                            root));
        } else {
            DataCollectives.gatherv(
                    context(),
                    DataCollectives.Pattern.GATHER,
                    sendType.at(sendBuf, sendOffset),
                    sendCount,
                    sendType,
                    atRoot(root, recvBuf, recvOffset, recvType),
                    recvCounts,
                    recvDispls,
                    recvType,
                    root,
                    true);
        }
    }

    /** Gives each rank its block of the root's items, whose count is per rank. */
    public void Scatter(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root) {
        if (recvType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.scatter(
                            ObjectBlock.even(sendBuf, sendOffset, sendCount, sendType),
                            new ObjectBlock(recvBuf, recvOffset, recvCount, recvType),
                            root));
        } else {
            DataCollectives.even(
                    context(),
                    DataCollectives.Pattern.SCATTER,
                    atRoot(root, sendBuf, sendOffset, sendType),
                    sendCount,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCount,
                    recvType,
                    root,
                    true);
        }
    }

    /** Gives each rank the items at its displacement in the root's array. */
    public void Scatterv(
            @Nullable Object sendBuf,
            int sendOffset,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int root) {
        if (recvType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.scatter(
                            ObjectBlock.listed(sendBuf, sendOffset, sendCounts, sendDispls, sendType),
                            new ObjectBlock(recvBuf, recvOffset, recvCount, recvType),
                            root));
        } else {
            DataCollectives.scatterv(
                    context(),
                    atRoot(root, sendBuf, sendOffset, sendType),
                    sendCounts,
                    sendDispls,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCount,
                    recvType,
                    root,
                    true);
        }
    }

    /** Puts the ranks' items one after another at every rank. The receive count is per rank. */
    public void Allgather(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.allgather(
                            new ObjectBlock(sendBuf, sendOffset, sendCount, sendType),
                            ObjectBlock.even(recvBuf, recvOffset, recvCount, recvType)));
        } else {
            DataCollectives.even(
                    context(),
                    DataCollectives.Pattern.ALL_GATHER,
                    sendType.at(sendBuf, sendOffset),
                    sendCount,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCount,
                    recvType,
                    0,
                    true);
        }
    }

    /** Puts each rank's items at its displacement in every rank's array. */
    public void Allgatherv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.allgather(
                            new ObjectBlock(sendBuf, sendOffset, sendCount, sendType),
                            ObjectBlock.listed(recvBuf, recvOffset, recvCounts, recvDispls, recvType)));
        } else {
            DataCollectives.gatherv(
                    context(),
                    DataCollectives.Pattern.ALL_GATHER,
                    sendType.at(sendBuf, sendOffset),
                    sendCount,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCounts,
                    recvDispls,
                    recvType,
                    0,
                    true);
        }
    }

    /** Sends block j of rank i to block i of rank j. Counts are per rank. */
    public void Alltoall(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.alltoall(
                            ObjectBlock.even(sendBuf, sendOffset, sendCount, sendType),
                            ObjectBlock.even(recvBuf, recvOffset, recvCount, recvType)));
        } else {
            DataCollectives.even(
                    context(),
                    DataCollectives.Pattern.ALL_TO_ALL,
                    sendType.at(sendBuf, sendOffset),
                    sendCount,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCount,
                    recvType,
                    0,
                    true);
        }
    }

    /** An Alltoall with a count and a displacement for each block. */
    public void Alltoallv(
            @Nullable Object sendBuf,
            int sendOffset,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType) {
        if (sendType.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.alltoall(
                            ObjectBlock.listed(sendBuf, sendOffset, sendCounts, sendDispls, sendType),
                            ObjectBlock.listed(recvBuf, recvOffset, recvCounts, recvDispls, recvType)));
        } else {
            DataCollectives.allToAllv(
                    context(),
                    sendType.at(sendBuf, sendOffset),
                    sendCounts,
                    sendDispls,
                    sendType,
                    recvType.at(recvBuf, recvOffset),
                    recvCounts,
                    recvDispls,
                    recvType,
                    true);
        }
    }

    /** Combines the ranks' items, place by place, at the root. */
    public void Reduce(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        if (type.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.reduce(
                            new ObjectBlock(sendBuf, sendOffset, count, type),
                            new ObjectBlock(recvBuf, recvOffset, count, type),
                            op,
                            root));
        } else {
            ReducingCollectives.fold(
                    context(),
                    ReducingCollectives.Fold.REDUCE,
                    type.at(sendBuf, sendOffset),
                    atRoot(root, recvBuf, recvOffset, type),
                    count,
                    type,
                    op,
                    root,
                    true);
        }
    }

    /** Combines the ranks' items, place by place, at every rank. */
    public void Allreduce(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op) {
        reduceOnAll(ReducingCollectives.Fold.ALL_REDUCE, sendBuf, sendOffset, recvBuf, recvOffset, count, type, op);
    }

    /** Combines the items of the ranks up to and including this one. */
    public void Scan(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op) {
        reduceOnAll(ReducingCollectives.Fold.SCAN, sendBuf, sendOffset, recvBuf, recvOffset, count, type, op);
    }

    private void reduceOnAll(
            ReducingCollectives.Fold fold,
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op) {
        if (type.holdsObjects()) {
            ObjectCollectives.run(
                    context(),
                    objects -> objects.allreduce(
                            new ObjectBlock(sendBuf, sendOffset, count, type),
                            new ObjectBlock(recvBuf, recvOffset, count, type),
                            op,
                            fold == ReducingCollectives.Fold.SCAN ? Rank() + 1 : Size()));
        } else {
            ReducingCollectives.fold(
                    context(),
                    fold,
                    type.at(sendBuf, sendOffset),
                    type.at(recvBuf, recvOffset),
                    count,
                    type,
                    op,
                    0,
                    true);
        }
    }

    /** Combines the ranks' items, and gives each rank its block of the result. */
    public void Reduce_scatter(
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            Datatype type,
            Op op) {
        if (type.holdsObjects()) {
            int[] displs = new int[recvCounts.length];
            Arrays.setAll(displs, rank -> rank == 0 ? 0 : displs[rank - 1] + recvCounts[rank - 1]);
            ObjectCollectives.run(
                    context(),
                    objects -> objects.reduceScatter(
                            ObjectBlock.listed(sendBuf, sendOffset, recvCounts, displs, type),
                            new ObjectBlock(recvBuf, recvOffset, recvCounts[Rank()], type),
                            op));
        } else {
            ReducingCollectives.scatter(
                    context(),
                    type.at(sendBuf, sendOffset),
                    type.at(recvBuf, recvOffset),
                    recvCounts,
                    0,
                    type,
                    op,
                    true);
        }
    }

    final int @Nullable [] firstRanks(int count) {
        return MPIException.<int @Nullable []>guarded(() -> context().firstRanks(count));
    }

    private @Nullable Object atRoot(int root, @Nullable Object buffer, int offset, Datatype type) {
        return context().rank == root ? type.at(buffer, offset) : null;
    }
}
