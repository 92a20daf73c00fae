package mpi;

import io.muster.internal.grid.Cartesian;
import io.muster.mpi.internal.PendingError;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks lie on a grid, in row-major order. */
public final class CartComm extends Intracomm {
    CartComm(@Nullable Context context) {
        super(context);
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return (CartComm) super.dupWithInfo(info);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return (CartComm) super.iDup();
    }

    /** The grid, and this rank's place. */
    public CartParms getTopo() throws MPIException {
        return new CartParms(grid().lengths(), grid().periodic(), getCoords(getRank()));
    }

    /** The rank at a place, which wraps around where the grid is periodic. */
    public int getRank(int[] coords) throws MPIException {
        Cartesian grid = grid();
        int rank = context().guarded(() -> grid.rankAt(coords));
        if (rank == MPI.PROC_NULL) {
            throw context().raise(new PendingError(MPI.ERR_ARG, Arrays.toString(coords) + " is outside the grid."));
        }
        return rank;
    }

    /** A rank's place. */
    public int[] getCoords(int rank) throws MPIException {
        Cartesian grid = grid();
        return context().guarded(() -> grid.coordinatesOf(rank));
    }

    /** The ranks so many steps before and after this one; {@link MPI#PROC_NULL} past an open edge. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        Cartesian grid = grid();
        int rank = getRank();
        return context()
                .guarded(() -> new ShiftParms(
                        grid.neighbor(rank, direction, -(long) disp), grid.neighbor(rank, direction, disp)));
    }

    /** A collective that makes the grid through this rank that has only the remaining dimensions. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        Cartesian grid = grid();
        Context on = context();
        return on.guarded(() ->
                new CartComm(on.subset(grid.ranksBeside(on.rank, remainDims)).with(grid.keeping(remainDims))));
    }

    /** The rank that this one would have on another grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        Context on = context();
        return on.guarded(() -> on.firstRanks(new Cartesian(dims, periods).size()) == null ? MPI.UNDEFINED : on.rank);
    }

    /** Fills in the lengths that are 0, as nearly equal as can be, so that the grid has so many ranks. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        try {
            System.arraycopy(Cartesian.balanced(nnodes, dims), 0, dims, 0, dims.length);
        } catch (IllegalArgumentException e) {
            throw Environment.raise(MPI.ERR_DIMS, String.valueOf(e.getMessage()));
        }
    }

    private Cartesian grid() throws MPIException {
        return context().require(context().grid, "grid");
    }
}
