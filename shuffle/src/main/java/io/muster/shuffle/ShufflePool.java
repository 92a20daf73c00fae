package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.OsException;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.heap.FreeRanges;
import io.muster.internal.shm.heap.SharedHeap;

/**
 * The shared memory that one rank writes its chunks in. Best fit keeps them near the front, so they stay warm, and
 * pages are reserved only as far as chunks have reached. It needs the gate.
 */
final class ShufflePool {
    private static final long RESERVATION_STEP = 256 << 10;

    private final SharedHeap heap;
    private final long reference;
    private final MemoryRange memory;

    /** Only a chunk that is longer than this reaches past it, and that one has the pool to itself. */
    private final long capacity;

    private final FreeRanges free;
    private long reserved;
    private boolean closed;

    /** Throws {@link OsException} if the shared heap has no room. */
    ShufflePool(SharedHeap heap, Region region, ShuffleBudget budget) {
        this.heap = heap;
        long bytes = ShuffleBudget.aligned(budget.bytes());
        reference = region.referenceTo(null, heap.claim(bytes));
        memory = MemoryRange.of(region, reference, bytes);
        capacity = budget.poolBytes();
        free = new FreeRanges(0, capacity);
    }

    long reference() {
        return reference;
    }

    long reservedBytes() {
        return reserved;
    }

    long longestFree() {
        return free.longest();
    }

    boolean has(long bytes) {
        return free.longest() >= Math.min(bytes, capacity);
    }

    /**
     * Takes a length that it {@link #has}, and returns its offset.
     *
     * @throws OsException if the file system is full
     */
    long take(long bytes) {
        long offset = free.take(Math.min(bytes, capacity));
        if (offset + bytes > reserved) {
            long end = Math.max(offset + bytes, Math.min(capacity, reserved + RESERVATION_STEP));
            try {
                heap.reserve(memory.addressOf(reserved, end - reserved), end - reserved);
            } catch (OsException full) {
                give(offset, bytes);
                throw full;
            }
            reserved = end;
        }
        return offset;
    }

    MemoryRange slice(long offset, long bytes) {
        return memory.slice(offset, bytes);
    }

    /** Gives back all that was taken, or its end. */
    void give(long offset, long bytes) {
        long length = Math.min(offset + bytes, capacity) - offset;
        if (length > 0) {
            free.give(offset, length);
        }
    }

    void close() {
        if (!closed) {
            closed = true;
            heap.release(memory.addressOf(0, memory.bytes()), memory.bytes(), reserved);
        }
    }
}
