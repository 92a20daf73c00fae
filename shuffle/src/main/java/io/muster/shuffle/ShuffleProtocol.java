package io.muster.shuffle;

/**
 * What ranks of a shuffle say to one another, by tag.
 *
 * <p>A chunk is a header, and then either records, each behind its length, or part of one long record. A chunk stays
 * its writer's until the reader returns it; each reader returns them in order.
 */
final class ShuffleProtocol {
    /** The payload is a chunk, for a rank on another node. */
    static final int COPY = 0;

    static final int RETURN = 1;

    /** The sender will send no more chunks. */
    static final int END = 2;

    /** With a chunk's index added: that chunk of the sender's pool may be read where it lies. */
    static final int LEND = 3;

    /** Keeps the messages in flight well under the limit on requests. */
    static final int MOST_CHUNKS = 1 << 14;

    /** The offset of the bytes used, header included. */
    static final int USED = 0;

    /** The offset of the long record's whole length; 0 in a chunk of records. */
    static final int LONG_RECORD = 8;

    static final int HEADER_BYTES = 16;

    private ShuffleProtocol() {}
}
