package io.muster.internal.progress;

import io.muster.internal.shm.status.RankRecord;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Admits one call of a join at a time. Nothing of the engine is written outside it. */
public final class Gate {
    private final RankRecord record;
    private final Queue<BooleanSupplier> deferred = new ConcurrentLinkedQueue<>();
    private volatile boolean hasDeferred;
    private volatile @Nullable Thread caller;
    private boolean inside;

    Gate(RankRecord record) {
        this.record = record;
    }

    public void enter() {
        if (inside || hasDeferred || !Thread.currentThread().equals(caller)) {
            enterSlowly();
        }
        inside = true;
        record.inside(true);
    }

    public void leave() {
        inside = false;
        record.inside(false);
    }

    public boolean isOccupied() {
        return inside;
    }

    /** Whether this is the thread that calls, and it is not in a call. */
    public boolean isCallerOutside() {
        return Thread.currentThread().equals(caller) && !inside;
    }

    /** Has the calling thread try a task whenever it enters, until the task returns true. Any thread may ask. */
    public void defer(BooleanSupplier task) {
        deferred.add(task);
        hasDeferred = true;
        if (isCallerOutside()) {
            runDeferred();
        }
    }

    private void enterSlowly() {
        if (inside) {
            throw new IllegalStateException("a call is in progress, on " + caller + ". The communicators of one join"
                    + " serve one call at a time: give each thread its own join, and make no calls from an op.");
        }
        caller = Thread.currentThread();
        runDeferred();
    }

    private void runDeferred() {
        hasDeferred = false;
        deferred.removeIf(BooleanSupplier::getAsBoolean);
        if (!deferred.isEmpty()) {
            hasDeferred = true;
        }
    }
}
