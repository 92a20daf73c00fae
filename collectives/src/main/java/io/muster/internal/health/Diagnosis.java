package io.muster.internal.health;

import io.muster.internal.health.RankSnapshot.State;
import io.muster.internal.shm.status.CallEntry;
import io.muster.internal.shm.status.GroupSnapshot;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.Wait;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Who waits for whom, and why.
 *
 * @param states by rank
 */
public record Diagnosis(List<RankSnapshot> states) {
    private static final int MOST_CLAUSES = 4;
    private static final int MOST_RUNS = 16;

    public static Diagnosis of(GroupSnapshot snapshot) {
        List<GroupSnapshot.Member> members = snapshot.members();
        boolean formed = members.stream().anyMatch(member -> member.presence() == Presence.LIVE);
        List<RankSnapshot> states = new ArrayList<>();
        for (GroupSnapshot.Member member : members) {
            states.add(
                    formed && member.presence() == Presence.ABSENT
                            ? RankSnapshot.unseen(states.size(), State.ELSEWHERE)
                            : RankSnapshot.onThisMachine(
                                    states.size(), member.presence(), member.report(), snapshot.file()));
        }
        return new Diagnosis(states);
    }

    /** As in "rank 2" or "ranks 0, 1, 3-9". */
    public static String ranks(BitSet ranks) {
        return (ranks.cardinality() == 1 ? "rank " : "ranks ") + numbers(ranks);
    }

    /** As in "0, 1, 3-9". */
    public static String numbers(BitSet ranks) {
        StringJoiner runs = new StringJoiner(", ");
        int first = ranks.nextSetBit(0);
        for (int run = 0; first >= 0 && run < MOST_RUNS; run++) {
            int last = ranks.nextClearBit(first) - 1;
            runs.add(last == first ? "" + first : first + (last == first + 1 ? ", " : "-") + last);
            first = ranks.nextSetBit(last + 1);
        }
        return runs
                + (first < 0 ? "" : " and " + ranks.get(first, ranks.length()).cardinality() + " more");
    }

    /** Whether a rank has surely not begun a collective. One whose ring has forgotten the communicator may have. */
    static boolean isBehind(RankReport report, boolean knownMember, long context, long call) {
        OptionalLong latest = report.calls().stream()
                .filter(entry -> entry.context() == context)
                .mapToLong(CallEntry::number)
                .max();
        return latest.isPresent() ? latest.getAsLong() < call : knownMember && report.remembersAllCalls();
    }

    /** The ranks that a wait is stalled on, and those that have not reached its collective. */
    public BitSet awaitedIn(Wait wait) {
        BitSet awaited = wait.awaited().get(0, states.size());
        for (int rank = 0; wait.call() > 0 && rank < states.size(); rank++) {
            // Context 0 is that of the joined communicator, which has every rank.
            if (states.get(rank).report().stream()
                    .anyMatch(report -> isBehind(report, wait.context() == 0, wait.context(), wait.call()))) {
                awaited.set(rank);
            }
        }
        return awaited;
    }

    /** As in "ranks 0, 1, 3 wait in barrier #8 on world for rank 2, which is alive and outside Muster". */
    public String verdict() {
        BitSet joining = ranksIn(State.JOINING);
        if (!joining.isEmpty()) {
            BitSet absent = ranksIn(State.ABSENT);
            return "the group is forming" + (absent.isEmpty() ? "" : ", without " + ranks(absent) + " on this machine");
        }
        Map<String, Stall> stalls = new LinkedHashMap<>();
        for (RankSnapshot each : states) {
            each.longWait()
                    .ifPresent(wait -> stalls.computeIfAbsent(
                                    wait.what(), what -> new Stall(what, new BitSet(), awaitedIn(wait)))
                            .add(each.rank(), wait.awaited().get(0, states.size())));
        }
        if (stalls.isEmpty()) {
            BitSet amiss = ranksIn(State.DEAD);
            amiss.or(ranksIn(State.STOPPED));
            return "no rank is in a long wait" + (amiss.isEmpty() ? "" : ", but there is " + conditions(amiss));
        }
        // The waits for a rank that does not itself wait explain the others, and so come first.
        BitSet waiting = ranksIn(State.WAITING);
        return stalls.values().stream()
                        .sorted(Comparator.comparing(
                                stall -> stall.awaited.stream().allMatch(waiting::get)))
                        .limit(MOST_CLAUSES)
                        .map(this::describe)
                        .collect(Collectors.joining("; "))
                + (stalls.size() > MOST_CLAUSES ? "; and " + (stalls.size() - MOST_CLAUSES) + " more waits" : "");
    }

    private String describe(Stall stall) {
        BitSet others = (BitSet) stall.awaited.clone();
        others.andNot(stall.waiters);
        boolean one = stall.waiters.cardinality() == 1;
        String whom = others.isEmpty() ? (one ? "itself" : "each other") : conditions(others);
        return ranks(stall.waiters) + (one ? " waits in " : " wait in ") + stall.what + " for " + whom;
    }

    private String conditions(BitSet ranks) {
        Map<String, BitSet> alike = new LinkedHashMap<>();
        ranks.stream()
                .forEach(rank -> alike.computeIfAbsent(states.get(rank).condition(), condition -> new BitSet())
                        .set(rank));
        return alike.entrySet().stream()
                .limit(MOST_CLAUSES)
                .map(entry -> ranks(entry.getValue())
                        + (entry.getValue().cardinality() == 1 ? ", which " : ", each of which ")
                        + entry.getKey())
                .collect(Collectors.joining(", and "));
    }

    private BitSet ranksIn(State state) {
        BitSet ranks = new BitSet();
        states.forEach(each -> ranks.set(each.rank(), each.state() == state));
        return ranks;
    }

    /** The ranks that wait in one call. */
    private record Stall(String what, BitSet waiters, BitSet awaited) {
        void add(int waiter, BitSet stalledOn) {
            waiters.set(waiter);
            awaited.or(stalledOn);
        }
    }
}
