package io.muster.internal.health;

import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Presence;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks, once waits have become slow, for the reasons why they would never end. It needs the gate. */
public final class Watchdog {
    private static final long LIVENESS_NANOS = 10_000_000;

    /** The wait at which recent calls are first compared, and the pause between comparisons. They make garbage. */
    private static final long AUDIT_NANOS = 500_000_000;

    /** Other threads' traffic may leave no quiet pause. By then, all that was sent before a close has come. */
    private static final int AUDITS_AFTER_CLOSE = 10;

    private static final int PEERS_PER_AUDIT = 4;
    private static final int MOST_RANKS_DESCRIBED = 8;

    /** A loop of tests for any rank ends once all others have been closed for so long, in which it did nothing else. */
    private static final long ALONE_NANOS = 1_000_000_000;

    /** What is watched. */
    public interface Subjects {
        /** Oldest first. */
        List<? extends WatchedWait> waits();

        /** Whether a thread that is not waiting, nor the one that asks, has made a call and could make another. */
        boolean mayAnotherThreadCall(boolean callerWaits);
    }

    private final Health health;
    private final Peers peers;
    private final MessageEngine messages;
    private final Subjects subjects;
    private final Mismatches mismatches;
    private final long timeoutNanos;
    private final BooleanSupplier cancelled;
    private final Settings settings;
    private final BitSet awaited = new BitSet();

    /** Ranks that were gone and drained at an earlier look. A poll has followed, so nothing more will come of them. */
    private final BitSet gone = new BitSet();

    /**
     * The ranks that this look has asked about, which takes a system call, and those that it found gone and drained.
     */
    private final BitSet asked = new BitSet();

    private final BitSet newlyGone = new BitSet();

    /** Stands for all loops of tests. */
    private final WatchedWait tests = new WatchedWait();

    private long nextLook;
    private long nextLookAtTests;
    private long nextAudit;
    private long nextAuditOfTests;
    private long lastInCompany;
    private long movesAtLastTest;
    private int nextAudited;
    private int nextAuditedWait;

    /** Of the oldest wait. It is made at its first audit, so that shorter ones load and allocate nothing. */
    private @Nullable LongWait longWait;

    public Watchdog(
            Health health, MessageEngine messages, Subjects subjects, Settings settings, BooleanSupplier cancelled) {
        this.health = health;
        this.messages = messages;
        this.subjects = subjects;
        this.settings = settings;
        this.cancelled = cancelled;
        mismatches = new Mismatches(health);
        peers = health.peers();
        timeoutNanos = settings.find(Settings.TIMEOUT).map(Duration::toNanos).orElse(Long.MAX_VALUE);
        // Grown now, so that a look allocates nothing.
        for (BitSet ranks : List.of(awaited, gone, asked, newlyGone)) {
            ranks.set(health.size());
        }
        nextLook = System.nanoTime();
        nextLookAtTests = nextLook;
        nextAudit = nextLook;
        nextAuditOfTests = nextLook + AUDIT_NANOS;
    }

    /** Follows every wait, however it ended. */
    public void end(WatchedWait wait) {
        LongWait ended = longWait;
        if (ended != null && ended.isOf(wait)) {
            longWait = null;
            ended.end();
        }
    }

    /** Each thread asks for itself. */
    public void checkInterrupt(WatchedWait own) {
        if (Thread.currentThread().isInterrupted()) {
            throw giveUp("was interrupted", own.waitable());
        }
    }

    /** Fails the group if a wait can never end, or has lasted too long. All operations have just been polled. */
    public void check(long now) {
        health.check();
        List<? extends WatchedWait> waits = subjects.waits();
        if (waits.isEmpty()
                || now - nextLook < 0
                || now - waits.get(0).start < Math.min(LIVENESS_NANOS, timeoutNanos)) {
            return;
        }
        nextLook = now + LIVENESS_NANOS;
        beginLook(waits.get(0).waitable());
        for (int index = 0; index < waits.size(); index++) {
            Waitable operation = waits.get(index).waitable();
            if (!operation.isDone() && now - waits.get(index).start > timeoutNanos) {
                throw health.fail(examinePeers(operation, Integer.MAX_VALUE).orElseGet(() -> timeout(operation)));
            }
            checkLiveness(operation, true, now);
        }
        if (now - nextAudit >= 0 && now - waits.get(0).start >= AUDIT_NANOS) {
            nextAudit = now + AUDIT_NANOS;
            auditOldest(waits.get(0), now);
            // An audit is costly, so the others take turns.
            if (waits.size() > 1) {
                audit(waits.get(1 + Math.floorMod(nextAuditedWait++, waits.size() - 1)));
            }
        }
        endLook();
    }

    /** As {@link #check} for an operation that a test found unfinished, to which timeouts do not apply. */
    public void checkTested(Waitable operation, long now) {
        if (now - nextLookAtTests < 0) {
            return;
        }
        nextLookAtTests = now + LIVENESS_NANOS;
        beginLook(operation);
        checkLiveness(operation, false, now);
        if (now - nextAuditOfTests >= 0) {
            nextAuditOfTests = now + AUDIT_NANOS;
            tests.turnTo(operation);
            audit(tests);
        }
        endLook();
    }

    private void beginLook(Waitable operation) {
        if (cancelled.getAsBoolean()) {
            throw giveUp("was cancelled", operation);
        }
        asked.clear();
        newlyGone.clear();
    }

    private void endLook() {
        gone.or(newlyGone);
        messages.pollAll();
    }

    private void checkLiveness(Waitable operation, boolean blocked, long now) {
        int closed = WatchedWait.NOBODY;
        boolean someoneRemains = false;
        for (int peer = awaitedBy(operation).nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            if (!gone.get(peer)) {
                someoneRemains |= peer != health.rank();
                if (!asked.get(peer) && peers.presence(peer).isGone()) {
                    messages.drain(peer);
                    newlyGone.set(peer, peers.isDrained(peer));
                }
                asked.set(peer);
            } else if (peers.presence(peer) == Presence.DEAD) {
                throw health.fail(death(operation, peer));
            } else {
                closed = peer;
            }
        }
        boolean alone = closed != WatchedWait.NOBODY
                && !someoneRemains
                && subjects.waits().size() == (blocked ? 1 : 0)
                && !subjects.mayAnotherThreadCall(blocked);
        if (!blocked && (!alone || movesAtLastTest != health.doorbells().moves())) {
            lastInCompany = now;
            movesAtLastTest = health.doorbells().moves();
        }
        if (operation.awaitsAnyone()
                ? alone && (blocked || now - lastInCompany > ALONE_NANOS)
                : closed != WatchedWait.NOBODY) {
            throw health.fail(mismatches.closedEarly(operation, closed));
        }
    }

    /** The oldest wait speaks for the rank, in the status file and in the search for a deadlock. */
    private void auditOldest(WatchedWait wait, long now) {
        boolean stuck = audit(wait);
        boolean alone = !subjects.mayAnotherThreadCall(true);
        boolean certain = alone && settings.get(Settings.DEADLOCK).equals("fail");
        if (stuck
                && certain
                && subjects.waits().size() == 1
                && awaited.cardinality() == 1
                && awaited.get(health.rank())) {
            throw health.fail(new Failure(
                    Failure.Kind.MISMATCH,
                    Failure.NO_RANK,
                    "rank " + health.rank() + " waits in " + wait.waitable().describe()
                            + " for itself. Start the matching call first, without blocking."));
        }
        if (longWait == null) {
            longWait = new LongWait(health, settings.get(Settings.WARN_AFTER), wait);
        }
        // What other threads move says nothing about this wait.
        longWait.look(stuck || !alone, certain, now);
    }

    /** Returns whether nothing has moved since the last audit of this wait. */
    private boolean audit(WatchedWait wait) {
        Waitable operation = wait.waitable();
        Optional<Failure> fault = examinePeers(operation, PEERS_PER_AUDIT);
        if (fault.isPresent()) {
            throw health.fail(fault.get());
        }
        boolean stuck = wait.movesAtLastAudit == health.doorbells().moves();
        wait.movesAtLastAudit = health.doorbells().moves();
        // A close counts once a whole pause has brought nothing, since what was sent before it may be on its way.
        int peer = awaited.nextSetBit(0);
        boolean hasClosed = peer >= 0 && !operation.awaitsAnyone() && mismatches.hasClosedBefore(operation, peer);
        wait.auditsSinceClose = hasClosed && peer == wait.closerAtLastAudit ? wait.auditsSinceClose + 1 : 0;
        if (wait.auditsSinceClose >= (stuck ? 1 : AUDITS_AFTER_CLOSE)) {
            throw health.fail(mismatches.closedEarly(operation, peer));
        }
        wait.closerAtLastAudit = hasClosed ? peer : WatchedWait.NOBODY;
        return stuck;
    }

    /** An operation that has ended awaits nobody, though its thread may not have woken yet. */
    private BitSet awaitedBy(Waitable operation) {
        awaited.clear();
        if (!operation.isDone()) {
            operation.addAwaited(awaited);
        }
        return awaited;
    }

    /** Looks at some of the communicator's ranks: one that is awaited, then the next few in turn. */
    private Optional<Failure> examinePeers(Waitable operation, int most) {
        RankGroup group = operation.group();
        IntStream inTurn = IntStream.range(0, Math.min(most, group.size()))
                .map(index -> group.worldRankOf(Math.floorMod(nextAudited++, group.size())));

        return IntStream.concat(awaitedBy(operation).stream().limit(1), inTurn)
                .distinct()
                .filter(peer -> peer != health.rank())
                .mapToObj(peer -> mismatches.compare(group, peer).or(() -> deathBeforeCall(operation, peer)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** A collective may be stalled on a slow rank, and would meet the dead one only after it. */
    private Optional<Failure> deathBeforeCall(Waitable operation, int peer) {
        boolean missed = !operation.isDone()
                && operation.stalledCall() > 0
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
        BitSet late = mismatches.ranksBehind(operation);
        BitSet blamed = late.isEmpty() ? awaitedBy(operation) : late;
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

    /** Fails the group, as in "rank 3 ... while it waited". */
    public Failure giveUp(String reason, Waitable operation) {
        return health.abort(reason + " while it waited in " + operation.describe() + ".");
    }
}
