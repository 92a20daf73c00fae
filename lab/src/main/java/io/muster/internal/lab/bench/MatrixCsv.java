package io.muster.internal.lab.bench;

import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Reads a traffic matrix as people and spreadsheets save it. Rows and columns in messages count from 1. */
public final class MatrixCsv {
    private static final long LARGEST_BLOCK = 1L << 40;
    private static final Pattern NUMERIC = Pattern.compile("[-+(\\p{Pd}\\p{Sm}]?[.,]?\\d.*");
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    /** Starts with a digit but is no attempt at a size: an IP address, anything with a port, or a host like 3com. */
    private static final Pattern HOST = Pattern.compile(
            "(?i)(" + OCTET + "[.-]){3}" + OCTET + "(\\D.*)?|.*:.*|\\d+([-_.][a-z]|(?![kmgtb]|e[-+]?\\d)[a-z]).*");

    private static final Pattern WHOLE = Pattern.compile("\\+?(\\d+)(?:[.,]0{1,2}|[.,]0{4,})?");
    private static final Pattern SCIENTIFIC = Pattern.compile("\\d+(\\.\\d+)?[eE]\\+?\\d{1,2}");
    private static final Pattern FAILED_FORMULA = Pattern.compile("#N/A|#[A-Z/0]+[!?]");
    private static final Pattern SEPARATOR_HINT = Pattern.compile("(?i)\"?sep=(.)\"?\\s*");

    private record Row(long number, List<String> cells) {
        boolean hasNumbers() {
            return cells.stream().anyMatch(MatrixCsv::isNumeric);
        }

        /** The number of empty cells at the start. */
        int margin() {
            return (int) cells.stream().takeWhile(String::isEmpty).count();
        }

        boolean isRemark() {
            return cells.isEmpty()
                    || (cells.get(0).startsWith("#")
                            && !FAILED_FORMULA.matcher(cells.get(0)).matches());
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
        boolean named = false;
        while (!named && !rows.isEmpty()) {
            named = namesTheRowsBelow(rows);
            if (!named && !isHeading(rows.get(0), rows.size())) {
                break;
            }
            header = rows.remove(0);
        }
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(
                    source + " has no numbers. Expected a row for each sender, with the bytes for each receiver.");
        }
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
        List<Integer> columns = sizeColumns(rows, header, named);
        if (columns.size() != rows.size()) {
            throw problem(
                    rows.get(0),
                    columns.size() > rows.size() ? columns.get(rows.size()) : width,
                    "there are " + rows.size() + " rows of " + columns.size()
                            + " sizes. Give one row and one column for each rank, and no totals."
                            + " Names that look like sizes must be both in the first row and in the first column");
        }
        if (header != null) {
            checkOrder(header, rows, columns);
        } else if (rows.get(0).margin() > columns.get(0)) {
            throw problem(
                    rows.get(0),
                    columns.get(0),
                    "the corner is empty, but this row and this column differ."
                            + " Give them the same names, or write 0 for no data");
        }
        return new TrafficMatrix(
                source,
                rows.stream()
                        .map(row -> columns.stream()
                                .mapToLong(column -> size(row, column))
                                .toArray())
                        .toArray(long[][]::new));
    }

    /**
     * Whether the first row lists the names that the other rows start with, however much those look like sizes. The
     * first row of a symmetric matrix does so too, but has a size in the corner.
     */
    private static boolean namesTheRowsBelow(List<Row> rows) {
        List<Row> below = rows.subList(1, rows.size());
        List<String> cells = rows.get(0).cells();
        int corner = cells.size() - below.size();
        if (below.size() < 2 || corner < 0 || cells.subList(0, corner).stream().anyMatch(MatrixCsv::isNumeric)) {
            return false;
        }
        Set<String> receivers = Set.copyOf(cells.subList(corner, cells.size()));
        Set<String> senders = below.stream()
                .filter(row -> row.cells().size() > row.margin() + below.size())
                .map(row -> row.cells().get(row.margin()))
                .collect(Collectors.toSet());
        return senders.size() == below.size() && senders.equals(receivers);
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

    /** Leaves out margins, names and notes and, under a header, the senders' numbers. */
    private static List<Integer> sizeColumns(List<Row> rows, @Nullable Row header, boolean named) {
        int width = rows.get(0).cells().size();
        int margin = rows.stream().mapToInt(Row::margin).min().orElse(0);
        boolean emptyCorner = header != null
                && header.cells().size() == width
                && header.margin() == margin + 1
                && width - header.margin() > 1;
        boolean hasNames = named || emptyCorner;
        List<Integer> columns = IntStream.range(hasNames ? margin + 1 : 0, width)
                .filter(index -> column(rows, index).stream().anyMatch(MatrixCsv::isNumeric))
                .boxed()
                .toList();
        boolean numbered =
                header != null && !hasNames && columns.size() > rows.size() && isCount(column(rows, columns.get(0)));
        return numbered ? columns.subList(1, columns.size()) : columns;
    }

    private static List<String> column(List<Row> rows, int index) {
        return rows.stream().map(row -> row.cells().get(index)).toList();
    }

    /** Ranks follow from the position, so rows that are sorted otherwise than the columns would be misread. */
    private void checkOrder(Row header, List<Row> rows, List<Integer> columns) {
        int width = rows.get(0).cells().size();
        for (int index = 0; index < width; index++) {
            List<String> senders = column(rows, index);
            List<String> receivers =
                    header.cells().stream().filter(senders::contains).toList();
            if (!columns.contains(index) && sorted(receivers).equals(sorted(senders))) {
                for (int rank = 0; rank < rows.size(); rank++) {
                    if (!receivers.get(rank).equals(senders.get(rank))) {
                        throw problem(
                                rows.get(rank),
                                index,
                                "the sender is " + Excerpt.quoted(senders.get(rank))
                                        + ", but the receiver in that place is " + Excerpt.quoted(receivers.get(rank))
                                        + ". Put rows and columns in the same order");
                    }
                }
            }
        }
    }

    private static List<String> sorted(List<String> names) {
        return names.stream().sorted().toList();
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
                    Excerpt.quoted(cell) + " is no size. Expected a whole number of bytes, 0 or more,"
                            + " without thousands separators, as in 0, 4096 or 4K");
        }
        throw problem(row, column, Excerpt.quoted(cell) + " is above the limit of 1024G");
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
        return NUMERIC.matcher(cell).matches() && !HOST.matcher(cell).matches();
    }

    private IllegalArgumentException problem(Row row, int column, String what) {
        return new IllegalArgumentException(
                source + ", row " + row.number() + ", column " + (column + 1) + ": " + what + ".");
    }
}
