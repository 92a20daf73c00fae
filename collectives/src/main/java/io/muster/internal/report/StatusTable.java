package io.muster.internal.report;

import static io.muster.internal.text.TextTable.bytes;

import io.muster.internal.health.Diagnosis;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.ShuffleSlot;
import io.muster.internal.shm.status.ShuffleSlot.Counter;
import io.muster.internal.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The status of groups, for people. */
public final class StatusTable {
    private static final List<String> TITLES =
            List.of("rank", "pid", "state", "call", "algorithm", "waits for", "waited", "moved", "shared");

    private static final List<String> SHUFFLE_TITLES =
            List.of("shuffle", "rank", "peer", "sent", "received", "held back", "unread", "kept", "budget");

    private StatusTable() {}

    public static String of(List<GroupStatus> groups) {
        return groups.stream().map(StatusTable::section).collect(Collectors.joining("\n"));
    }

    /** Names and reasons are users' text, which must not steer the terminal. */
    public static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    private static String section(GroupStatus group) {
        List<List<String>> shuffles = ShuffleRow.of(group).stream()
                .filter(row -> !row.isIdle())
                .map(StatusTable::cells)
                .toList();
        return printable(group.name) + "\n"
                + table(TITLES, group.rows.stream().map(StatusTable::cells).toList())
                + (shuffles.isEmpty() ? "" : table(SHUFFLE_TITLES, shuffles))
                + printable(group.verdict) + "\n";
    }

    private static String table(List<String> titles, List<List<String>> rows) {
        List<List<String>> lines = new ArrayList<>(List.of(titles));
        lines.addAll(rows);
        return TextTable.of("l".repeat(titles.size()), lines).indent(2);
    }

    private static List<String> cells(ShuffleRow row) {
        ShuffleSlot.Line line = row.line();
        return List.of(
                printable(row.name()),
                Integer.toString(row.rank()),
                line.firstPeer() + (line.lastPeer() == line.firstPeer() ? "" : "-" + line.lastPeer()),
                row.get(Counter.RECORDS_SENT) + " in " + bytes(row.get(Counter.BYTES_SENT)),
                row.get(Counter.RECORDS_RECEIVED) + " in " + bytes(row.get(Counter.BYTES_RECEIVED)),
                seconds(TimeUnit.NANOSECONDS.toMillis(row.get(Counter.HELD_BACK_NANOS))),
                bytes(row.get(Counter.BYTES_UNREAD)),
                bytes(row.get(Counter.BYTES_KEPT)),
                bytes(row.budget()));
    }

    private static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }

    private static List<String> cells(GroupStatus.Row row) {
        Optional<RankReport> report = row.standing().report();
        return List.of(
                Integer.toString(row.standing().rank()),
                report.map(known -> Long.toString(known.process())).orElse(""),
                row.standing().state().toString(),
                printable(row.call()),
                printable(row.algorithm()),
                Diagnosis.numbers(row.waitsFor()),
                row.waitedMillis().map(StatusTable::seconds).orElse(""),
                report.map(known -> bytes(known.bytesMoved())).orElse(""),
                report.map(known -> bytes(known.bytesHeld())).orElse(""));
    }
}
