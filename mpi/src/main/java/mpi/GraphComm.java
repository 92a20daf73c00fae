package mpi;

import io.muster.mpi.internal.Graph;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks are the nodes of a graph, which all of them know unless it is distributed. */
public final class GraphComm extends Intracomm {
    GraphComm(@Nullable Context context) {
        super(context);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return (GraphComm) super.dup();
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return (GraphComm) super.dupWithInfo(info);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return (GraphComm) super.iDup();
    }

    /** The whole graph. */
    public GraphParms getDims() throws MPIException {
        return new GraphParms(graph());
    }

    /** A rank's neighbours. */
    public int[] getNeighbors(int rank) throws MPIException {
        Graph graph = graph();
        return context().guarded(() -> graph.neighboursOf(rank));
    }

    /** This rank's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        Context on = context();
        return new DistGraphNeighbors(
                on.require(on.graph == null ? on.neighbourhood : null, "distributed graph").edges);
    }

    /** The rank that this one would have in another graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        Context on = context();
        return on.guarded(
                () -> on.firstRanks(new Graph(index, edges).index().length) == null ? MPI.UNDEFINED : on.rank);
    }

    private Graph graph() throws MPIException {
        return context().require(context().graph, "graph that all ranks know");
    }
}
