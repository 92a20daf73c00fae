package io.muster.internal.progress;

import java.util.BitSet;

/** Work that the progress engine takes on at every poll, until none is left. */
public interface Pollable {
    /** Does what can be done without waiting; true if nothing is left. */
    boolean advance();

    /** Adds the ranks of the joined communicator that it is stalled on. */
    void addAwaited(BitSet ranks);
}
