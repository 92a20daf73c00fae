package mpi;

import io.muster.mpi.internal.Graph;

/** A graph, as it was given. */
public final class GraphParms {
    private final Graph graph;

    GraphParms(Graph graph) {
        this.graph = graph;
    }

    /** The number of nodes. */
    public int getIndexCount() {
        return graph.index().length;
    }

    /** Where a node's neighbours end among the edges. */
    public int getIndex(int i) {
        return graph.index()[i];
    }

    /** The number of edges. */
    public int getEdgeCount() {
        return graph.edges().length;
    }

    /** The node that an edge leads to. */
    public int getEdge(int i) {
        return graph.edges()[i];
    }
}
