package io.muster.internal.shm.board;

/** What a call's messages carry: the digest of the calls so far, with the element type in place of its lowest bits. */
public final class Stamps {
    private static final long TYPE_BITS = 0xf;

    private Stamps() {}

    /** The type is a number from 1 to 15, or 0 from a rank that names none. */
    public static long of(long digest, int type) {
        return (digest & ~TYPE_BITS) | type;
    }

    /** Whether the digests are equal, and the types too if both ranks name one. */
    public static boolean agree(long one, long other) {
        return one == other || one == (other & ~TYPE_BITS) || other == (one & ~TYPE_BITS);
    }
}
