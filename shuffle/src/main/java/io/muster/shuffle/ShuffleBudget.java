package io.muster.shuffle;

import org.agrona.BitUtil;

/**
 * How a rank's memory is divided.
 *
 * <p>The pool holds what this rank writes, until its reader has done with it. A rank with a handler keeps all its
 * memory within the budget, so its pool leaves a little for notices and, across nodes, half for copies that come in.
 * A rank that takes batches cannot bound what it keeps, and its pool is the whole budget.
 */
record ShuffleBudget(long bytes, int ranks, long poolBytes, int largestChunk) {
    /** Of every chunk, and so of reserved batches. */
    static final int ALIGNMENT = 64;

    private static final int SMALLEST_CHUNK = 1 << 10;

    /** Each chunk costs two notices. Larger ones would leave the cache before they are read. */
    private static final int LARGEST_CHUNK = 256 << 10;

    /** Larger ones would wait for a round trip before they cross a network. */
    private static final int LARGEST_COPIED_CHUNK = 64 << 10;

    /** Each writer may hold one open for each rank, and the rest keep writers and readers busy. */
    private static final int CHUNKS_PER_OPEN_ONE = 8;

    private static final int PARTS_PER_NOTICES = 64;
    private static final long SMALLEST_DEFAULT = 16 << 20;
    private static final long LARGEST = 1L << 32;

    static ShuffleBudget of(long bytes, int ranks, int nodes, boolean hasHandler) {
        long least = (long) SMALLEST_CHUNK * CHUNKS_PER_OPEN_ONE * ranks;
        if (bytes < least || bytes > LARGEST) {
            throw new IllegalArgumentException("the budget is " + bytes + " bytes, but a shuffle among " + ranks
                    + " ranks takes from " + least + " to " + LARGEST + ".");
        }
        long pool = !hasHandler ? bytes : nodes > 1 ? bytes / 2 : bytes - bytes / PARTS_PER_NOTICES;
        return new ShuffleBudget(bytes, ranks, aligned(pool), nodes > 1 ? LARGEST_COPIED_CHUNK : LARGEST_CHUNK);
    }

    static long defaultFor(int ranks) {
        return Math.max(SMALLEST_DEFAULT, (long) LARGEST_COPIED_CHUNK * ranks);
    }

    static long aligned(long bytes) {
        return BitUtil.align(Math.max(1, bytes), ALIGNMENT);
    }

    long chunkBytes(int writers) {
        long share = Long.highestOneBit(bytes / ranks / writers / CHUNKS_PER_OPEN_ONE);
        return Math.max(SMALLEST_CHUNK, Math.min(largestChunk, share));
    }

    /** For copies that have been fetched and not yet read. As much again may wait in the message engine. */
    long copyBytes() {
        return bytes / 4;
    }

    /** How much one rank may copy to another before that asks for it. */
    long eagerBytes() {
        return copyBytes() / ranks;
    }
}
