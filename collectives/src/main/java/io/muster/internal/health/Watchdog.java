package io.muster.internal.health;

import io.muster.internal.p2p.MessageEngine;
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
public final class Watchdog {
    private static final long LIVENESS_NANOS = 10_000_000;

    /** The wait at which recent calls are first compared, and the pause between comparisons. They make garbage. */
    private static final long AUDIT_NANOS = 500_000_000;

    private static final int PEERS_PER_AUDIT = 4;
    private static final int MOST_RANKS_DESCRIBED = 8;
    private static final int NOBODY = -1;

    private final Health health;
    private final Peers peers;
    private final MessageEngine messages;
    private final Mismatches mismatches;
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

    public Watchdog(Health health, MessageEngine messages, Settings settings, BooleanSupplier cancelled) {
        this.settings = settings;
        this.messages = messages;
        mismatches = new Mismatches(health);
        this.health = health;
        this.cancelled = cancelled;
        peers = health.peers();
        timeoutNanos = settings.find(Settings.TIMEOUT).map(Duration::toNanos).orElse(Long.MAX_VALUE);
        gone.set(health.size());
        awaited.set(health.size());
        begin(System.nanoTime());
    }

    public void begin(long now) {
        start = now;
        nextLiveness = now + LIVENESS_NANOS;
        nextAudit = now + AUDIT_NANOS;
        movesAtLastAudit = -1;
        closerAtLastAudit = NOBODY;
    }

    public void end() {
        if (longWait != null) {
            longWait.end();
            longWait = null;
        }
    }

    /** Fails the group if the operation can never end, or its caller will not wait. It has just been polled. */
    public void check(Waitable operation, boolean blocked, long now) {
        health.check();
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
        messages.pollAll();
    }

    private void checkCaller(Waitable operation, long now) {
        if (Thread.currentThread().isInterrupted()) {
            throw giveUp("was interrupted", operation);
        }
        if (operation.isAbandoned()) {
            throw giveUp("had its communicator closed by another thread", operation);
        }
        if (now - start > timeoutNanos) {
            throw health.fail(examinePeers(operation, Integer.MAX_VALUE).orElseGet(() -> timeout(operation)));
        }
    }

    private void checkLiveness(Waitable operation, boolean blocked) {
        int closed = -1;
        boolean someoneRemains = false;
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            Presence presence = peers.presence(peer);
            if (!gone.get(peer)) {
                someoneRemains |= peer != health.rank();
                if (presence.isGone()) {
                    messages.drain(peer);
                    gone.set(peer, peers.isDrained(peer));
                }
            } else if (presence == Presence.DEAD) {
                throw health.fail(death(operation, peer));
            } else {
                closed = peer;
            }
        }
        if (closed >= 0 && (!operation.awaitsAnyone() || (blocked && !someoneRemains))) {
            throw health.fail(mismatches.closedEarly(operation, closed));
        }
    }

    private void audit(Waitable operation, boolean blocked, long now) {
        Optional<Failure> fault = examinePeers(operation, PEERS_PER_AUDIT);
        if (fault.isPresent()) {
            throw health.fail(fault.get());
        }
        boolean stuck = movesAtLastAudit == health.doorbells().moves();
        movesAtLastAudit = health.doorbells().moves();
        if (blocked && stuck && awaited.cardinality() == 1 && awaited.get(health.rank())) {
            throw health.fail(new Failure(
                    Failure.Kind.MISMATCH,
                    Failure.NO_RANK,
                    "rank " + health.rank() + " waits in " + operation.describe()
                            + " for itself. Start the matching call first, without blocking."));
        }
        checkClosings(operation, stuck);
        if (blocked) {
            if (longWait == null) {
                longWait = new LongWait(health, settings.get(Settings.WARN_AFTER), start);
            }
            longWait.look(operation, stuck, now);
        }
    }

    /** A close counts once a whole pause has brought nothing, since what was sent before it may be on its way. */
    private void checkClosings(Waitable operation, boolean stuck) {
        int peer = awaited.nextSetBit(0);
        boolean needed = peer >= 0 && !operation.awaitsAnyone();

        int closer = needed && mismatches.hasClosedBefore(operation, peer) ? peer : NOBODY;
        if (stuck && closer != NOBODY && closer == closerAtLastAudit) {
            throw health.fail(mismatches.closedEarly(operation, closer));
        }
        closerAtLastAudit = closer;
    }

    /** Looks at some of the communicator's ranks: one that is awaited, then the next few in turn. */
    private Optional<Failure> examinePeers(Waitable operation, int most) {
        RankGroup group = operation.group();
        IntStream inTurn = IntStream.range(0, Math.min(most, group.size()))
                .map(index -> group.worldRankOf(Math.floorMod(nextAudited++, group.size())));

        return IntStream.concat(awaited.stream().limit(1), inTurn)
                .distinct()
                .filter(peer -> peer != health.rank())
                .mapToObj(peer -> mismatches.compare(group, peer).or(() -> deathBeforeCall(operation, peer)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** A collective may be stalled on a slow rank, and would meet the dead one only after it. */
    private Optional<Failure> deathBeforeCall(Waitable operation, int peer) {
        boolean missed = operation.stalledCall() > 0
                && peers.presence(peer) == Presence.DEAD
                && peers.report(peer).stream().anyMatch(report -> Mismatches.isBehind(operation, report));
        return missed ? Optional.of(death(operation, peer)) : Optional.empty();
    }

    private Failure death(Waitable operation, int peer) {
        return new Failure(
                Failure.Kind.PEER_FAILED,
                peer,
                "rank " + peer + " " + peers.describe(peer) + ". Rank " + health.rank() + " was waiting for it in "
                        + operation.describe() + ".");
    }

    private Failure timeout(Waitable operation) {
        awaited.clear();
        operation.addAwaited(awaited);
        BitSet late = mismatches.ranksBehind(operation);
        BitSet blamed = late.isEmpty() ? awaited : late;
        String details = blamed.stream()
                .limit(MOST_RANKS_DESCRIBED)
                .mapToObj(peer -> " Rank " + peer + " " + peers.describe(peer) + ".")
                .collect(Collectors.joining());
        return new Failure(
                Failure.Kind.TIMEOUT,
                Failure.NO_RANK,
                "rank " + health.rank() + " waited " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms in "
                        + operation.describe() + " for " + Diagnosis.ranks(blamed)
                        + "." + details + " If they are only slow, raise the setting timeout.");
    }

    private Failure giveUp(String reason, Waitable operation) {
        return health.abort(reason + " while it waited in " + operation.describe() + ".");
    }
}
