package mpi;

import io.muster.mpi.internal.Adjacency;

/** A rank's edges in a distributed graph. */
public final class DistGraphNeighbors {
    private final Adjacency edges;

    DistGraphNeighbors(Adjacency edges) {
        this.edges = edges;
    }

    /** The number of edges to it. */
    public int getInDegree() {
        return edges.sources().length;
    }

    /** The number of edges from it. */
    public int getOutDegree() {
        return edges.destinations().length;
    }

    /** Whether weights were given. */
    public boolean isWeighted() {
        return edges.weighted();
    }

    /** Where an incoming edge starts. */
    public int getSource(int i) {
        return edges.sources()[i];
    }

    /** The weight of an incoming edge. */
    public int getSourceWeight(int i) {
        return edges.sourceWeights()[i];
    }

    /** Where an outgoing edge ends. */
    public int getDestination(int i) {
        return edges.destinations()[i];
    }

    /** The weight of an outgoing edge. */
    public int getDestinationWeight(int i) {
        return edges.destinationWeights()[i];
    }
}
