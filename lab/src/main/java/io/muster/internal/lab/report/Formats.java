package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Circumstances;
import io.muster.internal.lab.bench.Interval;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.text.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
                        measurement.point().benchmark(),
                        results.setup().method(),
                        measurement.point().ranks(),
                        measurement.point().bytes(),
                        round.nanos(),
                        round.hopNanos()));
            }
        }
        return text.toString();
    }

    public static String table(BenchResults results) {
        Map<String, String> facts = Figures.circumstances(results);
        MachineInfo machine = results.machine();
        StringBuilder text = new StringBuilder(Stream.of(
                        "ranks", "nodes", "method", "buffers", "style", "counts", "type", "op")
                .filter(facts::containsKey)
                .map(name -> name + ": " + facts.get(name))
                .collect(Collectors.joining(
                        ", ", "", "\n" + machine.cpu() + ", " + machine.cpus() + " CPUs, " + machine.jdk() + "\n")));
        boolean sweep = results.rankCounts().size() > 1;
        boolean overlap = results.setup().hasOverlap();
        results.series().forEach((series, rankings) -> {
            String verdict = new Winners(rankings).sentence();
            text.append('\n')
                    .append(sweep ? series : series.benchmark())
                    .append(verdict.isEmpty() ? "" : ": " + verdict)
                    .append('\n')
                    .append(TextTable.of("rlrlrrrrrrrrl" + (overlap ? "rr" : ""), rows(rankings, overlap)));
        });
        List<String> skipped = Figures.skipped(results.skipped());
        if (!skipped.isEmpty()) {
            text.append('\n').append(String.join("\n", skipped)).append('\n');
        }
        return text.toString();
    }

    /** A heading, and a row for each contender at each size of one series. */
    static List<List<String>> rows(List<Ranking> rankings, boolean overlap) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(new ArrayList<>(List.of(
                "bytes",
                "cores",
                "forks",
                "contender",
                "median",
                "95% interval",
                "p99",
                "spread",
                "bus GB/s",
                "x floor",
                "x best",
                "paired",
                "standing")));
        if (overlap) {
            rows.get(0).addAll(List.of("overlap", "95% interval"));
        }
        for (Ranking ranking : rankings) {
            for (Score score : ranking.scores()) {
                boolean first = score.equals(ranking.fastest());
                List<String> row = new ArrayList<>(List.of(
                        first ? Point.size(ranking.point().bytes()) : "",
                        first ? ranking.cores().toString() : "",
                        Integer.toString(score.forks()),
                        name(score),
                        Figures.time(score.medianNanos()),
                        Figures.times(score.interval()),
                        Figures.time(score.p99Nanos()),
                        Figures.percent(score.spread()),
                        Figures.digits(ranking.busBandwidth(score), ""),
                        Figures.digits(ranking.floorMultiple(score), ""),
                        Figures.digits(ranking.slowdown(score), ""),
                        Figures.ratios(score.timesBest()),
                        score.standing().toString()));
                if (overlap) {
                    Interval share = score.overlapInterval();
                    row.add(Figures.percent(score.overlap()));
                    row.add(share == null ? "-" : Math.round(100 * share.low()) + "-" + Figures.percent(share.high()));
                }
                rows.add(row);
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
        boolean overlap = results.setup().hasOverlap();
        List<String> lastColumns =
                new ArrayList<>(overlap ? List.of("overlap", "overlap_low", "overlap_high") : List.of());
        lastColumns.addAll(List.of("low_ns", "high_ns", "standing"));
        StringBuilder csv = new StringBuilder(
                line(CSV_COLUMNS, Figures.circumstances(results).keySet(), lastColumns));
        for (Ranking ranking : results.rankings()) {
            for (Score score : ranking.scores()) {
                csv.append(line(
                        cells(ranking, score), circumstances(results, ranking.point()), lastCells(score, overlap)));
            }
        }
        for (Skipped skipped : results.skipped()) {
            Point point = skipped.point();
            List<Object> cells = new ArrayList<>(List.of(point.benchmark(), point.bytes(), skipped.contender()));
            cells.addAll(Collections.nCopies(CSV_COLUMNS.size() - cells.size() - 1, ""));
            cells.add(skipped.reason());
            csv.append(line(cells, circumstances(results, point), Collections.nCopies(lastColumns.size(), "")));
        }
        return csv.toString();
    }

    private static Collection<String> circumstances(BenchResults results, Point point) {
        return Circumstances.of(results, List.of(point.ranks())).values();
    }

    private static List<String> lastCells(Score score, boolean overlap) {
        List<String> cells = new ArrayList<>();
        if (overlap) {
            Interval share = score.overlapInterval();
            cells.add(fraction(score.overlap()));
            cells.addAll(share == null ? List.of("", "") : List.of(fraction(share.low()), fraction(share.high())));
        }
        cells.addAll(List.of(
                ifMeasured("%.1f", score.lowNanos()),
                ifMeasured("%.1f", score.highNanos()),
                score.standing().toString()));
        return cells;
    }

    private static String fraction(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }

    private static List<Object> cells(Ranking ranking, Score score) {
        return List.of(
                ranking.point().benchmark(),
                ranking.point().bytes(),
                score.contender(),
                score.ran(),
                ranking.cores(),
                ifMeasured("%.1f", score.medianNanos()),
                ifMeasured("%.0f", score.p99Nanos()),
                fraction(score.spread()),
                score.rounds(),
                ifMeasured("%.4f", ranking.busBandwidth(score)),
                ifMeasured("%.2f", ranking.floorMultiple(score)),
                ifMeasured("%.3f", ranking.slowdown(score)),
                "");
    }

    private static String ifMeasured(String format, double value) {
        return value == 0 ? "" : String.format(Locale.ROOT, format, value);
    }

    private static String line(Collection<?>... parts) {
        Object[] texts = Arrays.stream(parts)
                .flatMap(Collection::stream)
                .map(Object::toString)
                .map(cell -> FORMULA.matcher(cell).find() ? "'" + cell : cell)
                .toArray();
        return CSVFormat.DEFAULT.format(texts) + "\n";
    }
}
