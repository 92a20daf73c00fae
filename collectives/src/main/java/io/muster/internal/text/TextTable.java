package io.muster.internal.text;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays out rows in columns as wide as their widest cell. */
public final class TextTable {
    private TextTable() {}

    /** The alignment has an {@code l} or {@code r} for each column. */
    public static String of(String alignment, List<List<String>> rows) {
        String format = IntStream.range(0, alignment.length())
                .mapToObj(column -> (alignment.charAt(column) == 'l' ? "%-" : "%") + width(rows, column) + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> String.format(Locale.ROOT, format, row.toArray()).stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    /** As in {@code 1.5 MiB}. */
    public static String bytes(long bytes) {
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
        return power == 0
                ? bytes + " B"
                : String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), " KMGTPE".charAt(power));
    }

    private static int width(List<List<String>> rows, int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).reduce(1, Math::max);
    }
}
