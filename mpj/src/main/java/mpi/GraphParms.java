package mpi;

/** A graph, as it was given. */
public final class GraphParms {
    /** Where each node's neighbours end among the edges. */
    public int[] index;

    /** The node that each edge leads to. */
    public int[] edges;

    GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }
}
