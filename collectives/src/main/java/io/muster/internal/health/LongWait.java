package io.muster.internal.health;

import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.Wait;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** One wait that has become long: tells the status file, the log and the flight recorder, and finds deadlocks. */
public final class LongWait {
    /** How often every rank of a deadlock must have looked in vain. Sockets get longer to deliver what they hold. */
    private static final int LOOKS_FOR_DEADLOCK = 8;

    private static final int LOOKS_FOR_DEADLOCK_WITH_SOCKETS = 20;

    private final Health health;
    private final Peers peers;
    private final Duration warnAfter;
    private final WatchedWait wait;
    private final long start;
    private final long startMillis;
    private String what = "";
    private boolean warned;

    /** The waits of the ranks that this one depends on, when they were first seen as they are now. */
    private Map<Integer, Wait> circle = Map.of();

    LongWait(Health health, Duration warnAfter, WatchedWait wait) {
        this.health = health;
        this.warnAfter = warnAfter;
        this.wait = wait;
        start = wait.start;
        peers = health.peers();
        startMillis = System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    public static void warn(int rank, long waitedNanos, String reason) {
        System.getLogger("io.muster")
                .log(
                        Level.WARNING,
                        "Rank " + rank + " has waited " + TimeUnit.NANOSECONDS.toSeconds(waitedNanos) + " s: " + reason
                                + ".");
    }

    boolean isOf(WatchedWait other) {
        return wait == other;
    }

    /**
     * Follows each audit.
     *
     * @param stuck whether the wait has got no further since the last
     * @param certain see {@link Wait#certain}
     */
    void look(boolean stuck, boolean certain, long now) {
        Waitable operation = wait.waitable();

        what = operation.describe();
        health.record()
                .waiting(
                        what,
                        operation.group().context(),
                        operation.stalledCall(),
                        health.doorbells().moves(),
                        certain,
                        startMillis);
        if (!stuck) {
            return;
        }
        if (isDeadlocked()) {
            throw health.fail(new Failure(
                    Failure.Kind.MISMATCH,
                    Failure.NO_RANK,
                    "deadlock: " + peers.verdict() + ". Make the calls in the same order on all ranks, or start one"
                            + " of them without blocking."));
        }
        if (!warned && now - start >= warnAfter.toNanos()) {
            warned = true;
            if (isLowestInThisWait()) {
                warn(health.rank(), now - start, peers.verdict());
            }
        }
    }

    void end() {
        health.record().notWaiting();
        FlightEvents.waited(health.rank(), what, System.nanoTime() - start);
    }

    /** One rank speaks for all that wait in a call. */
    private boolean isLowestInThisWait() {
        return IntStream.range(0, health.rank())
                .mapToObj(rank -> peers.snapshot(rank).longWait())
                .flatMap(Optional::stream)
                .noneMatch(other -> other.what().equals(what));
    }

    /** Whether all ranks that could wake this one, directly or not, keep running in their waits and move nothing. */
    private boolean isDeadlocked() {
        Map<Integer, Wait> waits = waitsDependedOn();
        if (!waits.keySet().equals(circle.keySet()) || !all(waits, LongWait::isUnchanged)) {
            circle = waits;
            return false;
        }
        int looks = health.network() == null ? LOOKS_FOR_DEADLOCK : LOOKS_FOR_DEADLOCK_WITH_SOCKETS;
        return !waits.isEmpty() && all(waits, (first, latest) -> latest.looks() - first.looks() >= looks);
    }

    private boolean all(Map<Integer, Wait> waits, BiPredicate<Wait, Wait> firstAndLatest) {
        return circle.entrySet().stream()
                .allMatch(first -> firstAndLatest.test(first.getValue(), waits.get(first.getKey())));
    }

    private static boolean isUnchanged(Wait first, Wait latest) {
        return first.sinceMillis() == latest.sinceMillis() && first.moves() == latest.moves();
    }

    /**
     * Empty if one of those ranks could go on by itself. Ranks that have closed will wake nobody, and so are left out.
     */
    private Map<Integer, Wait> waitsDependedOn() {
        Map<Integer, Wait> waits = new HashMap<>();
        Deque<Integer> open = new ArrayDeque<>(List.of(health.rank()));
        while (!open.isEmpty()) {
            int rank = open.pop();
            if (waits.containsKey(rank) || peers.presence(rank) == Presence.CLOSED) {
                continue;
            }
            Optional<Wait> theirs =
                    peers.report(rank).flatMap(RankReport::longWait).filter(Wait::certain);
            if (theirs.isEmpty()) {
                return Map.of();
            }
            waits.put(rank, theirs.get());
            theirs.get().awaited().stream()
                    .filter(awaited -> !waits.containsKey(awaited))
                    .forEach(open::push);
        }
        return waits;
    }
}
