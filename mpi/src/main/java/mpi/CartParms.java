package mpi;

/** A grid, and a rank's place on it. */
public final class CartParms {
    private final int[] dims;
    private final boolean[] periods;
    private final int[] coords;

    CartParms(int[] dims, boolean[] periods, int[] coords) {
        this.dims = dims;
        this.periods = periods;
        this.coords = coords;
    }

    /** The number of dimensions. */
    public int getDimCount() {
        return dims.length;
    }

    /** A dimension's length. */
    public int getDim(int i) {
        return dims[i];
    }

    /** Whether a dimension wraps around. */
    public boolean getPeriod(int i) {
        return periods[i];
    }

    /** The rank's place in a dimension. */
    public int getCoord(int i) {
        return coords[i];
    }
}
