package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** Reads and writes an item of {@link MPI#DOUBLE_COMPLEX} where it lies. */
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int real;

    private DoubleComplex(DoubleBuffer buffer, int index) {
        this.buffer = buffer;
        real = 2 * index;
    }

    /** The first number in a buffer. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** The first number in an array. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), index);
    }

    /** The first number in a buffer of bytes. */
    public static DoubleComplex get(ByteBuffer bytes) {
        return get(bytes, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static DoubleComplex get(ByteBuffer bytes, int index) {
        return new DoubleComplex(bytes.asDoubleBuffer(), index);
    }

    /** Reads the real part. */
    public double getReal() {
        return buffer.get(real);
    }

    /** Reads the imaginary part. */
    public double getImag() {
        return buffer.get(real + 1);
    }

    /** Writes the real part. */
    public void putReal(double value) {
        buffer.put(real, value);
    }

    /** Writes the imaginary part. */
    public void putImag(double value) {
        buffer.put(real + 1, value);
    }

    /** A buffer that starts at this number. */
    public DoubleBuffer getBuffer() {
        return real == 0 ? buffer : MPI.slice(buffer, real);
    }
}
