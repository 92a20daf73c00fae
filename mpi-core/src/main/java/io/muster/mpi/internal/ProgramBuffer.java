package io.muster.mpi.internal;

import io.muster.Span;
import io.muster.Type;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a program's array or buffer. The last few are remembered, so that repeated calls allocate nothing;
 * but only weakly, so that none is kept from the garbage collector. Threads race for the places, which does no harm.
 */
public final class ProgramBuffer {
    private static final int REMEMBERED = 8;
    private static final long LONGEST_SCRATCH_ON_HEAP = 1 << 30;

    private static volatile WeakReference<@Nullable ProgramBuffer[]> recent = new WeakReference<>(null);

    /** All of it, as bytes in native order. */
    public final Span bytes;

    private final @Nullable Object buffer;
    private @Nullable Span front;

    private ProgramBuffer(@Nullable Object buffer) {
        this.buffer = buffer;
        bytes = bytesOf(buffer);
    }

    /** Null has no bytes. */
    public static ProgramBuffer of(@Nullable Object buffer) {
        @Nullable ProgramBuffer[] known = recent.get();
        if (known != null) {
            for (ProgramBuffer storage : known) {
                if (storage != null && storage.buffer == buffer) {
                    return storage;
                }
            }
        }
        return remember(buffer, known);
    }

    public static Span scratch(long bytes) {
        return bytes <= LONGEST_SCRATCH_ON_HEAP ? Span.of(new byte[(int) bytes]) : Span.allocate(Type.BYTE, bytes);
    }

    /** Whether the two are one buffer, or lie in one array. The bindings copy arrays, so programs may overlap them. */
    public static boolean mayOverlap(@Nullable Object one, @Nullable Object other) {
        return home(one) == home(other) && one != null;
    }

    /** The first so many bytes. Threads may replace each other's, and a span is safe to share without ordering. */
    public Span front(long length, Type type) {
        Span known = front;
        if (known == null || known.bytes() != length || known.type() != type) {
            checkHolds(0, length);
            known = bytes.slice(0, length).as(type);
            front = known;
        }
        return known;
    }

    public void checkHolds(long from, long to) {
        if (from < 0 || to > bytes.bytes()) {
            throw new PendingError(
                    PendingError.ERR_BUFFER,
                    "the call needs bytes " + from + " to " + to + " of a buffer that has " + bytes.bytes()
                            + ". Check the count and the datatype.");
        }
    }

    private static ProgramBuffer remember(@Nullable Object buffer, @Nullable ProgramBuffer @Nullable [] known) {
        ProgramBuffer storage = new ProgramBuffer(buffer);
        if (buffer == null || buffer instanceof ArrayTail) {
            // Not shared, or a call without data would seem to be in place on this rank alone.
            return storage;
        }
        @Nullable ProgramBuffer[] slots = known;
        if (slots == null) {
            slots = new ProgramBuffer[REMEMBERED];
            recent = new WeakReference<>(slots);
        }
        // The newest come first, where a loop finds them soonest.
        System.arraycopy(slots, 0, slots, 1, REMEMBERED - 1);
        slots[0] = storage;
        return storage;
    }

    private static @Nullable Object home(@Nullable Object buffer) {
        if (buffer instanceof ArrayTail tail) return tail.array();
        return buffer instanceof Buffer nio && nio.hasArray() ? nio.array() : buffer;
    }

    public static Span bytesOf(@Nullable Object buffer) {
        Span span = spanOf(buffer).as(Type.BYTE);
        return span.order() == ByteOrder.nativeOrder()
                ? span
                : Span.of(span.asByteBuffer().order(ByteOrder.nativeOrder()));
    }

    private static Span spanOf(@Nullable Object buffer) {
        if (buffer == null) return scratch(0);
        if (buffer instanceof ArrayTail tail) {
            Span whole = spanOf(tail.array());
            return whole.slice(tail.index(), whole.count() - tail.index());
        }
        if (buffer instanceof ByteBuffer nio) {
            return Span.of(nio.duplicate().clear().order(ByteOrder.nativeOrder()));
        }
        if (buffer instanceof Buffer nio) return Span.of(nio.duplicate().clear());
        if (buffer instanceof byte[] array) return Span.of(array);
        if (buffer instanceof char[] array) return Span.of(array);
        if (buffer instanceof short[] array) return Span.of(array);
        if (buffer instanceof int[] array) return Span.of(array);
        if (buffer instanceof long[] array) return Span.of(array);
        if (buffer instanceof float[] array) return Span.of(array);
        if (buffer instanceof double[] array) return Span.of(array);
        if (buffer instanceof boolean[] array) return Span.of(array);
        throw new PendingError(
                PendingError.ERR_BUFFER,
                "a " + buffer.getClass().getSimpleName() + " is no buffer. Pass a primitive array or an NIO buffer.");
    }
}
