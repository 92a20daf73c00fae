package io.muster.mpi.internal;

import java.util.Arrays;

/**
 * A graph that all ranks know.
 *
 * @param index for each node, where its neighbours end among the edges
 */
public record Graph(int[] index, int[] edges) {
    public Graph {
        index = index.clone();
        int nodes = index.length;
        for (int node = 0; node < nodes; node++) {
            if (index[node] < (node == 0 ? 0 : index[node - 1]) || index[node] > edges.length) {
                throw new PendingError(
                        PendingError.ERR_ARG,
                        "index[" + node + "] is " + index[node]
                                + ". Give running totals of the nodes' degrees, up to the " + edges.length + " edges.");
            }
        }
        edges = Arrays.copyOf(edges, nodes == 0 ? 0 : index[nodes - 1]);
        Arrays.stream(edges).forEach(edge -> checkNode(edge, nodes));
    }

    public int[] neighboursOf(int node) {
        checkNode(node, index.length);
        return Arrays.copyOfRange(edges, node == 0 ? 0 : index[node - 1], index[node]);
    }

    static void checkNode(int node, int nodes) {
        if (node < 0 || node >= nodes) {
            throw new PendingError(PendingError.ERR_RANK, "there is no node " + node + " in a graph of " + nodes + ".");
        }
    }
}
