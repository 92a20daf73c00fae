package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.Comparison;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Results;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Skipped;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;

/** Results as text. */
public final class Formats {
    private static final List<String> CSV_COLUMNS = List.of(
            "collective",
            "bytes",
            "contender",
            "ran",
            "cores",
            "median_ns",
            "p99_ns",
            "spread",
            "rounds",
            "bus_gb_per_s",
            "times_floor",
            "times_best",
            "not_run");

    /** A spreadsheet takes a cell that begins so for a formula. */
    private static final Pattern FORMULA = Pattern.compile("^\\s*[-=+@]");

    private Formats() {}

    /** A line for each round: op,method,ranks,bytes,ns,hop_ns. */
    public static String rounds(Results results) {
        StringBuilder text = new StringBuilder();
        for (Measurement measurement : results.measurements()) {
            for (Round round : measurement.rounds()) {
                text.append(String.format(
                        Locale.ROOT,
                        "%s,%s,%d,%d,%.0f,%.0f\n",
                        measurement.point().collective(),
                        results.setup().method(),
                        results.setup().ranks(),
                        measurement.point().bytes(),
                        round.nanos(),
                        round.hopNanos()));
            }
        }
        return text.toString();
    }

    public static String table(Results results) {
        Results.Setup setup = results.setup();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "ranks: %d, nodes: %d, method: %s, buffers: %s, style: %s, counts: %s\n%s, %d CPUs, %s\n",
                setup.ranks(),
                results.machine().nodes(),
                setup.method(),
                setup.buffers(),
                setup.style(),
                setup.counts(),
                results.machine().cpu(),
                results.machine().cpus(),
                results.machine().jdk()));
        Comparison.grouped(results.comparisons(), each -> each.point().collective())
                .forEach((collective, comparisons) -> {
                    String verdict = new Verdict(comparisons).sentence();
                    text.append('\n')
                            .append(collective)
                            .append(verdict.isEmpty() ? "" : ": " + verdict)
                            .append('\n')
                            .append(TextTable.of("rllrrrrrr", rows(comparisons)));
                });
        List<String> skipped = Figures.skipped(results.skipped());
        if (!skipped.isEmpty()) {
            text.append('\n').append(String.join("\n", skipped)).append('\n');
        }
        return text.toString();
    }

    static List<List<String>> rows(List<Comparison> comparisons) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("bytes", "cores", "contender", "median", "p99", "spread", "bus GB/s", "x floor", "x best"));
        for (Comparison comparison : comparisons) {
            for (Score score : comparison.scores()) {
                boolean first = score.equals(comparison.winner());
                rows.add(List.of(
                        first ? Point.size(comparison.point().bytes()) : "",
                        first ? comparison.cores().toString() : "",
                        name(score),
                        Figures.time(score.medianNanos()),
                        Figures.time(score.p99Nanos()),
                        Figures.percent(score.spread()),
                        Figures.digits(comparison.busBandwidth(score), ""),
                        Figures.digits(comparison.floorMultiple(score), ""),
                        Figures.digits(comparison.slowdown(score), "")));
            }
        }
        return rows;
    }

    /** The contender, and what ran for it if that is something else. */
    static String name(Score score) {
        boolean same = score.ran().isEmpty() || score.ran().equals(score.contender());
        return same ? score.contender() : score.contender() + " (" + score.ran() + ")";
    }

    /** A row for each contender at each point. Every row has the circumstances, so that files can be joined. */
    public static String csv(Results results) {
        Map<String, String> circumstances = Figures.circumstances(results);
        StringBuilder csv = new StringBuilder(line(CSV_COLUMNS, circumstances.keySet()));
        for (Comparison comparison : results.comparisons()) {
            for (Score score : comparison.scores()) {
                csv.append(line(cells(comparison, score), circumstances.values()));
            }
        }
        for (Skipped skipped : results.skipped()) {
            Point point = skipped.point();
            List<Object> cells = new ArrayList<>(List.of(point.collective(), point.bytes(), skipped.contender()));
            cells.addAll(Collections.nCopies(CSV_COLUMNS.size() - cells.size() - 1, ""));
            cells.add(skipped.reason());
            csv.append(line(cells, circumstances.values()));
        }
        return csv.toString();
    }

    private static List<Object> cells(Comparison comparison, Score score) {
        return List.of(
                comparison.point().collective(),
                comparison.point().bytes(),
                score.contender(),
                score.ran(),
                comparison.cores(),
                ifMeasured("%.1f", score.medianNanos()),
                ifMeasured("%.0f", score.p99Nanos()),
                String.format(Locale.ROOT, "%.3f", score.spread()),
                score.rounds(),
                ifMeasured("%.4f", comparison.busBandwidth(score)),
                ifMeasured("%.2f", comparison.floorMultiple(score)),
                ifMeasured("%.3f", comparison.slowdown(score)),
                "");
    }

    private static String ifMeasured(String format, double value) {
        return value == 0 ? "" : String.format(Locale.ROOT, format, value);
    }

    private static String line(List<?> cells, Collection<String> more) {
        Object[] texts = Stream.concat(cells.stream(), more.stream())
                .map(Object::toString)
                .map(cell -> FORMULA.matcher(cell).find() ? "'" + cell : cell)
                .toArray();
        return CSVFormat.DEFAULT.format(texts) + "\n";
    }
}
