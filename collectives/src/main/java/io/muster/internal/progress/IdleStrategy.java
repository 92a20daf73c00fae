package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.health.Network;
import io.muster.internal.health.Watchdog;
import io.muster.internal.health.WatchedWait;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * What the driver does between two polls that found nothing: it spins, then yields, then sleeps, each outside the gate.
 * Going to sleep takes two turns, so that a poll lies between the announcement and it.
 */
final class IdleStrategy {
    /** A few microseconds' worth. */
    private static final int POLLS = 128;

    /** About as long as a switch to another process takes. */
    private static final int CROWDED_POLLS = 64;

    private static final int SPINS = 384;

    /** Polling a socket is a system call. */
    private static final int SPINS_WITH_SOCKETS = 24;

    private static final int FEWEST_YIELDS = 16;

    /** About what waking a sleeper takes. With less, two ranks would go on putting each other to sleep. */
    private static final long WAKE_UP_NANOS = 60_000;

    /** No one call waits for both a futex and sockets, so such a wait naps, for a part of the time it has lasted. */
    private static final long LONGEST_NAP_NANOS = 2_000_000;

    private static final int NAPS_PER_WAIT = 4;

    /** Other threads' traffic may keep the driver from ever getting past the spinning. */
    private static final int SPINS_PER_CHECK = 1024;

    private final Gate gate;
    private final Health health;
    private final Doorbells doorbells;
    private final MessageEngine messages;
    private final Waiters waiters;
    private final Watchdog watchdog;
    private final @Nullable Network network;

    private final CpuPeers cpuPeers;

    private final YieldPolicy yields = new YieldPolicy();
    private final AwakeBudget budget = new AwakeBudget(System.nanoTime());
    private final int spins;
    private final long longestSleepNanos;
    private final BitSet awaited = new BitSet();
    private final BitSet awaitedNow = new BitSet();

    private long lastMoves;
    private int spun;
    private int yielded;
    private boolean spinningIsOver;
    private int spinsSinceCheck;
    private long quietSince;
    private long awakeNanos;
    private boolean sleepAnnounced;
    private boolean awaitsSockets;
    private boolean awaitsMemory;

    IdleStrategy(
            Gate gate,
            Health health,
            MessageEngine messages,
            Waiters waiters,
            Watchdog watchdog,
            CpuPeers cpuPeers,
            Settings settings) {
        this.gate = gate;
        this.health = health;
        this.messages = messages;
        this.waiters = waiters;
        this.watchdog = watchdog;
        this.cpuPeers = cpuPeers;
        network = health.network();
        doorbells = health.doorbells();
        longestSleepNanos = settings.get(Settings.LONGEST_SLEEP).toNanos();
        spins = network == null ? SPINS : SPINS_WITH_SOCKETS;
        // Grown now, so that a wait allocates nothing.
        awaited.set(health.size());
        awaitedNow.set(health.size());
    }

    /**
     * How often a blocking call may poll a single flag before it counts as stalled. In a collective of one step, a rank
     * on this CPU that has begun it has done its part, and so does not need the CPU.
     */
    int polls(boolean oneStep) {
        return !cpuPeers.isShared() ? POLLS : oneStep && !cpuPeers.anyMayBeBehind() ? CROWDED_POLLS : 0;
    }

    /** How often a stalled call spins inside the gate, before it joins the waiters. */
    int spinsInGate() {
        return cpuPeers.isShared() ? 0 : spins / 3;
    }

    /** Takes the driver's own wait, if it has one. */
    void idle(@Nullable WatchedWait own) {
        if (lastMoves != doorbells.moves()) {
            lastMoves = doorbells.moves();
            end();
        }
        boolean spinning = spun < spins && !spinningIsOver && !cpuPeers.isShared();
        if (spinning && ++spinsSinceCheck < SPINS_PER_CHECK) {
            spun++;
            pause(gate.isWanted());
            return;
        }
        spinsSinceCheck = 0;
        long now = System.nanoTime();
        if (own != null) {
            watchdog.checkInterrupt(own);
        }
        watchdog.check(now);
        if (lastMoves != doorbells.moves()) {
            pause(false);
            end();
        } else if (spinning) {
            pause(gate.isWanted());
        } else if (!sleepAnnounced) {
            waitAwake(now);
        } else if (awaited.equals(awaitedNow())) {
            sleep(now - quietSince);
        } else {
            // A poll can turn to another rank without moving anything, and that rank must know to ring.
            finishSleep();
        }
    }

    /** Follows a driver's last poll, or one that moved something. */
    void end() {
        spun = 0;
        yielded = 0;
        spinningIsOver = false;
        finishSleep();
    }

    boolean isAsleep() {
        return sleepAnnounced;
    }

    /** Whether the sleep ends on whatever could move an operation on. A selector knows nothing of later sends. */
    boolean willBeRung() {
        awaitedNow().andNot(awaited);
        return awaitedNow.isEmpty() && !awaitsSockets;
    }

    /** Ends the driver's sleep, or the one that it has announced. Any thread may call it. */
    void wakeUp() {
        doorbells.ringOwn();
        if (network != null) {
            network.wakeUp();
        }
    }

    private void waitAwake(long now) {
        if (!spinningIsOver) {
            spinningIsOver = true;
            quietSince = now;
            awakeNanos = budget.beginWait(now);
            cpuPeers.afterSpinning();
        }
        budget.waitedUntil(now);
        long quiet = now - quietSince;
        if (yields.allowsYield(now) && (yielded < FEWEST_YIELDS || quiet < awakeNanos)) {
            yieldCpu();
        } else if (!cpuPeers.isShared() && quiet < WAKE_UP_NANOS) {
            pause(gate.isWanted());
        } else {
            // While every poll moves something, no sleep follows to let other threads in.
            pause(gate.isWanted());
            prepareToSleep();
        }
    }

    private void yieldCpu() {
        yielded++;
        try {
            gate.release();
            long start = System.nanoTime();
            Thread.yield();
            long end = System.nanoTime();
            yields.record(start, end, cpuPeers.isShared());
            budget.waitedUntil(end);
        } finally {
            resume();
        }
    }

    private void pause(boolean yieldsCpu) {
        try {
            gate.release();
            if (yieldsCpu) {
                Thread.yield();
            } else {
                Thread.onSpinWait();
            }
        } finally {
            resume();
        }
    }

    private void resume() {
        gate.acquire();
        // A failure meanwhile has let go of the operands, so no poll may follow.
        health.check();
        // What other threads have moved is no reason for this one to stay awake.
        lastMoves = doorbells.moves();
    }

    private void prepareToSleep() {
        messages.pollAll();
        awaited.clear();
        waiters.addAwaited(awaited);
        awaitsSockets = false;
        awaitsMemory = false;
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            boolean near = health.peers().sharesNode(peer);
            awaitsSockets |= !near;
            awaitsMemory |= near && peer != health.rank();
        }
        doorbells.prepareToSleep(awaited);
        sleepAnnounced = true;
    }

    private BitSet awaitedNow() {
        awaitedNow.clear();
        waiters.addAwaited(awaitedNow);
        return awaitedNow;
    }

    private void sleep(long quietNanos) {
        boolean onSockets = network != null && awaitsSockets && !awaitsMemory;
        long nanos = awaitsSockets && !onSockets
                ? Math.min(LONGEST_NAP_NANOS, quietNanos / NAPS_PER_WAIT)
                : longestSleepNanos;
        boolean rung = false;
        try {
            gate.release();
            if (network != null && onSockets) {
                network.sleep(nanos);
            } else {
                rung = doorbells.sleep(nanos);
            }
        } finally {
            resume();
        }
        budget.waitedUntil(System.nanoTime());
        if (rung) {
            cpuPeers.publish();
            finishSleep();
        } else if (onSockets) {
            // Any link's data ends that sleep, and would end the next at once if it stayed unread.
            messages.pollAll();
        }
    }

    private void finishSleep() {
        if (sleepAnnounced) {
            sleepAnnounced = false;
            doorbells.finishSleep();
        }
    }
}
