package io.muster.internal.health;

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
public final class Mismatches {
    private static final String REMEDY = " All ranks must make the same calls in the same order.";

    private final Health health;
    private final Peers peers;

    public Mismatches(Health health) {
        this.health = health;
        peers = health.peers();
    }

    /** Words what a transfer has shown. */
    public Failure explain(RankGroup group, long call, long signature, long bytes, Mismatch mismatch) {
        String place = "call " + call + " on " + group.name() + ": ";
        String described = Signature.describe(signature, bytes);
        String peer = "rank " + group.rankOf(mismatch.peer());
        if (mismatch.sentBytes() == mismatch.expectedBytes()) {
            return compare(group, mismatch.peer())
                    .orElseGet(() -> mismatch(place + "rank " + group.rank() + " is in " + described + ", but " + peer
                            + " made another call there or before, and now " + peers.describe(mismatch.peer()) + "."
                            + REMEDY));
        }
        String sender =
                mismatch.peer() == health.rank() ? "a block for rank " + group.rank() + " has " : peer + " sends ";
        return mismatch(
                place + "in " + described + ", " + sender + amount(mismatch.sentBytes(), signature) + " but rank "
                        + group.rank() + " expects " + amount(mismatch.expectedBytes(), signature)
                        + ". Each receive count must equal the matching send count.");
    }

    /** The first call on a communicator in which a peer differs from this rank, as far as both still remember. */
    Optional<Failure> compare(RankGroup group, int peer) {
        Map<Long, CallEntry> theirs = callsOn(group, peer);
        for (CallEntry mine : callsOn(group, health.rank()).values()) {
            CallEntry other = theirs.get(mine.number());
            if (other != null && !Stamps.agree(other.digest(), mine.digest())) {
                boolean lower = group.rank() < group.rankOf(peer);
                return Optional.of(
                        lower
                                ? differ(group, group.rank(), mine, group.rankOf(peer), other)
                                : differ(group, group.rankOf(peer), other, group.rank(), mine));
            }
        }
        return Optional.empty();
    }

    /** Words the close of a rank that an operation still needs. */
    Failure closedEarly(Waitable operation, int peer) {
        String state = peers.presence(peer).isGone() ? peers.describe(peer) : "has closed that communicator";
        return compare(operation.group(), peer)
                .orElseGet(() -> new Failure(
                        Failure.Kind.MISMATCH,
                        peer,
                        "rank " + health.rank() + " waits in " + operation.describe() + " for rank " + peer
                                + ", which " + state + ". If that rank failed, its own error says why; otherwise"
                                + " it must make the same calls as the others before it closes."));
    }

    /**
     * Whether a peer has closed an operation's derived communicator, and so will never do its part. That is certain
     * for a collective that it has not made, and for a message if it left no request behind.
     */
    boolean hasClosedBefore(Waitable operation, int peer) {
        RankGroup group = operation.group();
        return group.isDerived()
                && peers.report(peer).stream()
                        .flatMap(report -> report.closings().stream())
                        .filter(close -> close.context() == group.context())
                        .anyMatch(close -> operation.stalledCall() > 0
                                ? close.number() <= operation.stalledCall()
                                : close.bytes() == 0);
    }

    /** The ranks that have not reached the collective call that an operation is stalled in, or do not say. */
    BitSet ranksBehind(Waitable operation) {
        BitSet behind = new BitSet();
        RankGroup group = operation.group();
        for (int rank = 0; operation.stalledCall() > 0 && rank < group.size(); rank++) {
            int peer = group.worldRankOf(rank);
            behind.set(
                    peer,
                    peers.report(peer)
                            .map(report -> isBehind(operation, report))
                            .orElse(true));
        }
        return behind;
    }

    static boolean isBehind(Waitable operation, RankReport report) {
        return Diagnosis.isBehind(report, true, operation.group().context(), operation.stalledCall());
    }

    private Map<Long, CallEntry> callsOn(RankGroup group, int rank) {
        Map<Long, CallEntry> calls = new TreeMap<>();
        peers.report(rank).stream()
                .flatMap(report -> Stream.concat(report.calls().stream(), report.closings().stream()))
                .filter(call -> call.context() == group.context())
                .forEach(call -> calls.put(call.number(), call));
        return calls;
    }

    private static Failure differ(RankGroup group, int rank, CallEntry call, int otherRank, CallEntry other) {
        String described = Signature.describe(call.signature(), call.bytes());
        String otherDescribed = Signature.describe(other.signature(), other.bytes());
        String place = "call " + call.number() + " on " + group.name() + ": ";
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

    private static String amount(long bytes, long signature) {
        int unit = Signature.unitBytes(signature);
        return unit > 1 && bytes % unit == 0 ? bytes / unit + " elements (" + bytes + " bytes)" : bytes + " bytes";
    }

    private static Failure mismatch(String message) {
        return new Failure(Failure.Kind.MISMATCH, Failure.NO_RANK, message);
    }
}
