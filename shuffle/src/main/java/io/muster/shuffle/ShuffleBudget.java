package io.muster.shuffle;

/**
 * How a rank's memory is divided. All ranks work out the same chunk size.
 *
 * <p>On one node nearly all of it is the pool of chunks that this rank writes. Across nodes half is kept for chunks
 * that have come over TCP and are not yet read, which {@code remoteCredits} bounds.
 *
 * @param localCredits the chunks that one rank of this node may hold, which bounds the messages that return them
 * @param remoteCredits the chunks that may be on their way to one rank of another node
 */
record ShuffleBudget(long bytes, int chunkBytes, int chunks, int localCredits, int remoteCredits) {
    private static final int SMALLEST_CHUNK = 1 << 10;

    /** Larger ones would wait for a round trip before they cross a network. */
    private static final int LARGEST_CHUNK = 64 << 10;

    /** Each destination may hold one open, and the rest keep writers and readers busy. */
    private static final int FEWEST_CHUNKS_PER_RANK = 8;

    private static final long LARGEST = 1L << 32;

    static ShuffleBudget of(long bytes, int ranks, int nodes) {
        long least = (long) SMALLEST_CHUNK * FEWEST_CHUNKS_PER_RANK * ranks;
        if (bytes < least || bytes > LARGEST) {
            throw new IllegalArgumentException("the budget is " + bytes + " bytes, but a shuffle among " + ranks
                    + " ranks takes from " + least + " to " + LARGEST + ".");
        }
        int chunkBytes = (int) Math.min(LARGEST_CHUNK, Long.highestOneBit(bytes / ranks / FEWEST_CHUNKS_PER_RANK));
        // One chunk is the receive buffer, and another covers bookkeeping.
        int spendable = (int) (bytes / chunkBytes) - 2;
        int chunks = Math.min(nodes == 1 ? spendable : spendable / 2, ShuffleProtocol.MOST_CHUNKS);
        return new ShuffleBudget(
                bytes, chunkBytes, chunks, ShuffleProtocol.MOST_CHUNKS / ranks, Math.max(1, chunks / ranks));
    }

    /** The longest record that fits in one chunk. */
    int longestPacked() {
        return chunkBytes - ShuffleProtocol.HEADER_BYTES - Integer.BYTES;
    }
}
