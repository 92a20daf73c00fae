package io.muster.internal.engine;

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
final class LongWait {
    /** How often every rank of a deadlock must have looked in vain. Sockets get longer to deliver what they hold. */
    private static final int LOOKS_FOR_DEADLOCK = 8;

    private static final int LOOKS_FOR_DEADLOCK_WITH_SOCKETS = 20;

    private final Session session;
    private final Roster roster;
    private final Duration warnAfter;
    private final long start;
    private final long startMillis;
    private String what = "";
    private boolean warned;

    /** The waits of the ranks that this one depends on, when they were first seen as they are now. */
    private Map<Integer, Wait> knot = Map.of();

    LongWait(Session session, Duration warnAfter, long start) {
        this.session = session;
        this.warnAfter = warnAfter;
        this.start = start;
        roster = session.roster();
        startMillis = System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    static void warn(int rank, long waitedNanos, String reason) {
        System.getLogger("io.muster")
                .log(
                        Level.WARNING,
                        "Rank " + rank + " has waited " + TimeUnit.NANOSECONDS.toSeconds(waitedNanos) + " s: " + reason
                                + ".");
    }

    /** Follows each audit. {@code stuck} says that nothing has moved since the last. */
    void look(Operation operation, boolean stuck, long now) {
        Team team = operation.team();
        long call = operation instanceof Call ? team.currentCall() : 0;
        what = operation.describe();
        session.record().waiting(what, team.context(), call, session.doorbells().moves(), startMillis);
        if (!stuck) {
            return;
        }
        if (isDeadlocked()) {
            throw session.fail(new Failure(
                    Failure.Kind.MISMATCH,
                    Failure.NO_RANK,
                    "deadlock: " + roster.verdict() + ". Make the calls in the same order on all ranks, or start one"
                            + " of them without blocking."));
        }
        if (!warned && now - start >= warnAfter.toNanos()) {
            warned = true;
            if (isLowestInThisWait()) {
                warn(session.rank(), now - start, roster.verdict());
            }
        }
    }

    void end() {
        session.record().notWaiting();
        Flight.waited(session.rank(), what, System.nanoTime() - start);
    }

    /** One rank speaks for all that wait in a call. */
    private boolean isLowestInThisWait() {
        return IntStream.range(0, session.rank())
                .mapToObj(rank -> roster.standing(rank).longWait())
                .flatMap(Optional::stream)
                .noneMatch(wait -> wait.what().equals(what));
    }

    /** Whether all ranks that could wake this one, directly or not, keep running in their waits and move nothing. */
    private boolean isDeadlocked() {
        Map<Integer, Wait> waits = waitsDependedOn();
        if (!waits.keySet().equals(knot.keySet()) || !all(waits, LongWait::isUnchanged)) {
            knot = waits;
            return false;
        }
        int looks = session.membership().network() == null ? LOOKS_FOR_DEADLOCK : LOOKS_FOR_DEADLOCK_WITH_SOCKETS;
        return !waits.isEmpty() && all(waits, (first, latest) -> latest.looks() - first.looks() >= looks);
    }

    private boolean all(Map<Integer, Wait> waits, BiPredicate<Wait, Wait> firstAndLatest) {
        return knot.entrySet().stream()
                .allMatch(first -> firstAndLatest.test(first.getValue(), waits.get(first.getKey())));
    }

    private static boolean isUnchanged(Wait first, Wait latest) {
        return first.sinceMillis() == latest.sinceMillis() && first.moves() == latest.moves();
    }

    /** Empty if one of those ranks does not wait. Ranks that have closed will wake nobody, and so are left out. */
    private Map<Integer, Wait> waitsDependedOn() {
        Map<Integer, Wait> waits = new HashMap<>();
        Deque<Integer> open = new ArrayDeque<>(List.of(session.rank()));
        while (!open.isEmpty()) {
            int rank = open.pop();
            if (waits.containsKey(rank) || roster.presence(rank) == Presence.CLOSED) {
                continue;
            }
            Optional<Wait> wait = roster.report(rank).flatMap(RankReport::longWait);
            if (wait.isEmpty()) {
                return Map.of();
            }
            waits.put(rank, wait.get());
            wait.get().awaited().stream()
                    .filter(awaited -> !waits.containsKey(awaited))
                    .forEach(open::push);
        }
        return waits;
    }
}
