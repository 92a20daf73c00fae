package mpi;

/** Errors are always thrown, whichever of these is set. */
public final class Errhandler {
    Errhandler() {}
}
