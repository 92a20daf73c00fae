package io.muster.internal.p2p;

import io.muster.internal.shm.Layout;

/**
 * How much one rank may send to another eagerly. It bounds the receiver's unexpected queue, and how many collective
 * calls a sender can be ahead. Past it, messages take the rendezvous.
 */
record Credits(long bytes) {
    private static final long BYTES_PER_RECEIVER = 64 << 20;
    private static final long SMALLEST = 2L * Link.EAGER_BYTES;
    private static final long LARGEST = 1 << 20;
    private static final int BYTES_PER_MESSAGE = 64;

    /** Well inside the ring of recent calls, so that a mismatch can still be looked up there. */
    private static final int COLLECTIVE_MESSAGES = Layout.CALLS / 4;

    static Credits among(int ranks) {
        return new Credits(Math.max(SMALLEST, Math.min(LARGEST, BYTES_PER_RECEIVER / ranks)));
    }

    long costOf(int tag, long size) {
        return Math.max(size + BYTES_PER_MESSAGE, tag == Message.COLLECTIVE ? bytes / COLLECTIVE_MESSAGES : 0);
    }

    /** Credit goes back once this much is owed. */
    long returnThreshold() {
        return bytes / 4;
    }
}
