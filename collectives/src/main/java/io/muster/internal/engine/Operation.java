package io.muster.internal.engine;

import java.util.BitSet;

/** Something that a rank has started and can wait for. */
public abstract sealed class Operation permits AnyOf, Call, MessageOperation {
    /** Whether it has ended. This moves nothing on; {@link Session#test} does. */
    public abstract boolean isDone();

    /** The communicator that it belongs to. */
    public abstract Team team();

    /** Adds the ranks of the joined communicator that it is stalled on. */
    abstract void addAwaited(BitSet ranks);

    /** Whether any one of those would do, so that some may have closed. */
    abstract boolean awaitsAnyone();

    /** As in {@code alltoallv #812 on world}. */
    abstract String describe();

    /** Throws if it ended without running. */
    void checkRan() {}

    /** Does the work that the post office and the communicators' queues do not; true once it has ended. */
    boolean poll() {
        return isDone();
    }
}
