package io.muster.internal.progress;

import io.muster.internal.os.Membarrier;
import java.lang.invoke.VarHandle;
import java.util.Collections;
import java.util.Queue;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The lock on one join's engine, or on a shuffle's writer. It is held for a call's own work and for single polls, never
 * while a thread waits.
 *
 * <p>An atomic update would cost a short call a tenth of its time, so the gate is biased to the thread that uses it.
 * That thread enters by setting its flag and then reading {@code revoked}. Another thread takes the lock word, sets
 * {@code revoked}, and then reads the flag. One of the two must see the other's store, which takes store-load ordering
 * on both sides; the other thread pays for both with {@code membarrier}. From then on all threads take the lock word,
 * until one has had the gate to itself for a while.
 */
public final class Gate {
    private static final int ENTRIES_FOR_BIAS = 1024;
    private static final int SPINS = 256;
    private static final int YIELDS = 16;
    private static final long PAUSE_NANOS = 50_000;
    private static final int UNLIMITED = -1;

    /** About a millisecond, after which the holder is in a long copy or in a user's op. */
    private static final int TRIES_BEFORE_DEFERRING = SPINS + YIELDS + 10;

    /** One thread's right to enter cheaply. It may still be written to once lost, so each grant is a new object. */
    public static final class Bias {
        /** No thread's. */
        public static final Bias NOBODY = new Bias(null);

        private final @Nullable Thread thread;
        private boolean inside;
        private volatile boolean revoked;

        /** Guarded by the lock word. */
        private boolean fenced;

        private Bias(@Nullable Thread thread) {
            this.thread = thread;
        }

        /** Takes the gate if this is the calling thread's, still holds, and is not in use. */
        public boolean tryEnter() {
            if (thread != Thread.currentThread() || inside) {
                return false;
            }
            inside = true;
            // Keeps the compiler from moving the load ahead of the store. The membarrier in tryLock does so for the
            // CPU.
            VarHandle.storeStoreFence();
            if (revoked) {
                inside = false;
                return false;
            }
            return true;
        }

        public boolean isInUseByCurrentThread() {
            return thread == Thread.currentThread() && inside;
        }

        /** Lets go of the gate; false if a task may have been deferred, so that {@link #runDeferred} must follow. */
        public boolean leave() {
            // Pairs with the acquire fence in tryLock.
            VarHandle.releaseFence();
            inside = false;
            return !revoked;
        }
    }

    private final boolean mayBias;
    private final AtomicReference<@Nullable Thread> lock = new AtomicReference<>();
    private final AtomicInteger contenders = new AtomicInteger();
    private final Queue<Runnable> deferred = new ConcurrentLinkedQueue<>();
    private volatile boolean hasDeferred;
    private volatile Bias bias;

    // The rest needs the gate.
    private final Set<Thread> callers = Collections.newSetFromMap(new WeakHashMap<>());
    private boolean locked;
    private @Nullable Thread lastCaller;
    private int entriesInARow;

    /** The thread that makes the gate is its first caller. A bias needs a process that is registered for membarrier. */
    public Gate(boolean mayBias) {
        this.mayBias = mayBias;
        callers.add(Thread.currentThread());
        bias = mayBias ? new Bias(Thread.currentThread()) : Bias.NOBODY;
    }

    /** Takes the gate for a call of the program's. */
    public void enter() {
        if (!tryBias()) {
            enterSlowly();
        }
    }

    /** As {@link #enter}, but false at once if any thread holds the gate. */
    public boolean tryEnter() {
        if (tryBias()) {
            return true;
        }
        if (isHeldByCurrentThread() || !tryLock(0)) {
            return false;
        }
        countEntry();
        return true;
    }

    /** Takes the gate for Muster's own work, or back in the middle of a call. It allocates nothing. */
    public void acquire() {
        if (!tryBias()) {
            tryLock(UNLIMITED);
        }
    }

    public void release() {
        if (hasDeferred) {
            releaseAfterDeferred();
        } else {
            unlock();
        }
        runDeferred();
    }

    /** Follows letting go: whoever deferred a task meanwhile may have given up waiting. */
    public void runDeferred() {
        while (hasDeferred && tryAcquire()) {
            releaseAfterDeferred();
        }
    }

    /** The bias by which the calling thread holds the gate, if any. It saves a caller that keeps it a load or two. */
    public Bias bias() {
        return locked ? Bias.NOBODY : bias;
    }

    /**
     * Runs a task inside the gate, between two calls or polls: now, or when the thread that holds it next lets go. Any
     * thread may ask, and waits for a moment at most.
     */
    public void defer(Runnable task) {
        deferred.add(task);
        hasDeferred = true;
        if (!isHeldByCurrentThread()) {
            runDeferred();
        }
    }

    /** Whether another thread is trying to get in. */
    public boolean isWanted() {
        return contenders.get() > 0;
    }

    /** Whether the calling thread, which holds the gate, got in without the lock word. */
    public boolean isBiased() {
        return !locked;
    }

    /** How many of the threads that have made a call are still alive. */
    int liveCallers() {
        callers.removeIf(thread -> !thread.isAlive());
        return callers.size();
    }

    private boolean tryAcquire() {
        return tryBias() || tryLock(TRIES_BEFORE_DEFERRING);
    }

    private boolean tryBias() {
        return bias.tryEnter();
    }

    private void enterSlowly() {
        if (isHeldByCurrentThread()) {
            throw new IllegalStateException("a call is in progress on this thread. Make no calls from an op.");
        }
        tryLock(UNLIMITED);
        countEntry();
    }

    private void countEntry() {
        Thread thread = Thread.currentThread();
        try {
            if (lastCaller != thread) {
                callers.add(thread);
                lastCaller = thread;
                entriesInARow = 0;
            } else if (++entriesInARow >= ENTRIES_FOR_BIAS && mayBias && !isWanted()) {
                entriesInARow = 0;
                Bias granted = new Bias(thread);
                granted.inside = true;
                bias = granted;
                locked = false;
                lock.set(null);
            }
        } catch (OutOfMemoryError e) {
            unlock();
            throw e;
        }
    }

    public boolean isHeldByCurrentThread() {
        return bias.isInUseByCurrentThread() || lock.get() == Thread.currentThread();
    }

    private boolean tryLock(int mostTries) {
        boolean owned = false;
        boolean entered = false;
        contenders.incrementAndGet();
        try {
            int tries = 0;
            while (lock.get() != null || !lock.compareAndSet(null, Thread.currentThread())) {
                if (!backOff(tries++, mostTries)) {
                    return false;
                }
            }
            owned = true;
            Bias other = bias;
            if (other.thread != null && !other.fenced) {
                other.revoked = true;
                Membarrier.fenceProcess();
                other.fenced = true;
            }
            for (; other.inside; VarHandle.acquireFence()) {
                if (!backOff(tries++, mostTries)) {
                    return false;
                }
            }
            // Pairs with the release fence in leave.
            VarHandle.acquireFence();
            if (other.thread != null) {
                bias = Bias.NOBODY;
            }
            entriesInARow = lastCaller == Thread.currentThread() ? entriesInARow : 0;
            locked = true;
            entered = true;
            return true;
        } finally {
            if (owned && !entered) {
                lock.set(null);
            }
            contenders.decrementAndGet();
        }
    }

    private static boolean backOff(int tries, int mostTries) {
        if (tries < SPINS && tries >= 0) {
            Thread.onSpinWait();
        } else if (tries < SPINS + YIELDS && tries >= 0) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return mostTries == UNLIMITED || tries < mostTries;
    }

    private void unlock() {
        if (locked) {
            locked = false;
            // Pairs with the compareAndSet in tryLock.
            lock.setRelease(null);
        } else {
            // Nobody replaces the bias while its thread is inside.
            bias.leave();
        }
    }

    private void releaseAfterDeferred() {
        try {
            hasDeferred = false;
            for (Runnable task = deferred.poll(); task != null; task = deferred.poll()) {
                task.run();
            }
        } finally {
            if (!deferred.isEmpty()) {
                hasDeferred = true;
            }
            unlock();
        }
    }
}
