package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.health.Watchdog;
import io.muster.internal.p2p.Links;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.CpuPeers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One join's gate, its operations in flight, and the loop that moves them on. All else here needs the gate. */
public final class ProgressEngine {
    public static final int MOST_OPERATIONS = 1 << 16;

    private final Gate gate;
    private final Health health;
    private final MessageEngine messages;
    private final List<Pollable> tasks = new ArrayList<>();
    private final Waiter waiter;
    private int inFlight;
    private long stalls;

    /** {@code cpuPeers} is null unless ranks outnumber CPUs, and {@code cancelled} is polled during slow waits. */
    public ProgressEngine(
            Health health, Links links, Settings settings, @Nullable CpuPeers cpuPeers, BooleanSupplier cancelled) {
        this.health = health;
        gate = new Gate(health.record());
        messages = MessageEngine.create(health.size(), links, health.doorbells());
        Watchdog watchdog = new Watchdog(health, messages, settings, cancelled);
        waiter = new Waiter(health, messages, tasks, watchdog, cpuPeers, settings);
    }

    public Gate gate() {
        return gate;
    }

    public Health health() {
        return health;
    }

    public MessageEngine messages() {
        return messages;
    }

    public int inFlight() {
        return inFlight;
    }

    /** How many operations could not end at once. */
    public long stalls() {
        return stalls;
    }

    public void checkRoomForOperation() {
        if (inFlight >= MOST_OPERATIONS) {
            throw new IllegalStateException(
                    MOST_OPERATIONS + " requests are in flight, which is the limit. Await some before starting more.");
        }
    }

    public void operationStalled() {
        inFlight++;
        stalls++;
    }

    public void operationEnded() {
        inFlight--;
    }

    /** Takes a task that had no work, and now has. */
    public void schedule(Pollable task) {
        tasks.add(task);
    }

    /**
     * Gives the operations in flight their turn, and tells how often a blocking call may then poll a single flag.
     *
     * @param oneStep whether the call is a collective of one step, and is in the log
     */
    public int serveOthers(boolean oneStep) {
        if (inFlight == 0) {
            return waiter.polls(oneStep);
        }
        progress();
        return 0;
    }

    /** Moves all operations on, without waiting; true if this one has ended. */
    public boolean test(Operation operation) {
        health.check();
        try {
            progress();
            if (operation.poll()) {
                return true;
            }
            waiter.afterFailedTest(operation);
            return false;
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    /** Moves all operations on, until this one has ended. */
    public void await(Operation operation) {
        health.check();
        if (operation.isDone()) {
            return;
        }
        try {
            try {
                for (progress(); !operation.poll(); progress()) {
                    waiter.idle(operation);
                }
            } finally {
                waiter.end();
            }
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    private void progress() {
        messages.poll();
        for (int index = tasks.size() - 1; index >= 0; index--) {
            if (tasks.get(index).advance()) {
                tasks.remove(index);
            }
        }
    }
}
