package io.muster.internal.shm;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.agrona.BitUtil;

/** This rank's part of the shared heap. It is sparse: pages are reserved on allocation and given back on release. */
public final class SharedHeap {
    private static final long ALIGNMENT = Memory.LINE_PAIR;

    private final SharedFile file;
    private final Mapping mapping;
    private final long capacity;
    private final LongConsumer onAllocatedBytes;
    private final long page = SharedFile.pageBytes();

    /** Lengths by offset in the file. No two ranges touch. */
    private final NavigableMap<Long, Long> free = new TreeMap<>();

    private long allocatedBytes;
    private boolean closed;

    SharedHeap(SharedFile file, Mapping mapping, long offset, long capacity, LongConsumer onAllocatedBytes) {
        this.file = file;
        this.mapping = mapping;
        this.capacity = capacity;
        this.onAllocatedBytes = onAllocatedBytes;
        free.put(offset, capacity);
        count(0);
    }

    /**
     * Allocates zeroed memory, and returns its address.
     *
     * @throws OsException if the heap or its file system is full
     */
    public synchronized long allocate(long bytes) {
        if (closed) {
            throw new OsException("cannot allocate shared memory: the communicator has failed or is closed.");
        }
        long length = padded(Math.min(bytes, capacity + 1));
        Map.Entry<Long, Long> hole = free.entrySet().stream()
                .filter(range -> range.getValue() >= length)
                .findFirst()
                .orElseThrow(() -> new OsException("the shared heap has no room for " + bytes + " bytes: "
                        + allocatedBytes + " of this rank's " + capacity
                        + " are in use. Close some spans, or raise the setting shared-heap."));
        long offset = hole.getKey();
        long rest = hole.getValue() - length;
        file.reserve(offset, length);
        free.remove(offset);
        if (rest > 0) {
            free.put(offset + length, rest);
        }
        count(length);

        // Pages that were wholly free are fresh; only the two at the ends may hold old data.
        long address = mapping.address() + offset;
        long edge = Math.min(page, length);
        Memory.zero(null, address, edge);
        Memory.zero(null, address + length - edge, edge);
        return address;
    }

    /** Releases what {@link #allocate} gave for this many bytes. */
    public synchronized void release(long address, long bytes) {
        if (closed) {
            return;
        }
        long offset = address - mapping.address();
        long end = offset + padded(bytes);
        count(offset - end);

        Map.Entry<Long, Long> before = free.lowerEntry(offset);
        long holeStart = before != null && before.getKey() + before.getValue() == offset ? before.getKey() : offset;
        Long after = free.remove(end);
        long holeEnd = after == null ? end : end + after;
        free.put(holeStart, holeEnd - holeStart);

        long from = Math.max(BitUtil.align(holeStart, page), offset & -page);
        long to = Math.min(holeEnd & -page, BitUtil.align(end, page));
        if (from < to && !file.release(from, to - from)) {
            Memory.zero(null, mapping.address() + from, to - from);
        }
    }

    public synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    /** For a rank that has failed or closed: releases now keep their pages, which others may still be viewing. */
    public synchronized void keepPages() {
        closed = true;
    }

    private synchronized void count(long change) {
        allocatedBytes += change;
        onAllocatedBytes.accept(allocatedBytes);
    }

    private static long padded(long bytes) {
        return BitUtil.align(Math.max(1, bytes), ALIGNMENT);
    }
}
