package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Watchdog;
import io.muster.internal.p2p.Links;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.profile.Recorder;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.RankRecord;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One join's gate, its operations in flight, and the waits for them. Whoever holds the gate advances everyone's
 * operations. A call lies between {@link #enter} and {@link #leave}, as do all methods here that do not say otherwise.
 */
public final class ProgressEngine {
    public static final int MOST_OPERATIONS = 1 << 16;

    /** A prime, so that each test in a loop over several gets its turn. */
    private static final int TESTS_PER_CHECK = 17;

    private final Gate gate;
    private final Health health;
    private final RankRecord record;
    private final Poller poller;
    private final Waiters waiters;
    private final Watchdog watchdog;
    private final IdleStrategy idle;
    private final Driver driver;
    private final Set<Operation> holding = Collections.newSetFromMap(new IdentityHashMap<>());
    private final CpuPeers cpuPeers;
    private final @Nullable Recorder recorder;
    private int failedTests;

    /** {@code cancelled} is polled during slow waits. */
    public ProgressEngine(
            Health health,
            Links links,
            Settings settings,
            CpuPeers cpuPeers,
            BooleanSupplier cancelled,
            @Nullable Recorder recorder) {
        this.recorder = recorder;
        this.health = health;
        record = health.record();
        this.cpuPeers = cpuPeers;
        gate = new Gate(health.doorbells().hasMembarrier());
        poller = new Poller(MessageEngine.create(health.size(), links, health.doorbells()));
        waiters = new Waiters(gate, poller);
        watchdog = new Watchdog(health, poller.messages, waiters, settings, cancelled);
        idle = new IdleStrategy(gate, health, poller.messages, waiters, watchdog, cpuPeers, settings);
        driver = new Driver(gate, health, poller, waiters, watchdog, idle, recorder, settings);
    }

    /** Any thread may ask for this, and for {@link #health}. */
    public Gate gate() {
        return gate;
    }

    public Health health() {
        return health;
    }

    public MessageEngine messages() {
        return poller.messages;
    }

    /** Null unless calls are recorded. */
    public @Nullable Recorder recorder() {
        return recorder;
    }

    public void enter() {
        gate.enter();
        record.inside(true);
    }

    public void leave() {
        if (driver.isUnused()) {
            record.inside(false);
            gate.release();
        } else {
            leaveToOthers();
        }
    }

    /** The operations that hold memory, which they keep up to date. */
    public Set<Operation> holding() {
        return holding;
    }

    public boolean isInUse(Storage storage) {
        return !holding.isEmpty() && holding.stream().anyMatch(operation -> operation.holds(storage));
    }

    /**
     * For a join that has failed or is closed: nothing is polled any more, so no operation will end. Any thread may
     * ask.
     */
    public void dropAllOperands() {
        gate.defer(() -> List.copyOf(holding).forEach(Operation::dropOperands));
    }

    public int inFlight() {
        return poller.inFlight();
    }

    /** How many operations could not end at once. */
    public long stalls() {
        return poller.stalls;
    }

    public void checkRoomForOperation() {
        if (inFlight() >= MOST_OPERATIONS) {
            throw new IllegalStateException(
                    MOST_OPERATIONS + " requests are in flight, which is the limit. Await some before starting more.");
        }
    }

    public void operationStalled() {
        poller.stalls++;
    }

    public void operationEnded() {
        poller.ends++;
    }

    /** Takes a task that had no work, and now has. */
    public void schedule(Pollable task) {
        poller.schedule(task);
    }

    /**
     * Gives the operations in flight their turn, and tells how often a blocking call may then poll a single flag.
     *
     * @param oneStep whether the call is a collective of one step, and is in the log
     */
    public int serveOthers(boolean oneStep) {
        if (inFlight() == 0) {
            return idle.polls(oneStep);
        }
        poller.poll();
        return 0;
    }

    /** Moves all operations on, without waiting. */
    public void poll() {
        health.check();
        try {
            poller.poll();
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    /**
     * Counts the things that any thread could be given, and end a wait with, though it has never made a call. While
     * there is one, no wait of this rank is a proven deadlock.
     */
    public void countHandedOut(int change) {
        waiters.handedOut += change;
    }

    /** Moves all operations on, without waiting; true if this one has ended. */
    public boolean test(Operation operation) {
        health.check();
        try {
            poller.poll();
            if (operation.poll()) {
                return true;
            }
            // A loop of tests must not hang silently either.
            if (++failedTests % TESTS_PER_CHECK == 0) {
                watchdog.checkTested(operation, System.nanoTime());
            }
            return false;
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    /** Follows a test that failed, outside the gate: the rank that it waits for may need this CPU. */
    public void yieldIfCrowded() {
        if (cpuPeers.isCrowded()) {
            Thread.yield();
        }
    }

    /** Waits for an operation to end. Other threads may use the gate meanwhile. */
    public void await(Operation operation) {
        if (recorder == null || operation.isDone()) {
            pollUntilDone(operation);
            return;
        }
        long start = System.nanoTime();
        boolean standsAlone = !operation.timing.isOpen();
        if (standsAlone) {
            recorder.begin(operation.timing, recorder.kindOf(operation.waitName(), ""), 0, start);
        }
        pollUntilDone(operation);
        operation.timing.addTime(System.nanoTime() - start);
        if (standsAlone) {
            recorder.end(operation.timing);
        }
    }

    private void pollUntilDone(Operation operation) {
        health.check();
        try {
            for (int left = idle.spinsInGate(); !operation.isDone(); left = Math.decrementExact(left)) {
                poller.poll();
                if (operation.poll()) {
                    return;
                }
                if (left == 0 || gate.isWanted()) {
                    driver.await(operation);
                    return;
                }
                Thread.onSpinWait();
            }
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    /** Has a listener called inside the gate once an operation has ended, with null, or has failed, with the cause. */
    public void whenDone(Operation operation, Consumer<@Nullable RuntimeException> listener) {
        if (operation.isDone()) {
            listener.accept(null);
        } else {
            waiters.add(operation, listener);
            driver.beforeLeaving();
        }
    }

    /** Runs the program's code outside the gate, on another thread. */
    public void runCallback(Runnable callback) {
        waiters.runCallback(callback);
    }

    /** Fails the group if a thread waits on a communicator that another has just closed. */
    public void abandonWaitsOn(RankGroup group) {
        for (Waiters.Entry entry : waiters.waits()) {
            Operation operation = entry.operation();
            if (entry.thread != null && !operation.isDone() && operation.isEndedByClosing(group)) {
                watchdog.giveUp("had its communicator closed by another thread", operation);
                return;
            }
        }
    }

    /** Ends the progress thread, once the join is closed. Any thread may call it, without the gate. */
    public void stop() {
        driver.stop();
    }

    private void leaveToOthers() {
        try {
            record.inside(waiters.hasThreads());
            if (health.works()) {
                driver.beforeLeaving();
            }
        } catch (RuntimeException | Error e) {
            // This thread's own call has ended. The operation that threw is another's, who will find the group failed.
            health.failQuietly(e);
        } finally {
            gate.release();
        }
    }
}
