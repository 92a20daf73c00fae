package io.muster.internal.launcher.study;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Circumstances;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Regressions;
import io.muster.internal.lab.bench.ResultsJson;
import io.muster.internal.lab.report.Figures;
import io.muster.internal.lab.report.Formats;
import io.muster.internal.lab.report.Page;
import io.muster.internal.lab.report.RegressionTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints and writes the results of {@code muster bench}, once: the command's thread and a signal's may both ask. */
final class BenchOutput {
    enum Format {
        TABLE,
        CSV,
        JSON,
        ROUNDS
    }

    /** The run that {@code --against} names. */
    record Baseline(Path file, BenchResults results) {
        IllegalArgumentException nothingInCommon() {
            return new IllegalArgumentException(
                    file + " has no contender at any point in common with this run. It came from: "
                            + String.join("; ", results.setup().commands()));
        }
    }

    private final PrintWriter out;
    private final PrintWriter err;
    private final Format format;
    private final @Nullable Path report;
    private final @Nullable Baseline baseline;
    private boolean shown;

    BenchOutput(PrintWriter out, PrintWriter err, Format format, @Nullable Path report, @Nullable Baseline baseline) {
        this.out = out;
        this.err = err;
        this.format = format;
        this.report = report;
        this.baseline = baseline;
    }

    /** Fails before the measuring begins, if there is a baseline and it has none of the points. */
    void checkComparable(List<Point> points) {
        if (baseline != null
                && baseline.results.measurements().stream().noneMatch(each -> points.contains(each.point()))) {
            throw baseline.nothingInCommon();
        }
    }

    /** Shows what an interrupted run has, if anything. */
    void showPartial(BenchResults results) {
        try {
            if (!results.measurements().isEmpty()) {
                show(results);
            }
        } catch (IOException | IllegalArgumentException e) {
            err.println("muster: " + e.getMessage());
        }
    }

    /** Returns the exit status. */
    synchronized int show(BenchResults results) throws IOException {
        if (shown) {
            return 1;
        }
        shown = true;
        out.print(
                switch (format) {
                    case TABLE -> Formats.table(results);
                    case CSV -> Formats.csv(results);
                    case JSON -> ResultsJson.write(results);
                    case ROUNDS -> Formats.rounds(results);
                });
        out.flush();
        if (format == Format.ROUNDS) {
            Figures.skipped(results.skipped()).forEach(line -> err.println("muster: " + line));
        }
        Figures.warnings(results).forEach(line -> err.println("muster: " + line));
        if (report != null) {
            OutputFiles.replace(report, Page.of(results));
        }
        if (results.measurements().isEmpty()) {
            return 1;
        }
        return baseline == null ? 0 : compare(results, baseline);
    }

    private int compare(BenchResults results, Baseline earlier) {
        Regressions regressions = Regressions.of(earlier.results, results);
        // Scripts get the comparison on stderr, so that their input stays one table.
        PrintWriter to = format == Format.TABLE ? out : err;
        to.append('\n')
                .append(RegressionTable.of(
                        regressions, earlier.file.toString(), Circumstances.differences(results, earlier.results)))
                .flush();
        Figures.warnings(earlier.results).forEach(line -> err.println("muster: " + earlier.file + ": " + line));
        if (!regressions.anyInBoth()) {
            throw earlier.nothingInCommon();
        }
        return regressions.count(Regressions.Verdict.SLOWER) > 0 ? 1 : 0;
    }
}
