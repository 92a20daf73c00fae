/** What the two MPI dialects share. It is internal to Muster. */
module io.muster.mpi.internal {
    requires transitive io.muster;
    requires static org.jspecify;

    exports io.muster.mpi.internal;
}
