package io.muster.internal.bootstrap;

import io.muster.internal.comm.Membership;
import io.muster.internal.comm.Session;
import io.muster.internal.health.Failure;
import io.muster.internal.health.Health;
import io.muster.internal.health.LongWait;
import io.muster.internal.health.Peers;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Ballot;
import io.muster.internal.shm.status.RankReport;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Consensus among the survivors of a failed group, in rounds, however many more die meanwhile.
 *
 * <p>A rank writes only its own ballot. It copies the decision of the nearest lower rank that has cast one, passing
 * over only ranks that are gone; if all lower ranks are gone, it decides for itself. It then waits until the highest
 * rank that remains has cast its ballot, by when all that remain have. So when the first rank returns, every living
 * rank holds what the lowest of them cast. This needs a rank that is thought gone to be gone, which the kernel's locks
 * ensure on one machine and only a cut network can break.
 */
final class Agreement {
    private static final long SHORTEST_PAUSE_NANOS = 200_000;
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;
    private static final int PAUSES_PER_WAIT = 8;

    private final Health health;
    private final Peers peers;
    private final Membership membership;
    private final int rank;
    private final int size;
    private long step;
    private int nextAsked;

    /** Throws unless the group has failed, and this rank may still take part. */
    Agreement(Session session) {
        health = session.health();
        peers = health.peers();
        membership = session.membership();
        rank = health.rank();
        size = health.size();
        // Refuses a call from an op.
        session.engine().enter();
        session.engine().leave();
        checkOpen();
        Failure cause = Failure.decode(membership
                .status()
                .cause()
                .orElseThrow(() -> new IllegalStateException(
                        "the group has not failed. To leave ranks out of a working one, use split.")));
        if (cause.rank() == rank) {
            withdraw();
            throw refusal("rank " + rank + " is left out, since the group failed through it: " + cause.getMessage());
        }
        if (!session.claimShrink() || ballotOf(rank).step() != 0) {
            throw new IllegalStateException("rank " + rank + " has called shrink on this communicator before, or has"
                    + " given up. If that returned a communicator, use it.");
        }
    }

    static Failure refusal(String message) {
        return new Failure(Failure.Kind.REFUSED, Failure.NO_RANK, message);
    }

    /** Tells the others how this rank stands. It begins a round. */
    void report(String text) {
        health.record().cast(new Ballot(++step, text));
    }

    /** Ends a round. Whoever decides does so from the reports, by rank, of all that remain. */
    String decide(Function<SortedMap<Integer, String>, String> decider) {
        long reportStep = step++;
        String decision = nearestBallot(rank - 1, -1).orElseGet(() -> decider.apply(reports(reportStep)));
        health.record().cast(new Ballot(step, decision));
        nearestBallot(size - 1, rank);
        return decision;
    }

    /**
     * Whether one of these ranks is gone, or has already begun the next round with a report that is not empty. Each
     * call reads the report of one.
     */
    boolean hasDropout(BitSet ranks) {
        int next = ranks.nextSetBit(nextAsked);
        int asked = next >= 0 ? next : ranks.nextSetBit(0);
        nextAsked = asked + 1;
        Ballot ballot = ballotOf(asked);
        return health.isClosed()
                || ballot.isWithdrawal()
                || (ballot.step() > step && !ballot.text().isEmpty())
                || ranks.stream().anyMatch(peer -> peers.presence(peer).isGone());
    }

    /** As {@link Peers#newRendezvous}. */
    String newRendezvous(BitSet ranks) {
        return peers.newRendezvous(ranks);
    }

    /** What a rank is told that the others have thought gone. */
    Failure leftOut() {
        return refusal("rank " + rank + " is left out, since the others could not reach it.");
    }

    /** Lets the others go on without this rank. */
    void withdraw() {
        health.record().cast(Ballot.WITHDRAWAL);
    }

    /** Throws if the caller will wait no longer. */
    void checkCaller() {
        checkOpen();
        if (Thread.currentThread().isInterrupted() || membership.cancelled().getAsBoolean()) {
            throw new Failure(Failure.Kind.ABORTED, rank, "rank " + rank + " was interrupted or cancelled in shrink.");
        }
    }

    private SortedMap<Integer, String> reports(long reportStep) {
        SortedMap<Integer, String> reports = new TreeMap<>();
        for (int peer = rank; peer < size; peer++) {
            int reporter = peer;
            await(peer, reportStep).ifPresent(text -> reports.put(reporter, text));
        }
        return reports;
    }

    /** The ballot of this step from the highest rank of a range that casts one. */
    private Optional<String> nearestBallot(int from, int downToExclusive) {
        Optional<String> text = Optional.empty();
        for (int peer = from; peer > downToExclusive && text.isEmpty(); peer--) {
            text = await(peer, step);
        }
        return text;
    }

    /** Waits until a rank has come as far as a step, or is gone. */
    private Optional<String> await(int peer, long wantedStep) {
        long start = System.nanoTime();
        long warnAfter = membership.settings().get(Settings.WARN_AFTER).toNanos();
        Optional<Duration> timeout = membership.settings().find(Settings.TIMEOUT);
        while (true) {
            boolean gone = peers.presence(peer).isGone();
            Ballot ballot = gone ? Ballot.WITHDRAWAL : ballotOf(peer);
            // After a close from another thread, what was just read is blank.
            checkCaller();
            if (ballot.isWithdrawal()) {
                return Optional.empty();
            }
            if (peer < rank && ballot.step() > wantedStep) {
                throw leftOut();
            }
            if (ballot.step() >= wantedStep) {
                return Optional.of(ballot.text());
            }
            long waited = System.nanoTime() - start;
            if (timeout.isPresent() && waited > timeout.get().toNanos()) {
                throw new Failure(
                        Failure.Kind.TIMEOUT,
                        Failure.NO_RANK,
                        "rank " + rank + " waited " + timeout.get().toMillis() + " ms: " + whyItWaits(peer)
                                + ". Every rank must shrink or close.");
            }
            if (waited > warnAfter) {
                warnAfter = Long.MAX_VALUE;
                LongWait.warn(rank, waited, whyItWaits(peer));
            }
            LockSupport.parkNanos(Math.min(LONGEST_PAUSE_NANOS, SHORTEST_PAUSE_NANOS + waited / PAUSES_PER_WAIT));
        }
    }

    /** The awaited rank may itself be waiting, for one that has yet to begin. */
    private String whyItWaits(int awaited) {
        int blamed = awaited;
        for (int peer = size - 1; peer >= 0; peer--) {
            if (!peers.presence(peer).isGone() && ballotOf(peer).step() == 0) {
                blamed = peer;
            }
        }
        return "shrink needs rank " + blamed + ", which " + peers.describe(blamed);
    }

    private Ballot ballotOf(int peer) {
        return peers.report(peer).map(RankReport::ballot).orElse(new Ballot(0, ""));
    }

    private void checkOpen() {
        if (health.isClosed()) {
            health.check();
        }
    }
}
