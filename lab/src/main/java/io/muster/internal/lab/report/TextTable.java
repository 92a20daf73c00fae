package io.muster.internal.lab.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns as wide as their widest cell. */
public final class TextTable {
    private final String alignment;
    private final List<List<String>> rows = new ArrayList<>();

    /** The alignment has an {@code l} or {@code r} for each column. */
    public TextTable(String alignment, String... headings) {
        this.alignment = alignment;
        add(headings);
    }

    public void add(String... cells) {
        rows.add(List.of(cells));
    }

    @Override
    public String toString() {
        int[] widths = new int[alignment.length()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow());
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.append(alignment.charAt(column) == 'l' ? cell + padding : padding + cell)
                        .append("  ");
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
