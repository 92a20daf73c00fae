package io.muster.internal.engine;

import io.muster.internal.shm.Presence;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Looks, during a wait that has become slow, for the reasons why it would never end. */
final class Watch {
    private static final long LIVENESS_NANOS = 10_000_000;

    /** The wait at which recent calls are first compared, and the pause between comparisons. They make garbage. */
    private static final long AUDIT_NANOS = 500_000_000;

    private static final int PEERS_PER_AUDIT = 4;
    private static final int MOST_RANKS_DESCRIBED = 8;

    private final Session session;
    private final Roster roster;
    private final long timeoutNanos;
    private final BooleanSupplier cancelled;
    private final BitSet awaited = new BitSet();

    /** Ranks that were gone and drained at an earlier look. A poll has followed, so nothing more will come of them. */
    private final BitSet gone = new BitSet();

    private long start;
    private long nextLiveness;
    private long nextAudit;
    private long movesAtLastAudit;
    private int nextAudited;
    private boolean told;

    Watch(Session session, Optional<Duration> timeout, BooleanSupplier cancelled) {
        this.session = session;
        this.cancelled = cancelled;
        roster = session.roster();
        timeoutNanos = timeout.map(Duration::toNanos).orElse(Long.MAX_VALUE);
        gone.set(session.topology().ranks());
        awaited.set(session.topology().ranks());
        begin(System.nanoTime());
    }

    void begin(long now) {
        start = now;
        nextLiveness = now + LIVENESS_NANOS;
        nextAudit = now + AUDIT_NANOS;
        movesAtLastAudit = -1;
    }

    void end() {
        if (told) {
            told = false;
            session.record().notWaiting();
        }
    }

    /** Fails the group if the operation can never end, or its caller will not wait. It has just been polled. */
    void check(Operation operation, boolean blocked, long now) {
        session.checkHealthy();
        if (blocked) {
            checkCaller(operation, now);
        }
        if (now - nextLiveness < 0) {
            return;
        }
        nextLiveness = now + LIVENESS_NANOS;
        if (cancelled.getAsBoolean()) {
            throw giveUp("was cancelled", operation);
        }
        awaited.clear();
        operation.addAwaited(awaited);
        checkLiveness(operation, blocked);
        if (now - nextAudit >= 0) {
            nextAudit = now + AUDIT_NANOS;
            audit(operation, blocked, now);
        }
        session.postOffice().pollAll();
    }

    private void checkCaller(Operation operation, long now) {
        if (Thread.currentThread().isInterrupted()) {
            throw giveUp("was interrupted", operation);
        }
        if (operation.team().wasClosedByAnotherThread()) {
            throw giveUp("had its communicator closed by another thread", operation);
        }
        if (now - start > timeoutNanos) {
            throw session.fail(compareCalls(operation, Integer.MAX_VALUE).orElseGet(() -> timeout(operation)));
        }
    }

    private void checkLiveness(Operation operation, boolean blocked) {
        int closed = -1;
        boolean someoneRemains = false;
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            Presence presence = roster.presence(peer);
            if (!gone.get(peer)) {
                someoneRemains |= peer != session.rank();
                if (presence.isGone()) {
                    session.postOffice().drain(peer);
                    gone.set(peer, roster.isDrained(peer));
                }
            } else if (presence == Presence.DEAD) {
                throw session.fail(new Failure(
                        Failure.Kind.PEER_FAILED,
                        peer,
                        "rank " + peer + " " + roster.describe(peer) + ". Rank " + session.rank()
                                + " was waiting for it in " + operation.describe() + "."));
            } else {
                closed = peer;
            }
        }
        if (closed >= 0 && (!operation.awaitsAnyone() || (blocked && !someoneRemains))) {
            throw session.fail(new Mismatches(session).closedEarly(operation, closed));
        }
    }

    private void audit(Operation operation, boolean blocked, long now) {
        Optional<Failure> mismatch = compareCalls(operation, PEERS_PER_AUDIT);
        if (mismatch.isPresent()) {
            throw session.fail(mismatch.get());
        }
        boolean stuck = movesAtLastAudit == session.doorbells().moves();
        movesAtLastAudit = session.doorbells().moves();
        if (blocked && stuck && awaited.cardinality() == 1 && awaited.get(session.rank())) {
            throw session.fail(new Failure(
                    Failure.Kind.MISMATCH,
                    Failure.NO_RANK,
                    "rank " + session.rank() + " waits in " + operation.describe()
                            + " for itself. Start the matching call first, without blocking."));
        }
        if (blocked) {
            told = true;
            long waitedMillis = TimeUnit.NANOSECONDS.toMillis(now - start);
            session.record().waiting(operation.describe(), System.currentTimeMillis() - waitedMillis);
        }
    }

    /** Compares with some of the communicator's ranks: one that is awaited, then the next few in turn. */
    private Optional<Failure> compareCalls(Operation operation, int peers) {
        Team team = operation.team();
        IntStream inTurn = IntStream.range(0, Math.min(peers, team.size()))
                .map(index -> team.worldRankOf(Math.floorMod(nextAudited++, team.size())));
        Mismatches mismatches = new Mismatches(session);
        return IntStream.concat(awaited.stream().limit(1), inTurn)
                .distinct()
                .filter(peer -> peer != session.rank())
                .mapToObj(peer -> mismatches.compare(team, peer))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Failure timeout(Operation operation) {
        awaited.clear();
        operation.addAwaited(awaited);
        BitSet late = new Mismatches(session).ranksBehind(operation);
        BitSet blamed = late.isEmpty() ? awaited : late;
        String ranks = blamed.stream().mapToObj(Integer::toString).collect(Collectors.joining(", "));
        String details = blamed.stream()
                .limit(MOST_RANKS_DESCRIBED)
                .mapToObj(peer -> " Rank " + peer + " " + roster.describe(peer) + ".")
                .collect(Collectors.joining());
        return new Failure(
                Failure.Kind.TIMEOUT,
                Failure.NO_RANK,
                "rank " + session.rank() + " waited " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms in "
                        + operation.describe() + " for " + (blamed.cardinality() == 1 ? "rank " : "ranks ") + ranks
                        + "." + details + " If they are only slow, raise the setting timeout.");
    }

    private Failure giveUp(String reason, Operation operation) {
        return session.fail(new Failure(
                Failure.Kind.ABORTED,
                session.rank(),
                "rank " + session.rank() + " " + reason + " while it waited in " + operation.describe() + "."));
    }
}
