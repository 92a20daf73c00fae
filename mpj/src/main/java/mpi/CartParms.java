package mpi;

/** A grid, and a rank's place on it. */
public final class CartParms {
    /** The length of each dimension. */
    public int[] dims;

    /** Whether each wraps around. */
    public boolean[] periods;

    /** The rank's place. */
    public int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }
}
