package io.muster.internal.launcher.health;

import io.muster.internal.health.Diagnosis;
import io.muster.internal.shm.status.RankReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The status of groups, for people. */
final class StatusTable {
    private static final List<String> TITLES =
            List.of("rank", "pid", "state", "call", "algorithm", "waits for", "waited", "moved", "shared");

    private StatusTable() {}

    static String of(List<GroupStatus> groups) {
        return groups.stream().map(StatusTable::section).collect(Collectors.joining("\n"));
    }

    /** Names and reasons are users' text, which must not steer the terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    static String bytes(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), " KMGTPE".charAt(power));
    }

    private static String section(GroupStatus group) {
        List<List<String>> lines = new ArrayList<>(List.of(TITLES));
        group.rows.forEach(row -> lines.add(cells(row)));
        String format = IntStream.range(0, TITLES.size())
                .map(column -> lines.stream()
                        .mapToInt(cells -> cells.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "  %-" + width + "s")
                .collect(Collectors.joining());
        return lines.stream()
                .map(cells -> String.format(format, cells.toArray()).stripTrailing())
                .collect(
                        Collectors.joining("\n", printable(group.name) + "\n", "\n" + printable(group.verdict) + "\n"));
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
                row.waitedMillis()
                        .map(millis -> String.format(Locale.ROOT, "%.1f s", millis / 1000.0))
                        .orElse(""),
                report.map(known -> bytes(known.bytesMoved())).orElse(""),
                report.map(known -> bytes(known.bytesHeld())).orElse(""));
    }
}
