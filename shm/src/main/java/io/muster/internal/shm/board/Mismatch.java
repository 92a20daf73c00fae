package io.muster.internal.shm.board;

/** A peer's data does not belong to the call that this rank is in. The engine works out what to tell the user. */
public final class Mismatch extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int peer;
    private final long sentBytes;
    private final long expectedBytes;

    /** The peer is a rank of the joined communicator. Equal sizes mean that the digests differ. */
    public Mismatch(int peer, long sentBytes, long expectedBytes) {
        this.peer = peer;
        this.sentBytes = sentBytes;
        this.expectedBytes = expectedBytes;
    }

    public static Mismatch ofDigests(int peer) {
        return new Mismatch(peer, 0, 0);
    }

    public int peer() {
        return peer;
    }

    public long sentBytes() {
        return sentBytes;
    }

    public long expectedBytes() {
        return expectedBytes;
    }
}
