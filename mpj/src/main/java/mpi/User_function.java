package mpi;

/** The function of an {@link Op}. It must not communicate. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /** Sets each of so many items of {@code inOutVec} to {@code in op inOut}. The offsets are array indices. */
    public abstract void Call(
            Object inVec, int inOffset, Object inOutVec, int inOutOffset, int count, Datatype datatype);
}
