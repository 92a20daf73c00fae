package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.health.Network;
import io.muster.internal.health.Watchdog;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a rank does between two polls that found nothing: it spins, then yields, then sleeps. Clocks and system calls
 * come only after the spinning. Going to sleep takes two turns, so that a poll lies between the announcement and it.
 */
final class Waiter {
    /** A few microseconds' worth. */
    private static final int POLLS = 128;

    /** About as long as a switch to another process takes. */
    private static final int CROWDED_POLLS = 64;

    private static final int SPINS = 512;

    /** Polling a socket is a system call. */
    private static final int SPINS_WITH_SOCKETS = 32;

    private static final int FEWEST_YIELDS = 16;
    private static final long YIELD_NANOS = 150_000;

    /** No one call waits for both a futex and sockets, so such a wait naps, for a part of the time it has lasted. */
    private static final long LONGEST_NAP_NANOS = 2_000_000;

    private static final int NAPS_PER_WAIT = 4;
    private static final int TESTS_PER_CHECK = 16;

    private final Health health;
    private final MessageEngine messages;
    private final List<Pollable> tasks;
    private final Doorbells doorbells;
    private final Watchdog watchdog;
    private final @Nullable Network network;

    /** Null unless ranks outnumber CPUs. */
    private final @Nullable CpuPeers cpuPeers;

    private final int spins;
    private final long longestSleepNanos;
    private final BitSet awaited = new BitSet();
    private final BitSet awaitedNow = new BitSet();

    private long lastMoves;
    private int rounds;
    private boolean slow;
    private long quietSince;
    private boolean sleepAnnounced;
    private boolean awaitsSockets;
    private boolean awaitsMemory;
    private int failedTests;

    /** A crowded rank does not spin, since the rank it waits for may need its CPU. */
    Waiter(
            Health health,
            MessageEngine messages,
            List<Pollable> tasks,
            Watchdog watchdog,
            @Nullable CpuPeers cpuPeers,
            Settings settings) {
        this.health = health;
        this.messages = messages;
        this.tasks = tasks;
        this.watchdog = watchdog;
        this.cpuPeers = cpuPeers;
        network = health.network();
        doorbells = health.doorbells();
        longestSleepNanos = settings.get(Settings.LONGEST_SLEEP).toNanos();
        spins = cpuPeers != null ? 0 : network == null ? SPINS : SPINS_WITH_SOCKETS;
        // Grown now, so that a wait allocates nothing.
        awaited.set(health.size());
        awaitedNow.set(health.size());
    }

    /**
     * How often a blocking call may poll a single flag before it counts as stalled. In a collective of one step, a rank
     * on this CPU that has begun it has done its part, and so does not need the CPU.
     */
    int polls(boolean oneStep) {
        return cpuPeers == null ? POLLS : oneStep && !cpuPeers.anyIsBehind() ? CROWDED_POLLS : 0;
    }

    void idle(Operation operation) {
        if (lastMoves != doorbells.moves()) {
            lastMoves = doorbells.moves();
            rounds = 0;
            finishSleep();
        }
        if (rounds < spins) {
            rounds++;
            Thread.onSpinWait();
        } else {
            idleSlowly(operation);
        }
    }

    /** Follows every wait, however it ended. */
    void end() {
        rounds = 0;
        if (slow) {
            slow = false;
            finishSleep();
            watchdog.end();
        }
    }

    /** Follows a test that found its operation unfinished: a loop of tests must not hang silently either. */
    void afterFailedTest(Operation operation) {
        if (++failedTests % TESTS_PER_CHECK == 0) {
            watchdog.check(operation, false, System.nanoTime());
        }
        if (spins == 0) {
            Thread.yield();
        }
    }

    private void idleSlowly(Operation operation) {
        long now = System.nanoTime();
        if (!slow) {
            slow = true;
            watchdog.begin(now);
        }
        if (rounds == spins) {
            quietSince = now;
        }
        watchdog.check(operation, true, now);
        if (lastMoves != doorbells.moves()) {
            return;
        }
        if (rounds < spins + FEWEST_YIELDS || now - quietSince < YIELD_NANOS) {
            rounds++;
            Thread.yield();
            if (cpuPeers != null) {
                cpuPeers.afterYield();
            }
        } else if (!sleepAnnounced) {
            prepareToSleep(operation);
        } else if (awaited.equals(awaitedBy(operation, awaitedNow))) {
            sleep(now - quietSince);
        } else {
            // A poll can turn to another rank without moving anything, and that rank must know to ring.
            finishSleep();
        }
    }

    private void prepareToSleep(Operation operation) {
        messages.pollAll();
        awaitedBy(operation, awaited);
        awaitsSockets = false;
        awaitsMemory = false;
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            boolean near = health.peers().sharesNode(peer);
            awaitsSockets |= !near;
            awaitsMemory |= near && peer != health.rank();
        }
        doorbells.expect(awaited);
        doorbells.prepareToSleep();
        sleepAnnounced = true;
    }

    private BitSet awaitedBy(Operation operation, BitSet ranks) {
        ranks.clear();
        operation.addAwaited(ranks);
        messages.addAwaited(ranks);
        for (int index = 0; index < tasks.size(); index++) {
            tasks.get(index).addAwaited(ranks);
        }
        return ranks;
    }

    private void sleep(long quietNanos) {
        if (network != null && awaitsSockets && !awaitsMemory) {
            network.sleep(longestSleepNanos);
            // Any link's data ends that sleep, and would end the next at once if it stayed unread.
            messages.pollAll();
        } else if (doorbells.sleep(
                awaitsSockets ? Math.min(LONGEST_NAP_NANOS, quietNanos / NAPS_PER_WAIT) : longestSleepNanos)) {
            finishSleep();
        }
    }

    private void finishSleep() {
        if (sleepAnnounced) {
            sleepAnnounced = false;
            doorbells.finishSleep();
        }
    }
}
