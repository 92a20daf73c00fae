package io.muster.internal.engine;

import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Presence;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks, during a wait that has become slow, for the reasons why it would never end. */
final class Watch {
    private static final long LIVENESS_NANOS = 10_000_000;

    /** The wait at which recent calls are first compared, and the pause between comparisons. They make garbage. */
    private static final long AUDIT_NANOS = 500_000_000;

    private static final int PEERS_PER_AUDIT = 4;
    private static final int MOST_RANKS_DESCRIBED = 8;
    private static final int NOBODY = -1;

    private final Session session;
    private final Roster roster;
    private final long timeoutNanos;
    private final BooleanSupplier cancelled;
    private final Settings settings;
    private final BitSet awaited = new BitSet();

    /** Ranks that were gone and drained at an earlier look. A poll has followed, so nothing more will come of them. */
    private final BitSet gone = new BitSet();

    private long start;
    private long nextLiveness;
    private long nextAudit;
    private long movesAtLastAudit;
    private int nextAudited;
    private int closerAtLastAudit;

    /** Made at the first audit of a wait, so that shorter ones load and allocate nothing. */
    private @Nullable LongWait longWait;

    Watch(Session session, Settings settings, BooleanSupplier cancelled) {
        this.settings = settings;
        this.session = session;
        this.cancelled = cancelled;
        roster = session.roster();
        timeoutNanos = settings.find(Settings.TIMEOUT).map(Duration::toNanos).orElse(Long.MAX_VALUE);
        gone.set(session.topology().ranks());
        awaited.set(session.topology().ranks());
        begin(System.nanoTime());
    }

    void begin(long now) {
        start = now;
        nextLiveness = now + LIVENESS_NANOS;
        nextAudit = now + AUDIT_NANOS;
        movesAtLastAudit = -1;
        closerAtLastAudit = NOBODY;
    }

    void end() {
        if (longWait != null) {
            longWait.end();
            longWait = null;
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
            throw session.fail(examinePeers(operation, Integer.MAX_VALUE).orElseGet(() -> timeout(operation)));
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
                throw session.fail(death(operation, peer));
            } else {
                closed = peer;
            }
        }
        if (closed >= 0 && (!operation.awaitsAnyone() || (blocked && !someoneRemains))) {
            throw session.fail(new Mismatches(session).closedEarly(operation, closed));
        }
    }

    private void audit(Operation operation, boolean blocked, long now) {
        Optional<Failure> fault = examinePeers(operation, PEERS_PER_AUDIT);
        if (fault.isPresent()) {
            throw session.fail(fault.get());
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
        checkClosings(operation, stuck);
        if (blocked) {
            if (longWait == null) {
                longWait = new LongWait(session, settings.get(Settings.WARN_AFTER), start);
            }
            longWait.look(operation, stuck, now);
        }
    }

    /** A close counts once a whole pause has brought nothing, since what was sent before it may be on its way. */
    private void checkClosings(Operation operation, boolean stuck) {
        int peer = awaited.nextSetBit(0);
        boolean needed = peer >= 0 && !operation.awaitsAnyone();
        Mismatches mismatches = new Mismatches(session);
        int closer = needed && mismatches.hasClosedBefore(operation, peer) ? peer : NOBODY;
        if (stuck && closer != NOBODY && closer == closerAtLastAudit) {
            throw session.fail(mismatches.closedEarly(operation, closer));
        }
        closerAtLastAudit = closer;
    }

    /** Looks at some of the communicator's ranks: one that is awaited, then the next few in turn. */
    private Optional<Failure> examinePeers(Operation operation, int peers) {
        Team team = operation.team();
        IntStream inTurn = IntStream.range(0, Math.min(peers, team.size()))
                .map(index -> team.worldRankOf(Math.floorMod(nextAudited++, team.size())));
        Mismatches mismatches = new Mismatches(session);
        return IntStream.concat(awaited.stream().limit(1), inTurn)
                .distinct()
                .filter(peer -> peer != session.rank())
                .mapToObj(peer -> mismatches.compare(team, peer).or(() -> deathBeforeCall(operation, peer)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** A collective may be stalled on a slow rank, and would meet the dead one only after it. */
    private Optional<Failure> deathBeforeCall(Operation operation, int peer) {
        boolean missed = operation instanceof Call
                && roster.presence(peer) == Presence.DEAD
                && roster.report(peer).stream().anyMatch(report -> Mismatches.isBehind(operation.team(), report));
        return missed ? Optional.of(death(operation, peer)) : Optional.empty();
    }

    private Failure death(Operation operation, int peer) {
        return new Failure(
                Failure.Kind.PEER_FAILED,
                peer,
                "rank " + peer + " " + roster.describe(peer) + ". Rank " + session.rank() + " was waiting for it in "
                        + operation.describe() + ".");
    }

    private Failure timeout(Operation operation) {
        awaited.clear();
        operation.addAwaited(awaited);
        BitSet late = new Mismatches(session).ranksBehind(operation);
        BitSet blamed = late.isEmpty() ? awaited : late;
        String details = blamed.stream()
                .limit(MOST_RANKS_DESCRIBED)
                .mapToObj(peer -> " Rank " + peer + " " + roster.describe(peer) + ".")
                .collect(Collectors.joining());
        return new Failure(
                Failure.Kind.TIMEOUT,
                Failure.NO_RANK,
                "rank " + session.rank() + " waited " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms in "
                        + operation.describe() + " for " + Diagnosis.ranks(blamed)
                        + "." + details + " If they are only slow, raise the setting timeout.");
    }

    private Failure giveUp(String reason, Operation operation) {
        return session.fail(new Failure(
                Failure.Kind.ABORTED,
                session.rank(),
                "rank " + session.rank() + " " + reason + " while it waited in " + operation.describe() + "."));
    }
}
