package mpi;

import io.muster.mpi.internal.UserKernel;
import java.nio.ByteBuffer;

/** The function of an {@link Op}. Override one of the two methods. It must not communicate. */
public abstract class UserFunction {
    /** For subclasses. */
    public UserFunction() {}

    /** Sets each item of {@code inOutVec} to {@code in op inOut}. Both are arrays of the datatype's base type. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new UnsupportedOperationException(getClass().getName() + " must override one of the call methods.");
    }

    /** The same on direct buffers in native order. Unless overridden, it copies them to arrays for the other. */
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object inOutVec = UserKernel.toArray(inOut, datatype.base);
        call(UserKernel.toArray(in, datatype.base), inOutVec, count, datatype);
        UserKernel.copyBack(inOutVec, inOut);
    }
}
