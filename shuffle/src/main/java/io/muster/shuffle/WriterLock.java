package io.muster.shuffle;

import io.muster.internal.progress.Gate;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a writer to one thread at a time, from a record's begin to its commit, at the cost of two plain stores. A
 * second thread of the program's gets an exception. Muster's own threads of control wait their turn: a handler, whose
 * thread the program did not choose, and a flush that another writer has asked for.
 */
final class WriterLock {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long PAUSE_NANOS = 20_000;

    private final OpenShuffles shuffles;
    private final Gate gate;

    /** Held around a flush for another writer, so that whoever finds the gate taken can tell that from a collision. */
    private final ReentrantLock maintenance = new ReentrantLock();

    /** The program's thread that has let go of the gate to wait for room, in the middle of its call. */
    private volatile @Nullable Thread waiter;

    /** Written under the lock. A thread that reads it late finds another's, or one that has been revoked. */
    private Gate.Bias bias = Gate.Bias.NOBODY;

    WriterLock(OpenShuffles shuffles, boolean mayBias) {
        this.shuffles = shuffles;
        gate = new Gate(mayBias);
    }

    /** Succeeds only between {@link #keepBias} and {@link #forgetBias}. */
    boolean tryLockCheaply() {
        return bias.tryEnter();
    }

    void lock() {
        lockSlowly(false);
        checkNobodyWaits();
    }

    /** Lets the thread that holds the lock take it cheaply from now on, if the gate is biased to it. */
    void keepBias() {
        if (waiter == null) {
            bias = gate.bias();
        }
    }

    void forgetBias() {
        bias = Gate.Bias.NOBODY;
    }

    /** For calls that several threads may well make at once. */
    void lockPatiently() {
        lockSlowly(true);
        checkNobodyWaits();
    }

    void unlock() {
        Gate.Bias own = bias;
        if (!own.isInUseByCurrentThread()) {
            gate.release();
        } else if (!own.leave()) {
            gate.runDeferred();
        }
    }

    boolean isHeldByCurrentThread() {
        return bias.isInUseByCurrentThread() || gate.isHeldByCurrentThread();
    }

    /** Lets handlers in while the calling thread waits. {@link #resume} or {@link #giveUp} must follow. */
    void suspend() {
        if (shuffles.caller().depth == 0) {
            waiter = Thread.currentThread();
        }
        forgetBias();
        gate.release();
    }

    void resume() {
        lockSlowly(true);
        giveUp();
    }

    void giveUp() {
        if (waiter == Thread.currentThread() && shuffles.caller().depth == 0) {
            waiter = null;
        }
    }

    /** Runs a task between two records: now, or on the writer's thread when it ends the one that it has begun. */
    void runBetweenRecords(Runnable task) {
        maintenance.lock();
        try {
            if (gate.isHeldByCurrentThread()) {
                // Another thread would have revoked it, which is what makes a cheap unlock look for tasks.
                forgetBias();
            }
            gate.defer(task);
        } finally {
            maintenance.unlock();
        }
    }

    static IllegalStateException recordIsBegun() {
        return new IllegalStateException("a record has been begun. Commit it first, or abandon it.");
    }

    private void checkNobodyWaits() {
        if (waiter != null && shuffles.caller().depth == 0) {
            gate.release();
            throw collision();
        }
    }

    private void lockSlowly(boolean patient) {
        if (gate.isHeldByCurrentThread()) {
            throw recordIsBegun();
        }
        long handlers = shuffles.handlerMark();
        if (gate.tryEnter()) {
            return;
        }
        long start = System.nanoTime();
        while (!tryEnterBetweenFlushes()) {
            if (!(patient || shuffles.hasHandlerRunSince(handlers)) || System.nanoTime() - start > PATIENCE_NANOS) {
                throw collision();
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private boolean tryEnterBetweenFlushes() {
        maintenance.lock();
        try {
            return gate.tryEnter();
        } finally {
            maintenance.unlock();
        }
    }

    private static IllegalStateException collision() {
        return new IllegalStateException("another thread is using this writer, so nothing was done. Give each thread"
                + " its own, from Shuffle.writer().");
    }
}
