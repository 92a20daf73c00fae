package io.muster.internal.lab.bench;

import io.muster.internal.settings.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads a traffic matrix as people and spreadsheets save it. Rows and columns in messages count from 1. */
public final class MatrixCsv {
    private static final long LARGEST_BLOCK = 1L << 40;
    private static final Pattern NUMERIC = Pattern.compile("[-+(\\p{Pd}\\p{Sm}]?[.,]?\\d.*");
    private static final Pattern WHOLE = Pattern.compile("\\+?(\\d+)(?:[.,]0{1,2}|[.,]0{4,})?");
    private static final Pattern SCIENTIFIC = Pattern.compile("\\d+(\\.\\d+)?[eE]\\+?\\d{1,2}");
    private static final Pattern SEPARATOR_HINT = Pattern.compile("(?i)\"?sep=(.)\"?\\s*");

    private record Row(long number, List<String> cells) {
        boolean hasNumbers() {
            return cells.stream().anyMatch(MatrixCsv::isNumeric);
        }

        boolean isRemark() {
            return cells.isEmpty() || cells.get(0).startsWith("#");
        }
    }

    private final String source;

    private MatrixCsv(String source) {
        this.source = source;
    }

    /** Throws {@link IllegalArgumentException}, with the row and column, unless the text is a square of sizes. */
    public static TrafficMatrix parse(String text, String source) {
        return new MatrixCsv(source).matrix(text);
    }

    private TrafficMatrix matrix(String text) {
        List<Row> rows = rows(text.replaceAll("[\\p{Zs}]", " "));
        rows.removeIf(Row::isRemark);
        Row header = null;
        while (!rows.isEmpty() && isHeading(rows.get(0), rows.size())) {
            header = rows.remove(0);
        }
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(
                    source + " has no numbers. Expected a row for each sender, with the bytes for each receiver.");
        }
        int first = firstColumn(rows, header);
        long[][] bytes = new long[rows.size()][rows.size()];
        int width = rows.get(0).cells().size();
        for (Row row : rows) {
            if (row.cells().size() != width) {
                throw problem(
                        row,
                        Math.min(width, row.cells().size()),
                        "this row has " + row.cells().size() + " cells, but row "
                                + rows.get(0).number() + " has " + width + ". Write 0 for no data");
            }
        }
        if (width - first != rows.size()) {
            throw problem(
                    rows.get(0),
                    Math.min(width, first + rows.size()),
                    "there are " + rows.size() + " rows of " + (width - first)
                            + " sizes. Give one row and one column for each rank, and no totals");
        }
        for (int sender = 0; sender < bytes.length; sender++) {
            for (int receiver = 0; receiver < bytes.length; receiver++) {
                bytes[sender][receiver] = size(rows.get(sender), first + receiver);
            }
        }
        if (header != null && first > 0) {
            checkOrder(header, rows, first);
        }
        return new TrafficMatrix(source, bytes);
    }

    /** A title, the receivers' names, or their numbers above as many rows. */
    private static boolean isHeading(Row row, int rowsLeft) {
        List<String> cells = row.cells();
        List<String> numbers = cells.stream().filter(MatrixCsv::isNumeric).toList();
        boolean countsRanks = numbers.size() == rowsLeft - 1
                && numbers.size() > 1
                && isCount(numbers)
                && (numbers.get(0).equals("0") || numbers.size() < cells.size());
        return !row.hasNumbers() || countsRanks;
    }

    private static boolean isCount(List<String> cells) {
        int start = cells.get(0).equals("1") ? 1 : 0;
        return IntStream.range(0, cells.size()).allMatch(i -> cells.get(i).equals(Integer.toString(start + i)));
    }

    /** Passes over a margin and the senders' names or, under a header, their numbers. */
    private static int firstColumn(List<Row> rows, @Nullable Row header) {
        int spare = rows.stream().mapToInt(row -> row.cells().size()).min().orElseThrow() - rows.size();
        int first = 0;
        while (first < spare) {
            List<String> column = column(rows, first);
            if (column.stream().anyMatch(MatrixCsv::isNumeric) && !(header != null && isCount(column))) {
                break;
            }
            first++;
        }
        return first;
    }

    private static List<String> column(List<Row> rows, int index) {
        return rows.stream().map(row -> row.cells().get(index)).toList();
    }

    /** Ranks follow from the position, so rows that are sorted otherwise than the columns would be misread. */
    private void checkOrder(Row header, List<Row> rows, int first) {
        List<String> senders = column(rows, first - 1);
        List<String> receivers = header.cells()
                .subList(
                        Math.max(0, header.cells().size() - rows.size()),
                        header.cells().size());
        for (int rank = 0; rank < receivers.size(); rank++) {
            if (receivers.contains(senders.get(rank)) && !receivers.get(rank).equals(senders.get(rank))) {
                throw problem(
                        rows.get(rank),
                        first - 1,
                        "the sender is '" + senders.get(rank) + "', but the receiver" + " in that place is '"
                                + receivers.get(rank) + "'. Put rows and columns in the same order");
            }
        }
    }

    private long size(Row row, int column) {
        String cell = row.cells().get(column);
        Matcher whole = WHOLE.matcher(cell);
        try {
            long bytes = SCIENTIFIC.matcher(cell).matches()
                    ? new BigDecimal(cell).longValueExact()
                    : Values.bytes(whole.matches() ? whole.group(1) : cell);
            if (bytes <= LARGEST_BLOCK) {
                return bytes;
            }
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw problem(
                    row,
                    column,
                    "'" + cell + "' is no size. Expected a whole number of bytes, 0 or more,"
                            + " without thousands separators, as in 0, 4096 or 4K");
        }
        throw problem(row, column, "'" + cell + "' is above the limit of 1024G");
    }

    private List<Row> rows(String text) {
        char separator = separator(text);
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(separator == ',' || separator == ';')
                .get();
        List<Row> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord record : parser) {
                List<String> cells = new ArrayList<>();
                record.stream()
                        .map(String::strip)
                        .filter(cell -> separator != ' ' || !cell.isEmpty())
                        .forEach(cells::add);
                while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
                    cells.remove(cells.size() - 1);
                }
                rows.add(new Row(record.getRecordNumber(), cells));
            }
        } catch (IOException | UncheckedIOException e) {
            throw new IllegalArgumentException(source + " is not CSV: " + e.getMessage(), e);
        }
        return rows;
    }

    /** The one that a spreadsheet's first line names, else the first that the last row of numbers has. */
    private static char separator(String text) {
        Matcher hint = SEPARATOR_HINT.matcher(text.lines().findFirst().orElse(""));
        if (hint.matches()) {
            return hint.group(1).charAt(0);
        }
        String last = text.lines()
                .map(String::strip)
                .filter(line -> !line.startsWith("#") && line.chars().anyMatch(Character::isDigit))
                .reduce("", (earlier, later) -> later);
        return (char) ";\t|, "
                .chars()
                .filter(candidate -> last.indexOf(candidate) >= 0)
                .findFirst()
                .orElse(',');
    }

    private static boolean isNumeric(String cell) {
        return NUMERIC.matcher(cell).matches();
    }

    private IllegalArgumentException problem(Row row, int column, String what) {
        return new IllegalArgumentException(
                source + ", row " + row.number() + ", column " + (column + 1) + ": " + what + ".");
    }
}
