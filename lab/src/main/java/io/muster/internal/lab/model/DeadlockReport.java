package io.muster.internal.lab.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Says why ranks can go no further. */
final class DeadlockReport {
    private static final int LONGEST_REPORT = 8;

    /** {@code rank} waits for something that {@code peer} must do. */
    record Wait(int rank, int peer, String what) {
        @Override
        public String toString() {
            return "rank " + rank + " waits " + what;
        }
    }

    private DeadlockReport() {}

    /** Follows the waits from a stalled rank until they close a cycle or reach a rank that has ended. */
    static Fault explain(List<Rank> ranks, Rank stalled) {
        List<Wait> path = new ArrayList<>();
        Map<Integer, Integer> placeInPath = new HashMap<>();
        int at = stalled.number();
        while (placeInPath.putIfAbsent(at, path.size()) == null) {
            List<Wait> waits = ranks.get(at).waits();
            if (waits.isEmpty()) {
                return new Fault(Fault.Kind.DEADLOCK, "rank " + at + " waits for a message from nobody.");
            }
            for (Wait wait : waits) {
                if (ranks.get(wait.peer()).hasEnded()) {
                    return new Fault(
                            Fault.Kind.UNMATCHED_TRANSFER,
                            wait + ", but the plan of rank " + wait.peer() + " has ended.");
                }
            }
            path.add(waits.get(0));
            at = waits.get(0).peer();
        }
        List<Wait> cycle = path.subList(Objects.requireNonNull(placeInPath.get(at)), path.size());
        String lines =
                cycle.stream().limit(LONGEST_REPORT).map(wait -> "\n  " + wait).collect(Collectors.joining());
        String rest = cycle.size() > LONGEST_REPORT ? "\n  and so on, back to rank " + at : "";
        return new Fault(
                Fault.Kind.DEADLOCK,
                "a cycle of " + Plurals.count(cycle.size(), "wait") + ". A send need not end before its receive starts."
                        + lines + rest);
    }
}
