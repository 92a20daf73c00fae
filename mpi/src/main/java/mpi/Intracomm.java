package mpi;

import static io.muster.mpi.internal.ReducingCollectives.Fold.EX_SCAN;
import static io.muster.mpi.internal.ReducingCollectives.Fold.SCAN;

import io.muster.internal.grid.Cartesian;
import io.muster.mpi.internal.Adjacency;
import io.muster.mpi.internal.CallOperands;
import io.muster.mpi.internal.Graph;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.ReducingCollectives;
import java.nio.Buffer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator within one group, which every communicator here is. */
public class Intracomm extends Comm {
    Intracomm(@Nullable Context context) {
        super(context);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(context().info);
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return duplicate(info);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDuplicate();
    }

    /**
     * A collective that makes one communicator of the ranks that give the same colour, ordered by key and then by rank.
     * The colour {@link MPI#UNDEFINED} gives a null communicator.
     */
    public final Intracomm split(int colour, int key) throws MPIException {
        Context on = context();
        return on.guarded(() -> {
            if (colour < 0 && colour != MPI.UNDEFINED) {
                throw new PendingError(MPI.ERR_ARG, "the colour is " + colour + ". Give 0 or more, or MPI.UNDEFINED.");
            }
            int[] ranks = on.ranksOfColour(colour, key);
            return new Intracomm(colour == MPI.UNDEFINED ? null : on.subset(ranks));
        });
    }

    /** A {@link #split} by node, for {@link Comm#TYPE_SHARED}; {@link MPI#UNDEFINED} gives a null communicator. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        Context on = context();
        if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
            throw on.raise(new PendingError(
                    MPI.ERR_ARG, "the type is " + splitType + ". Give Comm.TYPE_SHARED or MPI.UNDEFINED."));
        }
        return split(splitType == TYPE_SHARED ? on.engine.nodeOf(on.rank) : MPI.UNDEFINED, key);
    }

    /** A collective that makes a communicator of a group of these ranks; a null one on the ranks outside it. */
    public final Intracomm create(Group group) throws MPIException {
        return create(group, context()::subset);
    }

    private Intracomm create(Group group, Function<int[], Context> subset) throws MPIException {
        Context on = context();
        if (group.isNull()) {
            throw on.raise(new PendingError(MPI.ERR_GROUP, "the group has been freed."));
        }
        int[] members = group.members();
        return on.guarded(() -> {
            int[] ranks = on.ranksOfGroup(members);
            return new Intracomm(ranks == null ? null : subset.apply(ranks));
        });
    }

    /** As {@link #create}, but only the group's members need to call it. Threads keep their calls apart by the tag. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        if (tag < 0) {
            throw context().raise(new PendingError(MPI.ERR_TAG, "the tag is " + tag + ", but tags are 0 or more."));
        }
        Context on = context();
        return create(group, ranks -> on.taggedSubset(tag, ranks));
    }

    /** A collective that lays the first ranks on a grid, in their order; a null communicator on the rest. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        Context on = context();
        return on.guarded(() -> {
            Cartesian shape = new Cartesian(dims, periods);
            int[] ranks = on.firstRanks(shape.size());
            return new CartComm(ranks == null ? null : on.subset(ranks).with(shape));
        });
    }

    /** The same for a graph, in which {@code index} tells where each node's neighbours end among the edges. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        Context on = context();
        return on.guarded(() -> {
            Graph graph = new Graph(index, edges);
            int[] ranks = on.firstRanks(index.length);
            if (ranks == null) {
                return new GraphComm(null);
            }
            int[] own = graph.neighboursOf(on.rank);
            return new GraphComm(on.subset(ranks).with(Adjacency.of(own, null, own, null, ranks.length), null, graph));
        });
    }

    /** A collective that makes a graph of the edges that the ranks bring: so many for each of the sources. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        Context on = context();
        return withEdges(() -> Adjacency.gather(on.engine, sources, degrees, destinations, weights));
    }

    /** The same without weights. */
    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** A collective that makes a graph in which each rank names its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder)
            throws MPIException {
        int ranks = getSize();
        return withEdges(() -> Adjacency.of(sources, sourceWeights, destinations, destWeights, ranks));
    }

    /** The same without weights. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    private GraphComm withEdges(Supplier<Adjacency> edges) throws MPIException {
        Context on = context();
        return on.guarded(() -> {
            Adjacency own = edges.get();
            return new GraphComm(on.subset(on.allRanks()).with(own, null, null));
        });
    }

    /** Combines the items of the ranks up to and including this one. */
    public void scan(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        ReducingCollectives.fold(context(), SCAN, sendBuf, recvBuf, count, type, op, 0, true);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        return ReducingCollectives.fold(context(), SCAN, sendBuf, recvBuf, count, type, op, 0, false);
    }

    /** A scan in place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        ReducingCollectives.fold(context(), SCAN, CallOperands.IN_PLACE, buf, count, type, op, 0, true);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return ReducingCollectives.fold(context(), SCAN, CallOperands.IN_PLACE, buf, count, type, op, 0, false);
    }

    /** Combines the items of the ranks before this one. Rank 0's buffer is not written. */
    public void exScan(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        ReducingCollectives.fold(context(), EX_SCAN, sendBuf, recvBuf, count, type, op, 0, true);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        return ReducingCollectives.fold(context(), EX_SCAN, sendBuf, recvBuf, count, type, op, 0, false);
    }

    /** An exScan in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        ReducingCollectives.fold(context(), EX_SCAN, CallOperands.IN_PLACE, buf, count, type, op, 0, true);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return ReducingCollectives.fold(context(), EX_SCAN, CallOperands.IN_PLACE, buf, count, type, op, 0, false);
    }
}
