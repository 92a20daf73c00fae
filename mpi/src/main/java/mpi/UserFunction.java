package mpi;

import io.muster.Span;
import io.muster.Type;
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
        Object inOutVec = toArray(inOut, datatype.base);
        call(toArray(in, datatype.base), inOutVec, count, datatype);
        Storage.bytesOf(inOut).copyFrom(Storage.bytesOf(inOutVec));
    }

    private static Object toArray(ByteBuffer buffer, Type base) {
        int length = buffer.capacity() / base.bytes();
        Object array = switch (base) {
            case BOOLEAN -> new boolean[length];
            case BYTE -> new byte[length];
            case CHAR -> new char[length];
            case SHORT -> new short[length];
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
        };
        Span bytes = Storage.bytesOf(array);
        bytes.copyFrom(Storage.bytesOf(buffer).slice(0, bytes.bytes()));
        return array;
    }
}
