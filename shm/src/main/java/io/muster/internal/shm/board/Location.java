package io.muster.internal.shm.board;

import io.muster.internal.shm.Layout;

/** Where a published block lies, packed into one word of a directory entry. */
final class Location {
    /** In the cell, at {@link #offset} from its start. */
    static final int INLINE = 0;

    /** In the writer's slots, at {@link #offset} in the stream of this call. */
    static final int SLOTS = 1;

    /** In the shared heap, at {@link #offset} in the region. */
    static final int HEAP = 2;

    private static final int KIND_MASK = 3;
    private static final int OFFSET_SHIFT = 16;

    /** A stream starts on a cache line, so its place in the slots fits between kind and offset. */
    private static final int START_SHIFT = 4;

    private Location() {}

    static long inline(long offset) {
        return offset << OFFSET_SHIFT | INLINE;
    }

    static long inSlots(long streamStart, long offset) {
        return offset << OFFSET_SHIFT | (streamStart & (Layout.SLOTS_BYTES - 1)) >>> START_SHIFT | SLOTS;
    }

    static long inHeap(long offset) {
        return offset << OFFSET_SHIFT | HEAP;
    }

    /** Where a block lies that starts so many bytes after this one. */
    static long after(long location, long bytes) {
        return location + (bytes << OFFSET_SHIFT);
    }

    static int kind(long location) {
        return (int) location & KIND_MASK;
    }

    static long offset(long location) {
        return location >>> OFFSET_SHIFT;
    }

    /** The block's position in the slots, which counts round. */
    static long position(long location) {
        return ((location & ((1 << OFFSET_SHIFT) - 1) & ~KIND_MASK) << START_SHIFT) + offset(location);
    }
}
