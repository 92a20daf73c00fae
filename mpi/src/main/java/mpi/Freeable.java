package mpi;

/** A handle that the program gives back. */
public interface Freeable {
    /** Makes this a null handle. Calls that have started with it still run. */
    void free() throws MPIException;
}
