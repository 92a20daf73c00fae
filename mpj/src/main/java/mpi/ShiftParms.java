package mpi;

/** The two peers of a shift along a grid. */
public final class ShiftParms {
    /** The rank to receive from. */
    public int rank_source;

    /** The rank to send to. */
    public int rank_dest;

    ShiftParms(int source, int dest) {
        this.rank_source = source;
        this.rank_dest = dest;
    }
}
