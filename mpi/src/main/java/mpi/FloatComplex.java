package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** Reads and writes an item of {@link MPI#FLOAT_COMPLEX} where it lies. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int real;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.buffer = buffer;
        real = 2 * index;
    }

    /** The first number in a buffer. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** The first number in an array. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    /** The first number in a buffer of bytes. */
    public static FloatComplex get(ByteBuffer bytes) {
        return get(bytes, 0);
    }

    /** The number at an index, which counts complex numbers. */
    public static FloatComplex get(ByteBuffer bytes, int index) {
        return new FloatComplex(bytes.asFloatBuffer(), index);
    }

    /** Reads the real part. */
    public float getReal() {
        return buffer.get(real);
    }

    /** Reads the imaginary part. */
    public float getImag() {
        return buffer.get(real + 1);
    }

    /** Writes the real part. */
    public void putReal(float value) {
        buffer.put(real, value);
    }

    /** Writes the imaginary part. */
    public void putImag(float value) {
        buffer.put(real + 1, value);
    }

    /** A buffer that starts at this number. */
    public FloatBuffer getBuffer() {
        return real == 0 ? buffer : MPI.slice(buffer, real);
    }
}
