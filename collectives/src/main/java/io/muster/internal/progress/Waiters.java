package io.muster.internal.progress;

import io.muster.internal.health.Watchdog;
import io.muster.internal.health.WatchedWait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who waits for which operation, oldest first: threads, and the futures of requests. It needs the gate. */
final class Waiters implements Watchdog.Subjects {
    private static final long CALLBACK_THREAD_IDLE_SECONDS = 1;

    /** What the last look for late ranks found for one wait. */
    static final class Finding {
        boolean late;
        boolean lateIfSilent;
        int rank;
        long at;
    }

    static final class Entry extends WatchedWait {
        /** Null for a future. */
        @Nullable
        Thread thread;

        /** For a future: called inside the gate, with null or with what made the wait fail. */
        @Nullable
        Consumer<@Nullable RuntimeException> onEnd;

        boolean probes;
        final Finding finding = new Finding();

        Operation operation() {
            return (Operation) waitable();
        }
    }

    private final Gate gate;
    private final Poller poller;
    private final List<Entry> entries = new ArrayList<>();
    private final Pool<Entry> idle = new Pool<>(Entry::new);
    private final AtomicInteger runningCallbacks = new AtomicInteger();
    private @Nullable ExecutorService callbackThreads;
    int handedOut;
    private int threads;
    private int probes;
    private long endsAtLastLook;

    Waiters(Gate gate, Poller poller) {
        this.gate = gate;
        this.poller = poller;
    }

    @Override
    public List<Entry> waits() {
        return entries;
    }

    @Override
    public boolean mayAnotherThreadCall(boolean callerWaits) {
        return handedOut > 0 || runningCallbacks.get() > 0 || gate.liveCallers() > threads + (callerWaits ? 0 : 1);
    }

    boolean hasThreads() {
        return threads > 0;
    }

    /** Adds the calling thread or, if there is a listener, a future. */
    Entry add(Operation operation, @Nullable Consumer<@Nullable RuntimeException> onEnd) {
        Entry entry = idle.take();
        entries.add(entry);
        entry.begin(operation, System.nanoTime());
        entry.thread = onEnd == null ? Thread.currentThread() : null;
        entry.onEnd = onEnd;
        entry.probes = operation.isProbe();
        count(entry, 1);
        return entry;
    }

    void remove(Entry entry) {
        entries.remove(entry);
        count(entry, -1);
        entry.onEnd = null;
        idle.give(entry);
    }

    /** Follows a poll: wakes the threads whose operations have ended, and ends such futures. */
    void notifyEnded(Watchdog watchdog) {
        if (endsAtLastLook == poller.ends && probes == 0) {
            return;
        }
        endsAtLastLook = poller.ends;
        for (int index = entries.size() - 1; index >= 0; index--) {
            if (entries.get(index).operation().poll()) {
                notify(entries.get(index), null, watchdog);
            }
        }
    }

    /** Ends all futures, and wakes all threads, which then find the failure themselves. */
    void notifyFailed(RuntimeException failure, Watchdog watchdog) {
        for (int index = entries.size() - 1; index >= 0; index--) {
            notify(entries.get(index), failure, watchdog);
        }
    }

    /**
     * Adds the ranks whose stores could move anything on. A probe is not in flight, so the poller knows nothing of it.
     */
    void addAwaited(BitSet ranks) {
        poller.addAwaited(ranks);
        for (int index = 0; probes > 0 && index < entries.size(); index++) {
            if (entries.get(index).probes) {
                entries.get(index).operation().addAwaited(ranks);
            }
        }
    }

    /**
     * Runs the program's code on a thread of its own, so that a slow callback holds up neither progress nor another.
     */
    void runCallback(Runnable callback) {
        if (callbackThreads == null) {
            callbackThreads = new ThreadPoolExecutor(
                    0,
                    Integer.MAX_VALUE,
                    CALLBACK_THREAD_IDLE_SECONDS,
                    TimeUnit.SECONDS,
                    new SynchronousQueue<>(),
                    task -> daemon(task, "muster-callback"));
        }
        callbackThreads.execute(() -> {
            try {
                callback.run();
            } finally {
                runningCallbacks.decrementAndGet();
            }
        });
        // It is read only inside the gate, so it may be counted after it has ended.
        runningCallbacks.incrementAndGet();
    }

    static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(null, task, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    private void notify(Entry entry, @Nullable RuntimeException failure, Watchdog watchdog) {
        Consumer<@Nullable RuntimeException> onEnd = entry.onEnd;
        if (onEnd != null) {
            remove(entry);
            watchdog.end(entry);
            onEnd.accept(failure);
        } else if (entry.thread != Thread.currentThread()) {
            LockSupport.unpark(entry.thread);
        }
    }

    private void count(Entry entry, int change) {
        entry.operation().countWaiters(change);
        threads += entry.thread == null ? 0 : change;
        probes += entry.probes ? change : 0;
    }
}
