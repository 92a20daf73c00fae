package io.muster.internal.progress;

import io.muster.internal.health.Waitable;
import java.util.ArrayList;
import java.util.List;

/** Something that a rank has started and can wait for. */
public abstract class Operation implements Waitable {
    private final List<Storage> held = new ArrayList<>();

    /** Whether it has ended. This moves nothing on; {@link ProgressEngine#test} does. */
    public abstract boolean isDone();

    /** Keeps an operand's memory alive and unreleased until the operation ends, even if the program drops it. */
    public final void hold(Storage storage) {
        if (storage.isOffHeap() && !isDone() && storage.tryHold()) {
            held.add(storage);
        }
    }

    protected final void dropOperands() {
        for (int last = held.size() - 1; last >= 0; last--) {
            held.remove(last).drop();
        }
    }

    /** Does the work that the message engine and the communicators' queues do not; true once it has ended. */
    boolean poll() {
        return isDone();
    }
}
