package io.muster.internal.launcher.study;

import io.muster.Type;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.MatrixCsv;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.TrafficPattern;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.launcher.text.TextFile;
import io.muster.internal.select.Keywords;
import io.muster.internal.text.Excerpt;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What an iteration of {@code muster bench} does: a picocli mixin. */
final class WorkloadOptions {
    private static final int LARGEST_TRAFFIC_MEBIBYTES = 256;

    @Option(
            names = "--method",
            paramLabel = "touch|plain|osu",
            description =
                    "Use a word in every cache line; use the first and last; or time single calls between barriers."
                            + " Default: touch.")
    Workload.Method method = Workload.Method.TOUCH;

    @Option(names = "--buffers", paramLabel = "private|heap|shared|view", description = "Default: private.")
    Workload.Buffers buffers = Workload.Buffers.PRIVATE;

    @Option(
            names = "--style",
            paramLabel = "blocking|nonblocking|persistent|overlap",
            description =
                    "With overlap, also time how much of a non-blocking call computing hides." + " Default: blocking.")
    Workload.Style style = Workload.Style.BLOCKING;

    @Option(
            names = "--counts",
            paramLabel = "uniform|random|zipf|sparse",
            description = "How the blocks of an alltoallv vary around the size. Default: uniform.")
    SyntheticTraffic counts = SyntheticTraffic.UNIFORM;

    @Option(
            names = "--traffic",
            paramLabel = "FILE",
            description = "The bytes of an alltoallv as CSV: a row for each sender, a column for each receiver.")
    @Nullable
    Path traffic;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "What reductions combine: boolean, byte, char, short, int, long, float or double."
                    + " Default: long.")
    Type type = Type.LONG;

    @Option(
            names = "--op",
            paramLabel = "OP",
            description = "How: sum, prod, min, max, land, lor, lxor, band, bor or bxor. Default: sum.")
    String op = "sum";

    /** Gives the options that are unset the values of an earlier run. */
    void takeDefaultsFrom(BenchResults.Setup setup, Predicate<String> unset) {
        method = unset.test("--method") ? Keywords.find(Workload.Method.values(), setup.method(), "method") : method;
        buffers = unset.test("--buffers")
                ? Keywords.find(Workload.Buffers.values(), setup.buffers(), "kind of buffers")
                : buffers;
        style = unset.test("--style") ? Keywords.find(Workload.Style.values(), setup.style(), "style") : style;
        type = unset.test("--type") ? Keywords.find(Type.values(), setup.type(), "type") : type;
        op = unset.test("--op") ? setup.op() : op;
        if (unset.test("--counts") && traffic == null) {
            counts = SyntheticTraffic.labelled(setup.counts())
                    .orElseThrow(() -> new IllegalArgumentException("the earlier run took its blocks from "
                            + Excerpt.quoted(setup.counts()) + ". Give that file with --traffic."));
        }
    }

    /** Takes whether {@code --sizes} was given. */
    Workload workload(boolean hasSizes) {
        TrafficPattern pattern = counts;
        if (traffic != null) {
            if (hasSizes || counts != SyntheticTraffic.UNIFORM) {
                throw new IllegalArgumentException("--traffic gives all the sizes. Leave out --sizes and --counts.");
            }
            pattern = MatrixCsv.parse(TextFile.read(traffic, LARGEST_TRAFFIC_MEBIBYTES), traffic.toString());
        }
        return new Workload(method, buffers, style, pattern, TimedReduction.of(type, op));
    }
}
