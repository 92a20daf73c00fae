package mpi;

import io.muster.internal.grid.Cartesian;

/** A communicator whose ranks lie on a grid, in row-major order. */
public final class Cartcomm extends Intracomm {
    private final Cartesian grid;

    Cartcomm(Context context, Cartesian grid) {
        super(context);
        this.grid = grid;
    }

    @Override
    public Object clone() {
        return new Cartcomm(duplicate(), grid);
    }

    @Override
    public int Topo_test() {
        return MPI.CART;
    }

    /** The grid, and this rank's place. */
    public CartParms Get() {
        return new CartParms(grid.lengths(), grid.periodic(), Coords(Rank()));
    }

    /** The rank at a place, which wraps around where the grid is periodic; {@link MPI#PROC_NULL} past an edge. */
    public int Rank(int[] coords) {
        return MPI.rank(MPIException.guarded(() -> grid.rankAt(coords)));
    }

    /** A rank's place. */
    public int[] Coords(int rank) {
        return MPIException.guarded(() -> grid.coordinatesOf(rank));
    }

    /** The ranks so many steps before and after this one; {@link MPI#PROC_NULL} past an open edge. */
    public ShiftParms Shift(int direction, int disp) {
        return MPIException.guarded(() -> new ShiftParms(
                MPI.rank(grid.neighbor(Rank(), direction, -(long) disp)),
                MPI.rank(grid.neighbor(Rank(), direction, disp))));
    }

    /** A collective that makes the grid through this rank that has only the remaining dimensions. */
    public Cartcomm Sub(boolean[] remainDims) {
        return MPIException.guarded(
                () -> new Cartcomm(context().subset(grid.ranksBeside(Rank(), remainDims)), grid.keeping(remainDims)));
    }

    /** The rank that this one would have on another grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) {
        return firstRanks(MPIException.guarded(() -> new Cartesian(dims, periods))
                                .size())
                        == null
                ? MPI.UNDEFINED
                : Rank();
    }

    /** Fills in the lengths that are 0, as nearly equal as can be, so that the grid has so many ranks. */
    public static void Dims_create(int nnodes, int[] dims) {
        System.arraycopy(MPIException.guarded(() -> Cartesian.balanced(nnodes, dims)), 0, dims, 0, dims.length);
    }
}
