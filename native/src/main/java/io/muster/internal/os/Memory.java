package io.muster.internal.os;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/**
 * Every unchecked memory access of Muster, in one class so that {@code java.lang.foreign} can replace it.
 *
 * <p>A location is a base and an address: a primitive array and an offset into its object, or null and an absolute
 * address.
 */
public final class Memory {
    public static final int CACHE_LINE = 64;

    /** Lines with different writers lie this far apart, because processors fetch them in pairs. */
    public static final int LINE_PAIR = 128;

    /** The JVM cannot reach a safepoint during one copy, so long ones are cut. */
    private static final long LONGEST_COPY = 1 << 20;

    private Memory() {}

    public static byte getByte(@Nullable Object base, long address) {
        return UnsafeApi.getByte(base, address);
    }

    public static void putByte(@Nullable Object base, long address, byte value) {
        UnsafeApi.putByte(base, address, value);
    }

    public static short getShort(@Nullable Object base, long address) {
        return UnsafeApi.getShort(base, address);
    }

    public static void putShort(@Nullable Object base, long address, short value) {
        UnsafeApi.putShort(base, address, value);
    }

    public static int getInt(@Nullable Object base, long address) {
        return UnsafeApi.getInt(base, address);
    }

    public static void putInt(@Nullable Object base, long address, int value) {
        UnsafeApi.putInt(base, address, value);
    }

    public static long getLong(@Nullable Object base, long address) {
        return UnsafeApi.getLong(base, address);
    }

    public static void putLong(@Nullable Object base, long address, long value) {
        UnsafeApi.putLong(base, address, value);
    }

    public static char getChar(@Nullable Object base, long address) {
        return UnsafeApi.getChar(base, address);
    }

    public static void putChar(@Nullable Object base, long address, char value) {
        UnsafeApi.putChar(base, address, value);
    }

    public static float getFloat(@Nullable Object base, long address) {
        return UnsafeApi.getFloat(base, address);
    }

    public static void putFloat(@Nullable Object base, long address, float value) {
        UnsafeApi.putFloat(base, address, value);
    }

    public static double getDouble(@Nullable Object base, long address) {
        return UnsafeApi.getDouble(base, address);
    }

    public static void putDouble(@Nullable Object base, long address, double value) {
        UnsafeApi.putDouble(base, address, value);
    }

    public static int getInt(long address) {
        return UnsafeApi.getInt(null, address);
    }

    public static void putInt(long address, int value) {
        UnsafeApi.putInt(null, address, value);
    }

    public static long getLong(long address) {
        return UnsafeApi.getLong(null, address);
    }

    public static void putLong(long address, long value) {
        UnsafeApi.putLong(null, address, value);
    }

    public static long getLongAcquire(long address) {
        return UnsafeApi.getLongAcquire(null, address);
    }

    public static void putLongRelease(long address, long value) {
        UnsafeApi.putLongRelease(null, address, value);
    }

    public static boolean compareAndSetLong(long address, long expected, long value) {
        return UnsafeApi.compareAndSetLong(null, address, expected, value);
    }

    public static int getIntVolatile(long address) {
        return UnsafeApi.getIntVolatile(null, address);
    }

    public static void putIntVolatile(long address, int value) {
        UnsafeApi.putIntVolatile(null, address, value);
    }

    public static boolean compareAndSetInt(long address, int expected, int value) {
        return UnsafeApi.compareAndSetInt(null, address, expected, value);
    }

    public static int getAndAddInt(long address, int delta) {
        return UnsafeApi.getAndAddInt(null, address, delta);
    }

    public static int getAndAddInt(@Nullable Object base, long address, int delta) {
        return UnsafeApi.getAndAddInt(base, address, delta);
    }

    public static boolean compareAndSetInt(@Nullable Object base, long address, int expected, int value) {
        return UnsafeApi.compareAndSetInt(base, address, expected, value);
    }

    public static int getIntAcquire(@Nullable Object base, long address) {
        return UnsafeApi.getIntAcquire(base, address);
    }

    public static void putIntRelease(@Nullable Object base, long address, int value) {
        UnsafeApi.putIntRelease(base, address, value);
    }

    public static long getAndAddLong(@Nullable Object base, long address, long delta) {
        return UnsafeApi.getAndAddLong(base, address, delta);
    }

    public static boolean compareAndSetLong(@Nullable Object base, long address, long expected, long value) {
        return UnsafeApi.compareAndSetLong(base, address, expected, value);
    }

    public static long getLongAcquire(@Nullable Object base, long address) {
        return UnsafeApi.getLongAcquire(base, address);
    }

    public static void putLongRelease(@Nullable Object base, long address, long value) {
        UnsafeApi.putLongRelease(base, address, value);
    }

    /** Copies between ranges that do not overlap, or whose target starts at or before its source. */
    public static void copy(@Nullable Object fromBase, long from, @Nullable Object toBase, long to, long bytes) {
        if (bytes >= Long.BYTES && bytes <= 2 * Long.BYTES) {
            // Two words, which may overlap, beat calling the JVM's copy routine.
            long head = getLong(fromBase, from);
            long tail = getLong(fromBase, from + bytes - Long.BYTES);
            putLong(toBase, to, head);
            putLong(toBase, to + bytes - Long.BYTES, tail);
        } else if (bytes <= LONGEST_COPY) {
            UnsafeApi.copyMemory(fromBase, from, toBase, to, bytes);
        } else {
            for (long at = 0; at < bytes; at += LONGEST_COPY) {
                UnsafeApi.copyMemory(fromBase, from + at, toBase, to + at, Math.min(LONGEST_COPY, bytes - at));
            }
        }
    }

    /** Copies between ranges that may overlap in any way. */
    public static void move(@Nullable Object fromBase, long from, @Nullable Object toBase, long to, long bytes) {
        if (fromBase != toBase || to <= from || to >= from + bytes) {
            copy(fromBase, from, toBase, to, bytes);
            return;
        }
        for (long end = bytes; end > 0; end -= LONGEST_COPY) {
            long at = Math.max(0, end - LONGEST_COPY);
            UnsafeApi.copyMemory(fromBase, from + at, toBase, to + at, end - at);
        }
    }

    public static void zero(@Nullable Object base, long address, long bytes) {
        for (long at = 0; at < bytes; at += LONGEST_COPY) {
            UnsafeApi.setMemory(base, address + at, Math.min(LONGEST_COPY, bytes - at), (byte) 0);
        }
    }

    /** Raw memory that only its one user can reach, and that it must {@link #free}. */
    public static long allocate(long bytes) {
        return UnsafeApi.allocateMemory(bytes);
    }

    public static void free(long address) {
        UnsafeApi.freeMemory(address);
    }

    /** The address of element 0 within an array of this class. */
    public static long arrayStart(Class<?> arrayClass) {
        return UnsafeApi.arrayBaseOffset(arrayClass);
    }

    /** The array behind a heap buffer, read-only ones included; null for a direct buffer. */
    public static @Nullable Object baseOf(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return UnsafeApi.getReference(buffer, BufferFields.ARRAY);
        }
        Object content = UnsafeApi.getReference(buffer, BufferFields.CONTENT.get(buffer.getClass()));
        return content instanceof ByteBuffer viewed ? baseOf(viewed) : content;
    }

    /** The address of a buffer's index 0, relative to {@link #baseOf}. */
    public static long addressOf(Buffer buffer) {
        return UnsafeApi.getLong(buffer, BufferFields.ADDRESS);
    }

    /** A buffer in native byte order over foreign memory. It and its slices keep {@code owner} reachable. */
    public static ByteBuffer wrap(long address, int capacity, Object owner) {
        ByteBuffer buffer = BufferFields.TEMPLATE.duplicate().order(ByteOrder.nativeOrder());
        UnsafeApi.putReference(buffer, BufferFields.ATTACHMENT, owner);
        point(buffer, address, capacity);
        return buffer;
    }

    /** Aims a buffer made by {@link #wrap} at other memory, and clears it. */
    public static void point(ByteBuffer buffer, long address, int capacity) {
        UnsafeApi.putLong(buffer, BufferFields.ADDRESS, address);
        UnsafeApi.putInt(buffer, BufferFields.CAPACITY, capacity);
        buffer.clear();
    }

    /** The memory segment that a buffer is a view of, if any. */
    static @Nullable Object segmentOf(Buffer buffer) {
        return UnsafeApi.getReference(buffer, BufferFields.SEGMENT);
    }

    static void setSegment(Buffer buffer, Object segment) {
        UnsafeApi.putReference(buffer, BufferFields.SEGMENT, segment);
    }

    /** A look-up to which the JDK's own classes are open. */
    static MethodHandles.Lookup trustedLookup() {
        try {
            Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
            return (MethodHandles.Lookup)
                    UnsafeApi.getReference(UnsafeApi.staticFieldBase(field), UnsafeApi.staticFieldOffset(field));
        } catch (NoSuchFieldException e) {
            throw new IllegalStateException("this JDK has no trusted look-up", e);
        }
    }

    /** Apart from {@link Memory}, so that only a program that uses buffers makes these look-ups. */
    private static final class BufferFields {
        static final ByteBuffer TEMPLATE = ByteBuffer.allocateDirect(0);
        static final long ADDRESS = UnsafeApi.objectFieldOffset(Buffer.class, "address");
        static final long CAPACITY = UnsafeApi.objectFieldOffset(Buffer.class, "capacity");
        static final long SEGMENT = UnsafeApi.objectFieldOffset(Buffer.class, "segment");
        static final long ARRAY = UnsafeApi.objectFieldOffset(ByteBuffer.class, "hb");
        static final long ATTACHMENT = UnsafeApi.objectFieldOffset(TEMPLATE.getClass(), "att");

        /** Where a typed buffer keeps its array or, if it is a view of a byte buffer, that buffer. */
        static final ClassValue<Long> CONTENT = new ClassValue<>() {
            @Override
            protected Long computeValue(Class<?> type) {
                return Arrays.stream(type.getDeclaredFields())
                        .filter(field ->
                                field.getName().equals("bb") || field.getName().equals("hb"))
                        .map(UnsafeApi::objectFieldOffset)
                        .findFirst()
                        .orElseGet(() -> get(type.getSuperclass()));
            }
        };
    }
}
