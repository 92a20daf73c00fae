package io.muster.internal.launcher.study;

import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.ExternalMpi;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.MatrixCsv;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.PassLauncher;
import io.muster.internal.lab.bench.PassSchedule;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.ResultsJson;
import io.muster.internal.lab.bench.ShellWords;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.TrafficMatrix;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.lab.report.Figures;
import io.muster.internal.lab.report.Formats;
import io.muster.internal.lab.report.Page;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.internal.launcher.text.TextFile;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code muster bench}. */
@Command(
        name = "bench",
        header = "Time collectives, and compare algorithms.",
        description = "One iteration writes the input, makes the call and checks the output. There are 2 ranks unless"
                + " -n says otherwise. The exit status is 1 if nothing could run.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class BenchCommand implements Callable<Integer> {
    /** Further passes over the points that were not measured in the usual placement of the cores. */
    private static final int REPEATS = 3;

    private static final int LARGEST_TRAFFIC_MEBIBYTES = 256;

    enum Format {
        TABLE,
        CSV,
        JSON,
        ROUNDS
    }

    @Spec
    CommandSpec spec;

    @Mixin
    PointOptions where;

    @Option(
            names = "--algorithm",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Algorithms or selectors to compare, or all. Default: muster, which is what the settings choose.")
    List<String> algorithms = List.of(Task.UNFORCED);

    @Option(
            names = "--method",
            paramLabel = "touch|plain|osu",
            description =
                    "Use a word in every cache line; use the first and last; or time single calls between barriers."
                            + " Default: touch.")
    Workload.Method method = Workload.Method.TOUCH;

    @Option(names = "--buffers", paramLabel = "private|heap|shared|view", description = "Default: private.")
    Workload.Buffers buffers = Workload.Buffers.PRIVATE;

    @Option(names = "--style", paramLabel = "blocking|nonblocking|persistent", description = "Default: blocking.")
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

    @Option(names = "--seconds", paramLabel = "S", description = "For each contender, point and pass. Default: 0.15.")
    double seconds = 0.15;

    @Option(
            names = "--passes",
            paramLabel = "N",
            description = "Measure everything this often, in new JVMs. Default: 1.")
    int passes = 1;

    @Option(
            names = "--peer",
            paramLabel = "NAME=COMMAND",
            description = "Add another MPI: a shell command that starts peer_bench. May be repeated.")
    Map<String, String> peers = new LinkedHashMap<>();

    @Option(names = "--format", paramLabel = "table|csv|json|rounds", description = "Default: table.")
    Format format = Format.TABLE;

    @Option(names = "--report", paramLabel = "FILE", description = "Also write a web page with plots.")
    @Nullable
    Path report;

    @Option(names = "--from", paramLabel = "FILE", description = "Measure nothing; show results saved as JSON.")
    @Nullable
    Path saved;

    @Mixin
    UserAlgorithms user;

    @Mixin
    JobOptions options;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (report != null) {
            OutputFiles.checkWritable(report, saved, traffic);
        }
        BenchResults results;
        try {
            results = saved == null ? measure() : load(saved);
        } catch (BenchJobs.Failed failed) {
            return failed.status;
        }
        PrintWriter out = spec.commandLine().getOut();
        out.print(
                switch (format) {
                    case TABLE -> Formats.table(results);
                    case CSV -> Formats.csv(results);
                    case JSON -> ResultsJson.write(results);
                    case ROUNDS -> Formats.rounds(results);
                });
        out.flush();
        if (format == Format.ROUNDS) {
            Figures.skipped(results.skipped())
                    .forEach(line -> spec.commandLine().getErr().println("muster: " + line));
        }
        if (report != null) {
            OutputFiles.replace(report, Page.of(results));
        }
        return results.measurements().isEmpty() ? 1 : 0;
    }

    private BenchResults load(Path file) {
        Set<String> showing = Set.of("--from", "--format", "--report");
        boolean more = spec.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !showing.contains(option.longestName()));
        if (more || !where.collectives.isEmpty()) {
            throw new IllegalArgumentException("--from shows a whole saved run, and takes only --format and --report.");
        }
        return OptionValues.savedRun(file);
    }

    private BenchResults measure() throws IOException, InterruptedException {
        PointOptions.checkSeconds(seconds);
        if (passes < 1) {
            throw new IllegalArgumentException("--passes must be at least 1, not " + passes + ".");
        }
        TrafficMatrix matrix = traffic == null ? null : matrix(traffic);
        Workload work = new Workload(method, buffers, style, matrix == null ? counts : matrix, TimedReduction.LONG_SUM);
        work.check(where.collectives().stream().map(Benchmark::of).toList());
        BenchJobs jobs = new BenchJobs(
                options, options.placements(matrix == null ? BenchJobs.DEFAULT_RANKS : matrix.ranks()), user, work);
        if (matrix != null && matrix.ranks() != jobs.size()) {
            throw new IllegalArgumentException(
                    traffic + " is for " + matrix.ranks() + " ranks, not " + jobs.size() + ". Leave out -n.");
        }
        List<Point> points = matrix == null
                ? where.points(jobs.size())
                : List.of(new Point(Benchmark.of(Collective.ALLTOALLV), jobs.size(), matrix.meanBytes()));
        jobs.checkMemory(points);

        List<BenchEvent> findings = new ArrayList<>();
        List<Task> tasks = AlgorithmNames.tasks(jobs.catalogue(user.catalogue()), points, algorithms, findings::add);
        boolean details = format != Format.ROUNDS;
        PassSchedule schedule =
                new PassSchedule(jobs, jobs.size(), work, peers(tasks), Effort.standard(seconds, details));
        findings.addAll(schedule.run(tasks, passes, details ? REPEATS : 0));
        return new BenchResults(
                BenchResults.Setup.now(
                        work,
                        seconds,
                        ShellWords.join(Stream.concat(
                                        Stream.of("muster"),
                                        spec.commandLine().getParseResult().originalArgs().stream())
                                .toList()),
                        false),
                PassLauncher.only(MachineInfo.class, findings).get(0),
                List.of(),
                PassLauncher.only(Measurement.class, findings),
                PassLauncher.only(Skipped.class, findings).stream().distinct().toList());
    }

    private TrafficMatrix matrix(Path file) {
        if (where.sizes != null || counts != SyntheticTraffic.UNIFORM) {
            throw new IllegalArgumentException("--traffic gives all the sizes. Leave out --sizes and --counts.");
        }
        return MatrixCsv.parse(TextFile.read(file, LARGEST_TRAFFIC_MEBIBYTES), file.toString());
    }

    private List<ExternalMpi> peers(List<Task> tasks) {
        for (Task task : tasks) {
            if (format == Format.ROUNDS && task.contenders().size() + peers.size() > 1) {
                throw new IllegalArgumentException(
                        "--format rounds has no column for a name. Time one contender, or use --format json.");
            }
            if (!Collections.disjoint(task.contenders(), peers.keySet())) {
                throw new IllegalArgumentException(
                        "a peer has the name of one of " + task.contenders() + ". Give it another.");
            }
        }
        return peers.entrySet().stream()
                .map(peer -> new ExternalMpi(peer.getKey(), peer.getValue()))
                .toList();
    }
}
