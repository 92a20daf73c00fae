package io.muster;

/**
 * Describes a message that was received or probed.
 *
 * @param source the rank that sent it
 * @param tag the tag that it was sent with
 * @param bytes its size
 */
public record Status(int source, int tag, long bytes) {
    /** The size of the message in elements of a type. */
    public long count(Type type) {
        return type.countOf(bytes);
    }
}
