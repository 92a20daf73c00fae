package io.muster.internal.profile;

import io.muster.internal.health.Diagnosis;
import io.muster.internal.text.TextTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The totals of any number of recordings, and what they say. */
final class Profile {
    private static final List<String> TITLES =
            List.of("call", "size", "algorithm", "count", "bytes", "time", "waiting", "moving");

    /** Below this share of the time in calls, waiting is not worth a name. */
    private static final double LITTLE_WAITING = 0.1;

    /** A rank is named if it explains this share of all waiting, and twice as much as any other rank. */
    private static final double LEAST_BLAME = 0.25;

    private final Map<Recording.Row, Recording.Totals> rows = new HashMap<>();
    private final BitSet ranks = new BitSet();

    /** How long others waited for each rank, less its own waiting: a rank that is late for that reason passes it on. */
    private final Map<Integer, Long> blame = new HashMap<>();

    private long unendedLateNanos;

    void add(Recording recording) {
        unendedLateNanos += recording.unendedLateNanos();
        ranks.set(recording.rank());
        recording.forEachRow((row, totals) -> rows.merge(row, totals, Recording.Totals::plus));
        for (int rank = 0; rank < recording.ranks(); rank++) {
            long waited = recording.waitedFor(rank);
            if (waited > 0) {
                blame.merge(rank, waited, Long::sum);
                blame.merge(recording.rank(), -waited, Long::sum);
            }
        }
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    String table() {
        List<List<String>> lines = new ArrayList<>(List.of(TITLES));
        rows.entrySet().stream()
                .sorted(Comparator.comparingLong(row -> -row.getValue().nanos()))
                .forEach(row -> lines.add(cells(row.getKey(), row.getValue())));
        return "time in calls, summed over " + Diagnosis.ranks(ranks) + "\n"
                + TextTable.of("lllrrrrr", lines).indent(2);
    }

    /** One sentence. */
    String verdict() {
        Recording.Totals unended = new Recording.Totals(0, 0, unendedLateNanos, unendedLateNanos);
        Recording.Totals all = rows.values().stream().reduce(unended, Recording.Totals::plus);
        if (all.calls() == 0 && unendedLateNanos == 0) {
            return "No call ended.";
        }
        double share = (double) all.lateNanos() / Math.max(1, all.nanos());
        String part = Math.round(100 * share) + "% of the " + time(all.nanos()) + " in calls"
                + (unendedLateNanos == 0 ? "" : " (" + time(unendedLateNanos) + " of it in calls that never ended)");
        if (share < LITTLE_WAITING) {
            return "Most time went to moving data: waiting for late ranks took " + part + ".";
        }
        List<Map.Entry<Integer, Long>> worst = blame.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
                .toList();
        boolean standsOut = worst.size() > 1
                && worst.get(0).getValue() >= LEAST_BLAME * all.lateNanos()
                && worst.get(0).getValue() >= 2 * worst.get(1).getValue();
        return standsOut
                ? "The others mostly waited for rank " + worst.get(0).getKey() + ": waiting took " + part + "."
                : "Waiting took " + part + ", but no one rank was the usual cause.";
    }

    private static List<String> cells(Recording.Row row, Recording.Totals totals) {
        return List.of(
                row.call(),
                size(row.sizeClass()),
                row.algorithm(),
                Long.toString(totals.calls()),
                TextTable.bytes(totals.bytes()),
                time(totals.nanos()),
                time(totals.lateNanos()),
                time(totals.nanos() - totals.lateNanos()));
    }

    private static String size(int sizeClass) {
        boolean last = sizeClass == RecordingLayout.SIZE_CLASSES - 1;
        String limit = TextTable.bytes(RecordingLayout.largestOf(last ? sizeClass - 1 : sizeClass));
        return (sizeClass == 0 ? "" : last ? "> " : "<= ") + limit.replace(".0", "");
    }

    private static String time(long nanos) {
        if (nanos >= 1e9) {
            return String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
        }
        return nanos >= 1e6
                ? String.format(Locale.ROOT, "%.1f ms", nanos / 1e6)
                : String.format(Locale.ROOT, "%.1f us", nanos / 1e3);
    }
}
