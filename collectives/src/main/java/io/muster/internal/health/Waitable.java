package io.muster.internal.health;

import java.util.BitSet;

/** An operation that a rank may wait for, as far as the diagnosis of that wait needs to know it. */
public interface Waitable {
    RankGroup group();

    /** The number of the collective that it is stalled in or behind, or 0 if it is no collective. */
    long stalledCall();

    /** Adds the ranks of the joined communicator that it is stalled on. */
    void addAwaited(BitSet ranks);

    /** Whether any one of those would do, so that some may have closed. */
    boolean awaitsAnyone();

    /** Whether it has ended. This moves nothing on. */
    boolean isDone();

    /** As in {@code alltoallv #812 on world}. */
    String describe();
}
