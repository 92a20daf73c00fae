package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.health.Watchdog;
import io.muster.internal.profile.Recorder;
import io.muster.internal.settings.Settings;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides which thread polls while threads wait. One of them, the driver, does so for all, and the others park. When
 * its own wait ends, it hands the role to the longest waiter. A progress thread takes it where no waiter can: for
 * futures, for virtual threads, whose carrier must not sleep in a system call, and under {@code progress=background}.
 *
 * <p>Everything here needs the gate, which is released only to spin, yield, sleep or park.
 */
final class Driver {
    /**
     * A parked thread is woken when needed. It looks now and then in case whoever should have done so ran out of
     * memory.
     */
    private static final int SLEEPS_PER_PARK = 100;

    private static final long STOP_MILLIS = 1000;
    private static final long RETRY_NANOS = 100_000_000;

    private final Gate gate;
    private final Health health;
    private final Poller poller;
    private final Waiters waiters;
    private final Watchdog watchdog;
    private final IdleStrategy idle;
    private final @Nullable LateRanks lateRanks;
    private final boolean background;
    private final long parkNanos;

    private @Nullable Thread driver;
    private @Nullable Operation driversOperation;
    private volatile @Nullable Thread progressThread;

    Driver(
            Gate gate,
            Health health,
            Poller poller,
            Waiters waiters,
            Watchdog watchdog,
            IdleStrategy idle,
            @Nullable Recorder recorder,
            Settings settings) {
        this.gate = gate;
        this.health = health;
        this.poller = poller;
        this.waiters = waiters;
        this.watchdog = watchdog;
        this.idle = idle;
        lateRanks = recorder == null ? null : new LateRanks(recorder, health);
        background = settings.get(Settings.PROGRESS).equals("background");
        parkNanos = Math.min(
                        Long.MAX_VALUE / SLEEPS_PER_PARK,
                        settings.get(Settings.LONGEST_SLEEP).toNanos())
                * SLEEPS_PER_PARK;
    }

    /** Whether a thread that leaves the gate has nobody to tell. Whenever anyone waits, there is a driver. */
    boolean isUnused() {
        return driver == null && !background;
    }

    /** Waits for an operation to end, as the driver or parked. */
    void await(Operation operation) {
        Thread self = Thread.currentThread();
        Waiters.Entry entry = waiters.add(operation, null);
        try {
            if (driver == null) {
                appoint();
            }
            while (true) {
                health.check();
                if (driver == self) {
                    poll();
                }
                if (operation.poll()) {
                    return;
                }
                if (driver == self) {
                    idle.idle(entry);
                } else {
                    watchdog.checkInterrupt(entry);
                    alertDriver();
                    // That may have polled, and nobody unparks a thread whose own poll ended its wait.
                    if (!operation.poll()) {
                        park(parkNanos);
                    }
                }
            }
        } finally {
            if (lateRanks != null) {
                lateRanks.end(entry);
            }
            waiters.remove(entry);
            if (driver == self) {
                resign();
            }
            watchdog.end(entry);
        }
    }

    /** Follows whatever a thread has done in the gate, unless it is the driver. */
    void beforeLeaving() {
        if (driver != null) {
            alertDriver();
        } else if (isNeeded()) {
            appoint();
        }
    }

    /** Ends the progress thread, once the join is closed. Any thread may call it, without the gate. */
    void stop() {
        idle.wakeUp();
        Thread thread = progressThread;
        if (thread != null && thread != Thread.currentThread()) {
            LockSupport.unpark(thread);
            try {
                thread.join(STOP_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void poll() {
        poller.poll();
        if (lateRanks != null) {
            lateRanks.look(waiters.waits());
        }
        waiters.notifyEnded(watchdog);
    }

    /**
     * Peers ring a sleeping driver only for what it awaited as it went to sleep, and not for what this thread has read
     * or started since. So this thread polls in its place, and wakes it if that leaves it anything to do.
     */
    private void alertDriver() {
        if (idle.isAsleep()) {
            long moves = health.doorbells().moves();
            poll();
            if (moves != health.doorbells().moves()
                    || (driversOperation == null ? !isNeeded() : driversOperation.isDone())
                    || !idle.willBeRung()) {
                idle.wakeUp();
            }
        }
    }

    private boolean isNeeded() {
        return !waiters.waits().isEmpty() || (background && poller.inFlight() > 0);
    }

    private void resign() {
        driver = null;
        driversOperation = null;
        idle.end();
        if (isNeeded()) {
            appoint();
        }
    }

    private void appoint() {
        List<Waiters.Entry> entries = waiters.waits();
        for (int index = 0; index < entries.size() && driver == null; index++) {
            Waiters.Entry entry = entries.get(index);
            if (entry.thread != null && !isVirtual(entry.thread)) {
                driver = entry.thread;
                driversOperation = entry.operation();
            }
        }
        if (driver == null && progressThread == null) {
            Thread thread = Waiters.daemon(this::runProgressThread, "muster-progress-" + health.rank());
            thread.start();
            progressThread = thread;
        }
        driver = driver == null ? progressThread : driver;
        if (driver != Thread.currentThread()) {
            LockSupport.unpark(driver);
        }
    }

    private void runProgressThread() {
        gate.acquire();
        try {
            while (true) {
                // Nobody else may interrupt this thread's work, and a set flag would keep it from sleeping.
                Thread.interrupted();
                health.check();
                if (driver != Thread.currentThread()) {
                    park(Long.MAX_VALUE);
                    continue;
                }
                poll();
                if (isNeeded()) {
                    idle.idle(null);
                } else {
                    resign();
                }
            }
        } catch (RuntimeException | Error e) {
            endProgressThread(e);
        } finally {
            gate.release();
        }
    }

    /** The group has failed or is closed, so no wait will begin any more. */
    private void endProgressThread(Throwable cause) {
        if (driver == Thread.currentThread()) {
            idle.end();
        }
        while (true) {
            try {
                waiters.notifyFailed(health.failQuietly(cause), watchdog);
                return;
            } catch (OutOfMemoryError stillFull) {
                // Nobody else would end the futures.
                park(RETRY_NANOS);
            }
        }
    }

    private void park(long nanos) {
        try {
            gate.release();
            LockSupport.parkNanos(this, nanos);
        } finally {
            gate.acquire();
        }
    }

    /** {@code Thread.isVirtual} came after Java 17. */
    private static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }
}
