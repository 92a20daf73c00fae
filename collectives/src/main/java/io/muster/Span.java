package io.muster;

import io.muster.internal.os.Memory;
import io.muster.internal.progress.Storage;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive elements of one {@link Type}, in an array, a buffer, private off-heap memory or shared memory. A span
 * stands for MPI's buffer, count and datatype. Indices and counts are in elements, and are checked.
 *
 * <p>An accessor throws {@link IndexOutOfBoundsException} outside the span, {@link IllegalStateException} once the span
 * is closed, and {@link UnsupportedOperationException} for the wrong type or a write to a read-only span.
 *
 * <p>Accessors honour the byte order of the buffer that a span came from. Transfers move bytes as they are, so sender
 * and receiver must use the same order; reductions need the native one.
 */
public final class Span implements AutoCloseable {
    /** For an operand that this rank does not use. It takes the type of the call's other operand, or else BYTE. */
    public static final Span EMPTY = new Span(Type.BYTE, null, 0, 0, new Storage(null), false, false, false);

    final Type type;
    final @Nullable Object base;
    final long address;
    final long bytes;
    final Storage storage;

    /** The type, or null if read-only, so that one comparison checks a write. */
    final @Nullable Type writableType;

    /** Whether the byte order is not the native one. */
    final boolean swapped;

    private final long count;
    private final int intCount;
    private final boolean closesStorage;

    Span(
            Type type,
            @Nullable Object base,
            long address,
            long bytes,
            Storage storage,
            boolean readOnly,
            boolean swapped,
            boolean closesStorage) {
        this.type = type;
        this.base = base;
        this.address = address;
        this.bytes = bytes;
        this.count = type.countOf(bytes);
        this.intCount = (int) Math.min(count, Integer.MAX_VALUE);
        this.storage = storage;
        this.writableType = readOnly ? null : type;
        this.swapped = swapped;
        this.closesStorage = closesStorage;
    }

    /** The whole array, not a copy. */
    public static Span of(boolean[] array) {
        return Spans.ofArray(array, Type.BOOLEAN, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(byte[] array) {
        return Spans.ofArray(array, Type.BYTE, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(char[] array) {
        return Spans.ofArray(array, Type.CHAR, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(short[] array) {
        return Spans.ofArray(array, Type.SHORT, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(int[] array) {
        return Spans.ofArray(array, Type.INT, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(long[] array) {
        return Spans.ofArray(array, Type.LONG, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(float[] array) {
        return Spans.ofArray(array, Type.FLOAT, array.length);
    }

    /** The whole array, not a copy. */
    public static Span of(double[] array) {
        return Spans.ofArray(array, Type.DOUBLE, array.length);
    }

    /** A buffer's bytes from position to limit, in its byte order. Position and limit are never moved. */
    public static Span of(ByteBuffer buffer, Type type) {
        return Spans.ofBuffer(buffer, type);
    }

    /** Any NIO buffer from position to limit, with the buffer's own element type. */
    public static Span of(Buffer buffer) {
        return Spans.ofBuffer(buffer, null);
    }

    /** The memory that an Agrona buffer wraps now, in native byte order. */
    public static Span of(DirectBuffer buffer, Type type) {
        return Spans.ofAgrona(buffer, type);
    }

    /** Zeroed private memory off the heap. Close the span to give it back. */
    public static Span allocate(Type type, long count) {
        return Spans.offHeap(type, type.bytesOf(count), false);
    }

    /** The type of the elements. */
    public Type type() {
        return type;
    }

    /** The number of elements. */
    public long count() {
        return count;
    }

    /** The size in bytes. */
    public long bytes() {
        return bytes;
    }

    /** The byte order of the elements: the native one, unless the span came from a buffer with another. */
    public ByteOrder order() {
        boolean bigEndian = (ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN) != swapped;
        return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    /** Whether writes are refused. */
    public boolean isReadOnly() {
        return writableType == null;
    }

    /** Whether the span may still be used. */
    public boolean isOpen() {
        return storage.isOpen();
    }

    /** Part of the same memory, which is open for as long as this span is. */
    public Span slice(long from, long count) {
        requireOpen();
        Objects.checkFromIndexSize(from, count, this.count);
        return derive(type, from << type.shift, count << type.shift);
    }

    /** The same bytes as elements of another type, open for as long as this span is. */
    public Span as(Type type) {
        requireOpen();
        return derive(type, 0, bytes);
    }

    /** Copies all of a span of the same type to the front of this one. They may overlap, or differ in byte order. */
    public void copyFrom(Span source) {
        source.requireOpen();
        if (!storage.isOpen() || isReadOnly()) {
            throw refusal(null, type, 0);
        }
        if (source.type != type && !source.isUntyped()) {
            throw new IllegalArgumentException(
                    "cannot copy " + source + " to " + this + ". Use as(Type) to copy the bytes.");
        }
        Objects.checkFromIndexSize(0, source.count, count);
        source.beginAccess();
        try {
            beginAccess();
            Memory.move(source.base, source.address, base, address, source.bytes);
            if (swapped != source.swapped) {
                Spans.reverseElements(this, source.bytes);
            }
            storage.endAccess();
        } finally {
            source.storage.endAccess();
        }
    }

    /**
     * The same memory as a buffer in this span's byte order. Do not use the buffer once the span is closed.
     *
     * @throws UnsupportedOperationException if the span is over 2 GiB, or lies in an array other than a {@code byte[]}
     */
    public ByteBuffer asByteBuffer() {
        requireOpen();
        return Spans.toBuffer(this);
    }

    /** Reads an element of a BOOLEAN span. */
    public boolean getBoolean(long index) {
        return read8(Type.BOOLEAN, index) != 0;
    }

    /** Writes an element of a BOOLEAN span. */
    public void setBoolean(long index, boolean value) {
        write8(Type.BOOLEAN, index, (byte) (value ? 1 : 0));
    }

    /** Reads an element of a BYTE span. */
    public byte getByte(long index) {
        return base instanceof byte[] array
                ? Memory.getByte(array, offsetOf(type, Type.BYTE, index, Byte.BYTES))
                : read8(Type.BYTE, index);
    }

    /** Writes an element of a BYTE span. */
    public void setByte(long index, byte value) {
        if (base instanceof byte[] array) {
            Memory.putByte(array, offsetOf(writableType, Type.BYTE, index, Byte.BYTES), value);
        } else {
            write8(Type.BYTE, index, value);
        }
    }

    /** Reads an element of a CHAR span. */
    public char getChar(long index) {
        return base instanceof char[] array
                ? Memory.getChar(array, offsetOf(type, Type.CHAR, index, Character.BYTES))
                : (char) read16(Type.CHAR, index);
    }

    /** Writes an element of a CHAR span. */
    public void setChar(long index, char value) {
        if (base instanceof char[] array) {
            Memory.putChar(array, offsetOf(writableType, Type.CHAR, index, Character.BYTES), value);
        } else {
            write16(Type.CHAR, index, (short) value);
        }
    }

    /** Reads an element of a SHORT span. */
    public short getShort(long index) {
        return base instanceof short[] array
                ? Memory.getShort(array, offsetOf(type, Type.SHORT, index, Short.BYTES))
                : read16(Type.SHORT, index);
    }

    /** Writes an element of a SHORT span. */
    public void setShort(long index, short value) {
        if (base instanceof short[] array) {
            Memory.putShort(array, offsetOf(writableType, Type.SHORT, index, Short.BYTES), value);
        } else {
            write16(Type.SHORT, index, value);
        }
    }

    /** Reads an element of an INT span. */
    public int getInt(long index) {
        return base instanceof int[] array
                ? Memory.getInt(array, offsetOf(type, Type.INT, index, Integer.BYTES))
                : read32(Type.INT, index);
    }

    /** Writes an element of an INT span. */
    public void setInt(long index, int value) {
        if (base instanceof int[] array) {
            Memory.putInt(array, offsetOf(writableType, Type.INT, index, Integer.BYTES), value);
        } else {
            write32(Type.INT, index, value);
        }
    }

    /** Reads an element of a LONG span. */
    public long getLong(long index) {
        return base instanceof long[] array
                ? Memory.getLong(array, offsetOf(type, Type.LONG, index, Long.BYTES))
                : read64(Type.LONG, index);
    }

    /** Writes an element of a LONG span. */
    public void setLong(long index, long value) {
        if (base instanceof long[] array) {
            Memory.putLong(array, offsetOf(writableType, Type.LONG, index, Long.BYTES), value);
        } else {
            write64(Type.LONG, index, value);
        }
    }

    /**
     * Atomically adds to an element of a LONG span, and returns its previous value. Each atomic accessor has the memory
     * ordering of the matching {@link java.lang.invoke.VarHandle} method, among both threads and ranks.
     *
     * @throws UnsupportedOperationException if the element is not aligned, or not in the native byte order
     */
    public long getAndAddLong(long index, long delta) {
        long before = Memory.getAndAddLong(base, beginAtomic(writableType, Type.LONG, index), delta);
        storage.endAccess();
        return before;
    }

    /** Atomically writes an element of a LONG span if it holds the expected value, and tells whether it did. */
    public boolean compareAndSetLong(long index, long expected, long value) {
        boolean written = Memory.compareAndSetLong(base, beginAtomic(writableType, Type.LONG, index), expected, value);
        storage.endAccess();
        return written;
    }

    /** Reads an element of a LONG span with acquire ordering. It pairs with {@link #setReleaseLong}. */
    public long getAcquireLong(long index) {
        long value = Memory.getLongAcquire(base, beginAtomic(type, Type.LONG, index));
        storage.endAccess();
        return value;
    }

    /** Writes an element of a LONG span with release ordering. */
    public void setReleaseLong(long index, long value) {
        Memory.putLongRelease(base, beginAtomic(writableType, Type.LONG, index), value);
        storage.endAccess();
    }

    /**
     * As {@link #getAndAddLong}, for an INT span.
     */
    public int getAndAddInt(long index, int delta) {
        int before = Memory.getAndAddInt(base, beginAtomic(writableType, Type.INT, index), delta);
        storage.endAccess();
        return before;
    }

    /** Atomically writes an element of an INT span if it holds the expected value, and tells whether it did. */
    public boolean compareAndSetInt(long index, int expected, int value) {
        boolean written = Memory.compareAndSetInt(base, beginAtomic(writableType, Type.INT, index), expected, value);
        storage.endAccess();
        return written;
    }

    /** Reads an element of an INT span with acquire ordering. It pairs with {@link #setReleaseInt}. */
    public int getAcquireInt(long index) {
        int value = Memory.getIntAcquire(base, beginAtomic(type, Type.INT, index));
        storage.endAccess();
        return value;
    }

    /** Writes an element of an INT span with release ordering. */
    public void setReleaseInt(long index, int value) {
        Memory.putIntRelease(base, beginAtomic(writableType, Type.INT, index), value);
        storage.endAccess();
    }

    /** Reads an element of a FLOAT span. */
    public float getFloat(long index) {
        return base instanceof float[] array
                ? Memory.getFloat(array, offsetOf(type, Type.FLOAT, index, Float.BYTES))
                : Float.intBitsToFloat(read32(Type.FLOAT, index));
    }

    /** Writes an element of a FLOAT span. */
    public void setFloat(long index, float value) {
        if (base instanceof float[] array) {
            Memory.putFloat(array, offsetOf(writableType, Type.FLOAT, index, Float.BYTES), value);
        } else {
            write32(Type.FLOAT, index, Float.floatToRawIntBits(value));
        }
    }

    /** Reads an element of a DOUBLE span. */
    public double getDouble(long index) {
        return base instanceof double[] array
                ? Memory.getDouble(array, offsetOf(type, Type.DOUBLE, index, Double.BYTES))
                : Double.longBitsToDouble(read64(Type.DOUBLE, index));
    }

    /** Writes an element of a DOUBLE span. */
    public void setDouble(long index, double value) {
        if (base instanceof double[] array) {
            Memory.putDouble(array, offsetOf(writableType, Type.DOUBLE, index, Double.BYTES), value);
        } else {
            write64(Type.DOUBLE, index, Double.doubleToRawLongBits(value));
        }
    }

    /**
     * Closes this span and its slices, and gives allocated memory back as soon as no call or view uses it. Closing
     * again does nothing, nor does closing a slice, a span of a view, or {@link #EMPTY}.
     */
    @Override
    public void close() {
        if (closesStorage) {
            storage.close();
        }
    }

    @Override
    public String toString() {
        return (storage.isOpen() ? "a " : "a closed ") + (isReadOnly() ? "read-only " : "") + "span of " + count + " "
                + type;
    }

    /** Whether this is {@link #EMPTY}, which has no type of its own. */
    boolean isUntyped() {
        return this == EMPTY;
    }

    private Span derive(Type newType, long offset, long newBytes) {
        return new Span(newType, base, address + offset, newBytes, storage, isReadOnly(), swapped, false);
    }

    // Each access has a branch for an array of its own type, and one with a constant null base. Only there does the
    // compiler know that no field is touched, which lets it lift the checks out of a loop.

    /** For an array of the wanted type, which is never byte-swapped and belongs to no arena. */
    private long offsetOf(@Nullable Type allowed, Type wanted, long index, int elementBytes) {
        check(allowed, wanted, index);
        storage.endAccess();
        return address + index * elementBytes;
    }

    private byte read8(Type wanted, long index) {
        check(type, wanted, index);
        long at = address + index;
        byte bits = base == null ? Memory.getByte(null, at) : Memory.getByte(base, at);
        storage.endAccess();
        return bits;
    }

    private void write8(Type wanted, long index, byte bits) {
        check(writableType, wanted, index);
        long at = address + index;
        if (base == null) {
            Memory.putByte(null, at, bits);
        } else {
            Memory.putByte(base, at, bits);
        }
        storage.endAccess();
    }

    private short read16(Type wanted, long index) {
        check(type, wanted, index);
        long at = address + (index << 1);
        short bits = base == null ? Memory.getShort(null, at) : Memory.getShort(base, at);
        storage.endAccess();
        return swapped ? Short.reverseBytes(bits) : bits;
    }

    private void write16(Type wanted, long index, short value) {
        check(writableType, wanted, index);
        long at = address + (index << 1);
        short bits = swapped ? Short.reverseBytes(value) : value;
        if (base == null) {
            Memory.putShort(null, at, bits);
        } else {
            Memory.putShort(base, at, bits);
        }
        storage.endAccess();
    }

    private int read32(Type wanted, long index) {
        check(type, wanted, index);
        long at = address + (index << 2);
        int bits = base == null ? Memory.getInt(null, at) : Memory.getInt(base, at);
        storage.endAccess();
        return swapped ? Integer.reverseBytes(bits) : bits;
    }

    private void write32(Type wanted, long index, int value) {
        check(writableType, wanted, index);
        long at = address + (index << 2);
        int bits = swapped ? Integer.reverseBytes(value) : value;
        if (base == null) {
            Memory.putInt(null, at, bits);
        } else {
            Memory.putInt(base, at, bits);
        }
        storage.endAccess();
    }

    private long read64(Type wanted, long index) {
        check(type, wanted, index);
        long at = address + (index << 3);
        long bits = base == null ? Memory.getLong(null, at) : Memory.getLong(base, at);
        storage.endAccess();
        return swapped ? Long.reverseBytes(bits) : bits;
    }

    private void write64(Type wanted, long index, long value) {
        check(writableType, wanted, index);
        long at = address + (index << 3);
        long bits = swapped ? Long.reverseBytes(value) : value;
        if (base == null) {
            Memory.putLong(null, at, bits);
        } else {
            Memory.putLong(base, at, bits);
        }
        storage.endAccess();
    }

    /** Returns the element's address. An atomic access across two words can trap. */
    private long beginAtomic(@Nullable Type allowed, Type wanted, long index) {
        if (type == wanted && (swapped || (address & (wanted.bytes() - 1)) != 0)) {
            throw new UnsupportedOperationException(
                    "cannot access " + this + " atomically: it must be in the native byte"
                            + " order, and begin at a multiple of " + wanted.bytes() + " bytes.");
        }
        check(allowed, wanted, index);
        return address + (index << wanted.shift);
    }

    private void check(@Nullable Type allowed, Type wanted, long index) {
        if (allowed != wanted || !holds(index) || !storage.beginAccess()) {
            throw refusal(allowed, wanted, index);
        }
    }

    /** Java 17 lifts a range check out of a loop only if it compares ints, so that one is tried first. */
    private boolean holds(long index) {
        int small = (int) index;
        return (small == index && small >= 0 && small < (intCount & Integer.MAX_VALUE))
                || (index >= 0 && index < count);
    }

    private void beginAccess() {
        if (!storage.beginAccess()) {
            throw refusal(type, type, 0);
        }
    }

    private void requireOpen() {
        if (!storage.isOpen()) {
            throw refusal(type, type, 0);
        }
    }

    private RuntimeException refusal(@Nullable Type allowed, Type wanted, long index) {
        if (!storage.isOpen()) {
            return new IllegalStateException(
                    "cannot use " + this + ": it, its view, its arena or its communicator was closed.");
        }
        if (wanted != type) {
            return new UnsupportedOperationException(
                    "cannot access " + this + " as " + wanted + ". Use as(Type." + wanted + ") to reinterpret it.");
        }
        return allowed == null
                ? new UnsupportedOperationException("cannot write to " + this + ". Copy it first.")
                : new IndexOutOfBoundsException("index " + index + " is outside " + this + ".");
    }
}
