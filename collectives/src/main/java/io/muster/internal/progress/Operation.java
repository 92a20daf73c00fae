package io.muster.internal.progress;

import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Waitable;
import io.muster.internal.profile.CallTiming;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Something that a rank has started and can wait for. */
public abstract class Operation implements Waitable {
    /** Used only while calls are recorded. */
    public final CallTiming timing = new CallTiming();

    private final List<Storage> held = new ArrayList<>();

    /** The join's operations that hold memory. */
    private final Set<Operation> holding;

    private int waiters;

    protected Operation(Set<Operation> holding) {
        this.holding = holding;
    }

    boolean holds(Storage storage) {
        return held.contains(storage);
    }

    /** Whether a thread or a future has yet to see it end, so that it must not be used again. */
    public final boolean isAwaited() {
        return waiters > 0;
    }

    void countWaiters(int change) {
        waiters += change;
    }

    /** Whether closing this communicator ends a thread's wait for it. */
    public boolean isEndedByClosing(RankGroup closed) {
        return group().equals(closed);
    }

    /** Keeps an operand's memory alive and unreleased until the operation ends, even if the program drops it. */
    public final void hold(Storage storage) {
        if (storage.isOffHeap() && storage.tryHold()) {
            held.add(storage);
            holding.add(this);
        }
    }

    public final void dropOperands() {
        for (int last = held.size() - 1; last >= 0; last--) {
            held.remove(last).drop();
            if (last == 0) {
                holding.remove(this);
            }
        }
    }

    /** Whether it may end though no operation in flight does, so that it must be looked at after every poll. */
    protected boolean isProbe() {
        return false;
    }

    /** What a profile calls a wait for this, unless it is part of a call that is being recorded. */
    protected String waitName() {
        return "wait";
    }

    /** Does the work that the message engine and the communicators' queues do not; true once it has ended. */
    boolean poll() {
        return isDone();
    }
}
