package mpi;

import io.muster.mpi.internal.Graph;

/** A communicator whose ranks are the nodes of a graph. */
public final class Graphcomm extends Intracomm {
    private final Graph graph;

    Graphcomm(Context context, Graph graph) {
        super(context);
        this.graph = graph;
    }

    @Override
    public Object clone() {
        return new Graphcomm(duplicate(), graph);
    }

    @Override
    public int Topo_test() {
        return MPI.GRAPH;
    }

    /** The graph. */
    public GraphParms Get() {
        return new GraphParms(graph.index().clone(), graph.edges().clone());
    }

    /** A rank's neighbours. */
    public int[] Neighbours(int rank) {
        return MPIException.guarded(() -> graph.neighboursOf(rank));
    }

    /** The rank that this one would have in another graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) {
        return firstRanks(index.length) == null ? MPI.UNDEFINED : Rank();
    }
}
