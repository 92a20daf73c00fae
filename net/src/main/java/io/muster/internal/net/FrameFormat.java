package io.muster.internal.net;

/**
 * The frames of a data connection, in the byte order of all supported processors, little-endian.
 *
 * <pre>
 * length:4 marker:4 header:32 payload:length
 * </pre>
 *
 * @param wholeBytes payloads up to this size are reported only once they have wholly arrived
 * @param maxBytes the largest payload
 */
public record FrameFormat(int wholeBytes, int maxBytes) {
    public static final int HEADER_WORDS = 4;

    static final int PREFIX_BYTES = (1 + HEADER_WORDS) * Long.BYTES;

    /** From this size, off-heap memory goes to the kernel as it lies; below it, a copy is cheaper than a vector. */
    static final int DIRECT_BYTES = 8 << 10;

    /** Shows up a stream that has lost its place. */
    private static final long MARKER = 0x4D524631L << Integer.SIZE;

    static long firstWord(int length) {
        return MARKER | length;
    }

    /** The payload's length, or -1 if no frame begins with this word. */
    int lengthIn(long firstWord) {
        long length = firstWord ^ MARKER;
        return length >= 0 && length <= maxBytes ? (int) length : -1;
    }
}
