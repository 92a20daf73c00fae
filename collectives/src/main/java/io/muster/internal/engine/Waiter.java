package io.muster.internal.engine;

import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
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

    private final Session session;
    private final Doorbells doorbells;
    private final Watch watch;
    private final @Nullable Network network;

    /** Null unless ranks outnumber CPUs. */
    private final @Nullable CpuPeers neighbours;

    private final int spins;
    private final long longestSleepNanos;
    private final BitSet awaited = new BitSet();
    private final BitSet awaitedNow = new BitSet();

    private long lastMoves;
    private int rounds;
    private boolean slow;
    private long quietSince;
    private boolean lying;
    private boolean awaitsSockets;
    private boolean awaitsMemory;
    private int failedTests;

    /** A crowded rank does not spin, since the rank it waits for may need its CPU. */
    Waiter(Session session, Watch watch) {
        this.session = session;
        this.watch = watch;
        Membership membership = session.membership();
        Topology topology = membership.topology();
        boolean crowded = membership.crowded();
        network = membership.network();
        neighbours =
                crowded ? new CpuPeers(membership.status(), topology.members(topology.nodeOf(session.rank()))) : null;
        doorbells = session.doorbells();
        longestSleepNanos = membership.settings().get(Settings.LONGEST_SLEEP).toNanos();
        spins = crowded ? 0 : network == null ? SPINS : SPINS_WITH_SOCKETS;
        // Grown now, so that a wait allocates nothing.
        awaited.set(topology.ranks());
        awaitedNow.set(topology.ranks());
    }

    /** How often a blocking call may poll a single flag before it counts as stalled. */
    int polls() {
        return neighbours == null ? POLLS : 0;
    }

    /** As {@link #polls}, for a call of one step. A neighbour that has begun it has done its part. */
    int pollsOfOneStep() {
        return neighbours == null ? POLLS : neighbours.anyIsBehind() ? 0 : CROWDED_POLLS;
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
            watch.end();
        }
    }

    /** Follows a test that found its operation unfinished: a loop of tests must not hang silently either. */
    void afterFailedTest(Operation operation) {
        if (++failedTests % TESTS_PER_CHECK == 0) {
            watch.check(operation, false, System.nanoTime());
        }
        if (spins == 0) {
            Thread.yield();
        }
    }

    private void idleSlowly(Operation operation) {
        long now = System.nanoTime();
        if (!slow) {
            slow = true;
            watch.begin(now);
        }
        if (rounds == spins) {
            quietSince = now;
        }
        watch.check(operation, true, now);
        if (lastMoves != doorbells.moves()) {
            return;
        }
        if (rounds < spins + FEWEST_YIELDS || now - quietSince < YIELD_NANOS) {
            rounds++;
            Thread.yield();
            if (neighbours != null) {
                neighbours.afterYield();
            }
        } else if (!lying) {
            prepareToSleep(operation);
        } else if (awaited.equals(awaitedBy(operation, awaitedNow))) {
            sleep(now - quietSince);
        } else {
            // A poll can turn to another rank without moving anything, and that rank must know to ring.
            finishSleep();
        }
    }

    private void prepareToSleep(Operation operation) {
        session.postOffice().pollAll();
        awaitedBy(operation, awaited);
        awaitsSockets = false;
        awaitsMemory = false;
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            boolean near = session.roster().sharesNode(peer);
            awaitsSockets |= !near;
            awaitsMemory |= near && peer != session.rank();
        }
        doorbells.expect(awaited);
        doorbells.prepareToSleep();
        lying = true;
    }

    private BitSet awaitedBy(Operation operation, BitSet ranks) {
        ranks.clear();
        operation.addAwaited(ranks);
        session.addAwaited(ranks);
        return ranks;
    }

    private void sleep(long quietNanos) {
        if (network != null && awaitsSockets && !awaitsMemory) {
            network.sleep(longestSleepNanos);
            // Any link's data ends that sleep, and would end the next at once if it stayed unread.
            session.postOffice().pollAll();
        } else if (doorbells.sleep(
                awaitsSockets ? Math.min(LONGEST_NAP_NANOS, quietNanos / NAPS_PER_WAIT) : longestSleepNanos)) {
            finishSleep();
        }
    }

    private void finishSleep() {
        if (lying) {
            lying = false;
            doorbells.finishSleep();
        }
    }
}
