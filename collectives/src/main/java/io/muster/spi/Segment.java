package io.muster.spi;

/**
 * The current segment of a pipeline. Before a send or receive starts on the next segment, it waits for its own transfer
 * of the previous one.
 */
public interface Segment extends Slice {
    /** The bytes of another slice at this segment's offset and length. */
    Slice in(Slice other);
}
