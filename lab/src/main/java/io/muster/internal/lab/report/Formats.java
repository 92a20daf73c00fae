package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.text.TextTable;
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
    public static String rounds(BenchResults results) {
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

    public static String table(BenchResults results) {
        BenchResults.Setup setup = results.setup();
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
        Ranking.grouped(results.rankings(), each -> each.point().collective()).forEach((collective, rankings) -> {
            String verdict = new Winners(rankings).sentence();
            text.append('\n')
                    .append(collective)
                    .append(verdict.isEmpty() ? "" : ": " + verdict)
                    .append('\n')
                    .append(TextTable.of("rllrrrrrr", rows(rankings)));
        });
        List<String> skipped = Figures.skipped(results.skipped());
        if (!skipped.isEmpty()) {
            text.append('\n').append(String.join("\n", skipped)).append('\n');
        }
        return text.toString();
    }

    static List<List<String>> rows(List<Ranking> rankings) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("bytes", "cores", "contender", "median", "p99", "spread", "bus GB/s", "x floor", "x best"));
        for (Ranking ranking : rankings) {
            for (Score score : ranking.scores()) {
                boolean first = score.equals(ranking.winner());
                rows.add(List.of(
                        first ? Point.size(ranking.point().bytes()) : "",
                        first ? ranking.cores().toString() : "",
                        name(score),
                        Figures.time(score.medianNanos()),
                        Figures.time(score.p99Nanos()),
                        Figures.percent(score.spread()),
                        Figures.digits(ranking.busBandwidth(score), ""),
                        Figures.digits(ranking.floorMultiple(score), ""),
                        Figures.digits(ranking.slowdown(score), "")));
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
    public static String csv(BenchResults results) {
        Map<String, String> circumstances = Figures.circumstances(results);
        StringBuilder csv = new StringBuilder(line(CSV_COLUMNS, circumstances.keySet()));
        for (Ranking ranking : results.rankings()) {
            for (Score score : ranking.scores()) {
                csv.append(line(cells(ranking, score), circumstances.values()));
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

    private static List<Object> cells(Ranking ranking, Score score) {
        return List.of(
                ranking.point().collective(),
                ranking.point().bytes(),
                score.contender(),
                score.ran(),
                ranking.cores(),
                ifMeasured("%.1f", score.medianNanos()),
                ifMeasured("%.0f", score.p99Nanos()),
                String.format(Locale.ROOT, "%.3f", score.spread()),
                score.rounds(),
                ifMeasured("%.4f", ranking.busBandwidth(score)),
                ifMeasured("%.2f", ranking.floorMultiple(score)),
                ifMeasured("%.3f", ranking.slowdown(score)),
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
