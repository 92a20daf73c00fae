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

    /** This rank's coordinates. */
    public int[] coordinates() {
        return coordinates(communicator.rank());
    }

    /** A rank's coordinates. */
    public int[] coordinates(int rank) {
        return shape.coordinatesOf(rank);
    }

    /**
     * The rank at these coordinates, which wrap around in periodic dimensions. Returns {@link Communicator#NO_RANK} if
     * they are outside the grid in another dimension.
     */
    public int rankAt(int... coordinates) {
        return shape.rankAt(coordinates);
    }

    /**
     * The rank that is {@code steps} away along a dimension, as in {@code MPI_Cart_shift}. Returns {@link
     * Communicator#NO_RANK} past the edge of a dimension that is not periodic.
     */
    public int neighbor(int dimension, int steps) {
        return shape.neighbor(communicator.rank(), dimension, steps);
    }

    /**
     * The grid that contains this rank and has only the kept dimensions, like {@code MPI_Cart_sub}: {@code
     * subgrid(false, true)} is this rank's row. All ranks of the subgrid must call this. It never waits.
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
