package io.muster.internal.shm.heap;

import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.RankRecord;
import org.agrona.BitUtil;

/** This rank's part of the shared heap. It is sparse: pages are reserved before use and given back on release. */
public final class SharedHeap {
    private static final long ALIGNMENT = Memory.LINE_PAIR;

    private final Region region;
    private final RankRecord record;
    private final long page = SharedFile.pageBytes();

    /** Offsets in the region's file. */
    private final FreeRanges free;

    private long claimedBytes;
    private long allocatedBytes;
    private boolean frozen;

    /** The record is told how much shared memory this rank holds. */
    public SharedHeap(Region region, RankRecord record) {
        this.region = region;
        this.record = record;
        free = new FreeRanges(region.ownHeap(), region.heapBytes());
        count(0);
    }

    /**
     * Allocates zeroed memory, and returns its address.
     *
     * @throws OsException if the heap or its file system is full
     */
    public synchronized long allocate(long bytes) {
        long address = claim(bytes);
        long length = padded(bytes);
        try {
            reserve(address, length);
        } catch (OsException full) {
            release(address, bytes, 0);
            throw full;
        }
        // Pages that were wholly free are fresh; only the two at the ends may hold old data.
        long edge = Math.min(page, length);
        Memory.zero(null, address, edge);
        Memory.zero(null, address + length - edge, edge);
        return address;
    }

    /**
     * Takes addresses only. A part may be touched once it is {@linkplain #reserve reserved}, and is not zeroed.
     *
     * @throws OsException if the heap is full
     */
    public synchronized long claim(long bytes) {
        checkNotFrozen();
        long length = padded(Math.min(bytes, region.heapBytes() + 1));
        long offset = free.take(length);
        if (offset == FreeRanges.NONE) {
            throw new OsException("the shared heap has no room for " + bytes + " bytes: " + claimedBytes
                    + " of this rank's " + region.heapBytes()
                    + " are in use. Close some spans, or raise the setting shared-heap.");
        }
        claimedBytes += length;
        region.useHeapUpTo(offset + length);
        return region.addressOf(offset);
    }

    /**
     * Gets the pages for part of a claim.
     *
     * @throws OsException if the file system is full
     */
    public synchronized void reserve(long address, long bytes) {
        checkNotFrozen();
        region.file().reserve(region.referenceTo(null, address), bytes);
        count(bytes);
    }

    /** Releases what {@link #allocate} gave for this many bytes. */
    public void release(long address, long bytes) {
        release(address, bytes, padded(bytes));
    }

    /** Releases a claim, of which {@code reserved} bytes were reserved. */
    public synchronized void release(long address, long bytes, long reserved) {
        if (frozen) {
            return;
        }
        long offset = region.referenceTo(null, address);
        long length = padded(bytes);
        claimedBytes -= length;
        count(-reserved);
        FreeRanges.Hole hole = free.give(offset, length);
        long from = Math.max(BitUtil.align(hole.offset(), page), offset & -page);
        long to = Math.min(hole.end() & -page, BitUtil.align(offset + length, page));
        if (from < to && !region.file().release(from, to - from)) {
            long reservedEnd = reserved == 0 ? from : Math.min(to, BitUtil.align(offset + reserved, page));
            Memory.zero(null, region.addressOf(from), reservedEnd - from);
        }
    }

    public synchronized long allocatedBytes() {
        return allocatedBytes;
    }

    /** All the shared memory that this rank has reserved, in the heap and outside it. */
    public long reservedBytes() {
        return Layout.reservedBytesPerRank(region.members()) + allocatedBytes();
    }

    /**
     * For a rank that has failed or is about to close its region: releases now keep their pages, which others may
     * still be reading.
     */
    public synchronized void freeze() {
        frozen = true;
    }

    private void checkNotFrozen() {
        if (frozen) {
            throw new OsException("cannot allocate shared memory: the communicator has failed or is closed.");
        }
    }

    private synchronized void count(long change) {
        allocatedBytes += change;
        record.bytesHeld(reservedBytes());
    }

    private static long padded(long bytes) {
        return BitUtil.align(Math.max(1, bytes), ALIGNMENT);
    }
}
