package io.muster;

import io.muster.internal.os.ArenaScope;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.os.OsException;
import io.muster.internal.os.RawAccess;
import io.muster.internal.progress.Gate;
import io.muster.internal.progress.Storage;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jspecify.annotations.Nullable;

/** Converts between spans and the other holders of memory. */
final class Spans {
    /** The longest array that every JVM allows. */
    static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private static boolean accessGranted;

    private Spans() {}

    /** Fails with the remedy if the JVM denies raw memory access. */
    static void requireAccess() {
        if (!accessGranted) {
            try {
                RawAccess.require();
            } catch (OsException e) {
                throw Exceptions.translate(e);
            }
            accessGranted = true;
        }
    }

    static Span ofArray(Object array, Type type, int length) {
        return ofArray(array, type, (long) length << type.shift, false);
    }

    private static Span ofArray(Object array, Type type, long bytes, boolean swapped) {
        requireAccess();
        return new Span(
                type, array, Memory.arrayStart(array.getClass()), bytes, new Storage(null), false, swapped, true);
    }

    /** Zeroed memory: on the heap up to a size, and off it above. */
    static Span fresh(Type type, long bytes, boolean swapped, int mostOnHeap) {
        return bytes <= mostOnHeap
                ? ofArray(new byte[(int) bytes], type, bytes, swapped)
                : offHeap(type, bytes, swapped);
    }

    static Span offHeap(Type type, long bytes, boolean swapped) {
        requireAccess();
        try {
            NativeBlock block = new NativeBlock(bytes);
            return new Span(
                    type,
                    null,
                    block.address(),
                    bytes,
                    new Storage(block, storage -> block.discard()),
                    false,
                    swapped,
                    true);
        } catch (OsException e) {
            throw Exceptions.translate(e);
        }
    }

    /** A null type stands for the buffer's own. */
    static Span ofBuffer(Buffer buffer, @Nullable Type type) {
        requireAccess();
        Layout layout = Layout.of(buffer);
        Object base = buffer.isDirect() ? null : Memory.baseOf(buffer);
        if (base == null && !buffer.isDirect()) {
            throw new IllegalArgumentException("a buffer that wraps text has no memory to share. Use toCharArray().");
        }
        // Read once, so that a thread that moves the position cannot push the span outside the buffer.
        long position = buffer.position();
        long remaining = Math.max(0, buffer.limit() - position);
        return new Span(
                type == null ? layout.type : type,
                base,
                Memory.addressOf(buffer) + (position << layout.type.shift),
                remaining << layout.type.shift,
                new Storage(buffer),
                buffer.isReadOnly(),
                layout.order != ByteOrder.nativeOrder(),
                true);
    }

    static Span ofAgrona(DirectBuffer buffer, Type type) {
        ByteBuffer wrapped = buffer.byteBuffer();
        boolean readOnly = !(buffer instanceof MutableDirectBuffer) || (wrapped != null && wrapped.isReadOnly());
        Storage storage = new Storage(wrapped != null ? wrapped : buffer);
        return new Span(
                type, buffer.byteArray(), buffer.addressOffset(), buffer.capacity(), storage, readOnly, false, true);
    }

    static ByteBuffer toBuffer(Span span) {
        if (span.bytes > Integer.MAX_VALUE) {
            throw new UnsupportedOperationException(
                    span + " is too long for a ByteBuffer. Take slices of under 2 GiB.");
        }
        ByteBuffer buffer;
        if (span.bytes == 0) {
            buffer = ByteBuffer.allocate(0);
        } else if (span.base == null) {
            buffer = Memory.wrap(span.address, (int) span.bytes, span.storage);
            ArenaScope scope = span.storage.scope();
            if (scope != null) {
                scope.guard(buffer);
            }
        } else if (span.base instanceof byte[] array) {
            buffer = ByteBuffer.wrap(array)
                    .slice((int) (span.address - Memory.arrayStart(byte[].class)), (int) span.bytes);
        } else {
            throw new UnsupportedOperationException("a ByteBuffer cannot wrap a "
                    + span.base.getClass().getSimpleName() + ". Use the array itself, or copyFrom.");
        }
        return (span.isReadOnly() ? buffer.asReadOnlyBuffer() : buffer).order(span.order());
    }

    /** The same memory as a span that stays open, whatever becomes of this one, until it is closed itself. */
    static Span held(Gate gate, String role, Span span) {
        if (span.isUntyped()) {
            return span;
        }
        Storage original = Checks.usable(gate, role, span, false).storage;
        original.tryHold();
        return new Span(
                span.type,
                span.base,
                span.address,
                span.bytes,
                new Storage(original, alias -> original.drop()),
                span.isReadOnly(),
                span.swapped,
                true);
    }

    /** Changes the byte order of the elements at the front of a span. */
    static void reverseElements(Span span, long bytes) {
        int width = span.type.bytes();
        for (long element = span.address; element < span.address + bytes; element += width) {
            for (long low = element, high = element + width - 1; low < high; low++, high--) {
                byte saved = Memory.getByte(span.base, low);
                Memory.putByte(span.base, low, Memory.getByte(span.base, high));
                Memory.putByte(span.base, high, saved);
            }
        }
    }

    private record Layout(Type type, ByteOrder order) {
        static Layout of(Buffer buffer) {
            if (buffer instanceof ByteBuffer bytes) return new Layout(Type.BYTE, bytes.order());
            if (buffer instanceof CharBuffer chars) return new Layout(Type.CHAR, chars.order());
            if (buffer instanceof ShortBuffer shorts) return new Layout(Type.SHORT, shorts.order());
            if (buffer instanceof IntBuffer ints) return new Layout(Type.INT, ints.order());
            if (buffer instanceof LongBuffer longs) return new Layout(Type.LONG, longs.order());
            if (buffer instanceof FloatBuffer floats) return new Layout(Type.FLOAT, floats.order());
            return new Layout(Type.DOUBLE, ((DoubleBuffer) buffer).order());
        }
    }
}
