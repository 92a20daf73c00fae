package io.muster;

import io.muster.internal.grid.Cartesian;

/** Ranks on a Cartesian grid, in row-major order: the last coordinate varies fastest. */
public final class Grid implements AutoCloseable {
    private final Communicator communicator;
    private final Cartesian shape;

    Grid(Communicator communicator, Cartesian shape) {
        this.communicator = communicator;
        this.shape = shape;
    }

    /** The grid's own communicator, whose ranks are numbered as in the one that made it. */
    public Communicator communicator() {
        return communicator;
    }

    /** The length of each dimension. */
    public int[] dimensions() {
        return shape.lengths();
    }

    /** This rank's place. */
    public int[] coordinates() {
        return coordinates(communicator.rank());
    }

    /** A rank's place. */
    public int[] coordinates(int rank) {
        return shape.coordinatesOf(rank);
    }

    /** The rank at a place, which wraps around where the grid is periodic, and else may be past an edge. */
    public int rankAt(int... coordinates) {
        return shape.rankAt(coordinates);
    }

    /** The rank so many steps along a dimension, or {@link Communicator#NO_RANK} past an open edge. */
    public int neighbor(int dimension, int steps) {
        return shape.neighbor(communicator.rank(), dimension, steps);
    }

    /**
     * The smaller grid through this rank that has only the kept dimensions, such as its row for {@code false, true}.
     * All of its ranks must make the call. It never waits.
     */
    public Grid subgrid(boolean... kept) {
        Cartesian smaller = shape.keeping(kept);
        return new Grid(communicator.subset(shape.ranksBeside(communicator.rank(), kept)), smaller);
    }

    /** Closes its communicator. */
    @Override
    public void close() {
        communicator.close();
    }
}
