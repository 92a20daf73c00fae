/** The MPI bindings for Java that existing programs are written against. */
module mpi {
    requires transitive io.muster;
    requires transitive io.muster.mpi.internal;
    requires static org.jspecify;

    exports mpi;
}
