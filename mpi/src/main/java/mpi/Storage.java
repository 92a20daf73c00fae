package mpi;

import io.muster.Blocks;
import io.muster.Span;
import io.muster.Type;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a program's array or buffer. The last few are remembered, so that repeated calls allocate nothing;
 * but only weakly, so that none is kept from the garbage collector.
 */
final class Storage {
    private static final int REMEMBERED = 8;
    private static final long LONGEST_SCRATCH_ON_HEAP = 1 << 30;

    private static WeakReference<@Nullable Storage[]> recent = new WeakReference<>(null);
    private static int oldest;

    /** All of it, as bytes in native order. */
    final Span bytes;

    private final @Nullable Object buffer;
    private Span front;
    private long[] counts = {};
    private long[] offsets = {};
    private Blocks blocks = Blocks.EMPTY;

    private Storage(@Nullable Object buffer) {
        this.buffer = buffer;
        bytes = bytesOf(buffer);
        front = bytes;
    }

    /** Null has no bytes. */
    static Storage of(@Nullable Object buffer) {
        @Nullable Storage[] known = recent.get();
        if (known != null) {
            for (Storage storage : known) {
                if (storage != null && storage.buffer == buffer) {
                    return storage;
                }
            }
        }
        return remember(buffer, known);
    }

    static Span scratch(long bytes) {
        return bytes <= LONGEST_SCRATCH_ON_HEAP ? Span.of(new byte[(int) bytes]) : Span.allocate(Type.BYTE, bytes);
    }

    /** Whether the two are one buffer, or lie in one array. The bindings copy arrays, so programs may overlap them. */
    static boolean mayOverlap(@Nullable Object one, @Nullable Object other) {
        return home(one) == home(other) && one != null;
    }

    /** The bindings refuse others where a call outlasts its method. */
    static void checkDirect(@Nullable Object buffer) {
        if (buffer instanceof Buffer nio && !nio.isDirect()) {
            throw new IllegalArgumentException(
                    "The buffer must be direct. Make it with MPI.newByteBuffer or the like.");
        }
    }

    static void checkDirect(@Nullable Object send, @Nullable Object recv) {
        checkDirect(send);
        checkDirect(recv);
    }

    /** The first so many bytes. */
    Span front(long length, Type type) {
        if (front.bytes() != length || front.type() != type) {
            checkHolds(0, length);
            front = bytes.slice(0, length).as(type);
        }
        return front;
    }

    /** Blocks of dense items. The result is overwritten by the next use, which is safe once its call has started. */
    Blocks blocks(int ranks, int[] itemCounts, int[] displacements, long itemBytes) {
        if (counts.length != ranks) {
            counts = new long[ranks];
            offsets = new long[ranks];
            blocks = Blocks.of(bytes, counts, offsets);
        }
        for (int rank = 0; rank < ranks; rank++) {
            long count = PendingError.checkCount(itemCounts[rank]);
            counts[rank] = count * itemBytes;
            offsets[rank] = count == 0 ? 0 : displacements[rank] * itemBytes;
        }
        return blocks;
    }

    void checkHolds(long from, long to) {
        if (from < 0 || to > bytes.bytes()) {
            throw new PendingError(
                    MPI.ERR_BUFFER,
                    "the call needs bytes " + from + " to " + to + " of a buffer that has " + bytes.bytes()
                            + ". Check the count and the datatype.");
        }
    }

    private static Storage remember(@Nullable Object buffer, @Nullable Storage @Nullable [] known) {
        Storage storage = new Storage(buffer);
        if (buffer == null) {
            // Not shared, or a call without data would seem to be in place on this rank alone.
            return storage;
        }
        @Nullable Storage[] slots = known;
        if (slots == null) {
            slots = new Storage[REMEMBERED];
            recent = new WeakReference<>(slots);
            oldest = 0;
        }
        slots[oldest] = storage;
        oldest = (oldest + 1) % REMEMBERED;
        return storage;
    }

    private static @Nullable Object home(@Nullable Object buffer) {
        return buffer instanceof Buffer nio && nio.hasArray() ? nio.array() : buffer;
    }

    static Span bytesOf(@Nullable Object buffer) {
        Span span = spanOf(buffer).as(Type.BYTE);
        return span.order() == ByteOrder.nativeOrder()
                ? span
                : Span.of(span.asByteBuffer().order(ByteOrder.nativeOrder()));
    }

    private static Span spanOf(@Nullable Object buffer) {
        if (buffer == null) return scratch(0);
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
                MPI.ERR_BUFFER,
                "a " + buffer.getClass().getSimpleName() + " is no buffer. Pass a primitive array or an NIO buffer.");
    }
}
