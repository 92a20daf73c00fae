package io.muster.internal.engine;

import io.muster.internal.shm.board.Mismatch;
import io.muster.internal.shm.board.Stamps;
import io.muster.internal.shm.status.CallEntry;
import io.muster.internal.shm.status.RankReport;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares this rank's recent calls with another's, and words the difference. Slow paths only. */
final class Mismatches {
    private static final String REMEDY = " All ranks must make the same calls in the same order.";

    private final Session session;
    private final Roster roster;

    Mismatches(Session session) {
        this.session = session;
        roster = session.roster();
    }

    /** Words what a transfer has shown. */
    Failure explain(Team team, Call call, Mismatch mismatch) {
        String place = "call " + call.facts().call + " on " + team.name() + ": ";
        String described = Signature.describe(call.signature(), call.facts().bytes);
        String peer = "rank " + team.rankOf(mismatch.peer());
        if (mismatch.sentBytes() == mismatch.expectedBytes()) {
            return compare(team, mismatch.peer())
                    .orElseGet(() -> mismatch(place + "rank " + team.rank() + " is in " + described + ", but " + peer
                            + " made another call there or before, and now " + roster.describe(mismatch.peer()) + "."
                            + REMEDY));
        }
        String sender =
                mismatch.peer() == session.rank() ? "a block for rank " + team.rank() + " has " : peer + " sends ";
        return mismatch(place + "in " + described + ", " + sender + amount(mismatch.sentBytes(), call) + " but rank "
                + team.rank() + " expects " + amount(mismatch.expectedBytes(), call)
                + ". Each receive count must equal the matching send count.");
    }

    /** The first call on a communicator in which a peer differs from this rank, as far as both still remember. */
    Optional<Failure> compare(Team team, int peer) {
        Map<Long, CallEntry> theirs = callsOn(team, peer);
        for (CallEntry mine : callsOn(team, session.rank()).values()) {
            CallEntry other = theirs.get(mine.number());
            if (other != null && !Stamps.agree(other.digest(), mine.digest())) {
                boolean lower = team.rank() < team.rankOf(peer);
                return Optional.of(
                        lower
                                ? differ(team, team.rank(), mine, team.rankOf(peer), other)
                                : differ(team, team.rankOf(peer), other, team.rank(), mine));
            }
        }
        return Optional.empty();
    }

    /** Words the close of a rank that an operation still needs. */
    Failure closedEarly(Operation operation, int peer) {
        String state = roster.presence(peer).isGone() ? roster.describe(peer) : "has closed that communicator";
        return compare(operation.team(), peer)
                .orElseGet(() -> new Failure(
                        Failure.Kind.MISMATCH,
                        peer,
                        "rank " + session.rank() + " waits in " + operation.describe() + " for rank " + peer
                                + ", which " + state + ". If that rank failed, its own error says why; otherwise"
                                + " it must make the same calls as the others before it closes."));
    }

    /**
     * Whether a peer has closed an operation's derived communicator, and so will never do its part. That is certain
     * for a collective that it has not made, and for a message if it left no request behind.
     */
    boolean hasClosedBefore(Operation operation, int peer) {
        Team team = operation.team();
        return team.isDerived()
                && roster.report(peer).stream()
                        .flatMap(report -> report.closings().stream())
                        .filter(close -> close.context() == team.context())
                        .anyMatch(close ->
                                operation instanceof Call ? close.number() <= team.currentCall() : close.bytes() == 0);
    }

    /** The ranks that have not reached the collective call that an operation is stalled in, or do not say. */
    BitSet ranksBehind(Operation operation) {
        BitSet behind = new BitSet();
        Team team = operation.team();
        for (int rank = 0; operation instanceof Call && rank < team.size(); rank++) {
            int peer = team.worldRankOf(rank);
            behind.set(
                    peer,
                    roster.report(peer).map(report -> isBehind(team, report)).orElse(true));
        }
        return behind;
    }

    static boolean isBehind(Team team, RankReport report) {
        return Diagnosis.isBehind(report, true, team.context(), team.currentCall());
    }

    private Map<Long, CallEntry> callsOn(Team team, int rank) {
        Map<Long, CallEntry> calls = new TreeMap<>();
        roster.report(rank).stream()
                .flatMap(report -> Stream.concat(report.calls().stream(), report.closings().stream()))
                .filter(call -> call.context() == team.context())
                .forEach(call -> calls.put(call.number(), call));
        return calls;
    }

    private static Failure differ(Team team, int rank, CallEntry call, int otherRank, CallEntry other) {
        String described = Signature.describe(call.signature(), call.bytes());
        String otherDescribed = Signature.describe(other.signature(), other.bytes());
        String place = "call " + call.number() + " on " + team.name() + ": ";
        if (!described.equals(otherDescribed)) {
            return mismatch(place + "rank " + rank + " is in " + described + " but rank " + otherRank + " is in "
                    + otherDescribed + "." + REMEDY);
        }
        String both = place + "ranks " + rank + " and " + otherRank + " are both in " + described + ", but ";
        if (!call.algorithm().equals(other.algorithm())) {
            return mismatch(both + "with the algorithms " + call.algorithm() + " and " + other.algorithm()
                    + ". All ranks must have the same settings, and all or none must call in place.");
        }
        return mismatch(both + "their counts differ, or an earlier call did." + REMEDY);
    }

    private static String amount(long bytes, Call call) {
        int unit = call.facts().unitBytes;
        return unit > 1 && bytes % unit == 0 ? bytes / unit + " elements (" + bytes + " bytes)" : bytes + " bytes";
    }

    private static Failure mismatch(String message) {
        return new Failure(Failure.Kind.MISMATCH, Failure.NO_RANK, message);
    }
}
