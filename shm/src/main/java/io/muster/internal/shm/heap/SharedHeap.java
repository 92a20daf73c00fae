package io.muster.internal.shm.heap;

import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.RankRecord;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.agrona.BitUtil;

/** This rank's part of the shared heap. It is sparse: pages are reserved on allocation and given back on release. */
public final class SharedHeap {
    private static final long ALIGNMENT = Memory.LINE_PAIR;

    /** A free range of the region's file. Holes sort by length, so that the best fit takes one look-up. */
    private record Hole(long offset, long length) implements Comparable<Hole> {
        long end() {
            return offset + length;
        }

        @Override
        public int compareTo(Hole other) {
            return length != other.length ? Long.compare(length, other.length) : Long.compare(offset, other.offset);
        }
    }

    private final Region region;
    private final RankRecord record;
    private final long page = SharedFile.pageBytes();

    /** No two holes touch. */
    private final NavigableMap<Long, Hole> holesByOffset = new TreeMap<>();

    private final NavigableSet<Hole> holesByLength = new TreeSet<>();

    private long allocatedBytes;
    private boolean frozen;

    /** The record is told how much shared memory this rank holds. */
    public SharedHeap(Region region, RankRecord record) {
        this.region = region;
        this.record = record;
        addHole(region.ownHeap(), region.ownHeap() + region.heapBytes());
        count(0);
    }

    /**
     * Allocates zeroed memory, and returns its address.
     *
     * @throws OsException if the heap or its file system is full
     */
    public synchronized long allocate(long bytes) {
        if (frozen) {
            throw new OsException("cannot allocate shared memory: the communicator has failed or is closed.");
        }
        long length = padded(Math.min(bytes, region.heapBytes() + 1));
        Hole hole = holesByLength.ceiling(new Hole(0, length));
        if (hole == null) {
            throw new OsException("the shared heap has no room for " + bytes + " bytes: " + allocatedBytes
                    + " of this rank's " + region.heapBytes()
                    + " are in use. Close some spans, or raise the setting shared-heap.");
        }
        region.file().reserve(hole.offset, length);
        removeHole(hole);
        addHole(hole.offset + length, hole.end());
        count(length);
        // Pages that were wholly free are fresh; only the two at the ends may hold old data.
        long address = region.addressOf(hole.offset);
        long edge = Math.min(page, length);
        Memory.zero(null, address, edge);
        Memory.zero(null, address + length - edge, edge);
        return address;
    }

    /** Releases what {@link #allocate} gave for this many bytes. */
    public synchronized void release(long address, long bytes) {
        if (frozen) {
            return;
        }
        long offset = region.referenceTo(null, address);
        long end = offset + padded(bytes);
        count(offset - end);
        Map.Entry<Long, Hole> before = holesByOffset.lowerEntry(offset);
        Hole after = holesByOffset.get(end);
        long holeStart =
                before != null && before.getValue().end() == offset ? removeHole(before.getValue()).offset : offset;
        long holeEnd = after == null ? end : removeHole(after).end();
        addHole(holeStart, holeEnd);
        long from = Math.max(BitUtil.align(holeStart, page), offset & -page);
        long to = Math.min(holeEnd & -page, BitUtil.align(end, page));
        if (from < to && !region.file().release(from, to - from)) {
            Memory.zero(null, region.addressOf(from), to - from);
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

    private void addHole(long offset, long end) {
        if (offset < end) {
            Hole hole = new Hole(offset, end - offset);
            holesByOffset.put(offset, hole);
            holesByLength.add(hole);
        }
    }

    private Hole removeHole(Hole hole) {
        holesByOffset.remove(hole.offset);
        holesByLength.remove(hole);
        return hole;
    }

    private synchronized void count(long change) {
        allocatedBytes += change;
        record.bytesHeld(reservedBytes());
    }

    private static long padded(long bytes) {
        return BitUtil.align(Math.max(1, bytes), ALIGNMENT);
    }
}
