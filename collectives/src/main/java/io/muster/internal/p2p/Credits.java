package io.muster.internal.p2p;

/**
 * How much one rank may send to another unasked. It bounds the receiver's unexpected, and how many collective calls a
 * sender can be ahead. Past it, messages are offered instead.
 */
record Credits(long bytes) {
    private static final long BYTES_PER_RECEIVER = 64 << 20;
    private static final long SMALLEST = 128 << 10;
    private static final long LARGEST = 1 << 20;
    private static final int BACKLOG_ENTRY_BYTES = 64;

    /** Well inside the ring of recent calls, so that a mismatch can still be looked up there. */
    private static final int COLLECTIVE_MESSAGES = 64;

    static Credits among(int ranks) {
        return new Credits(Math.max(SMALLEST, Math.min(LARGEST, BYTES_PER_RECEIVER / ranks)));
    }

    long costOf(int tag, long size) {
        return Math.max(size + BACKLOG_ENTRY_BYTES, tag == Message.COLLECTIVE ? bytes / COLLECTIVE_MESSAGES : 0);
    }

    /** Credit goes back in lumps of this much. */
    long lump() {
        return bytes / 4;
    }
}
