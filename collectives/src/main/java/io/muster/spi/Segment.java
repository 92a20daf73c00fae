package io.muster.spi;

/** The current segment of a pipeline. A step that repeats first waits for its own transfer of the round before. */
public interface Segment extends Slice {
    /** The same range of another slice's bytes. */
    Slice in(Slice other);
}
