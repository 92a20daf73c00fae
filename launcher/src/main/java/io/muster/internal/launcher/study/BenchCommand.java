package io.muster.internal.launcher.study;

import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.EventLog;
import io.muster.internal.lab.bench.ExternalMpi;
import io.muster.internal.lab.bench.ForkSchedule;
import io.muster.internal.lab.bench.JoinedRuns;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.ShellWords;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.TrafficMatrix;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.spi.Collective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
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
        description =
                "One iteration writes the input, makes the call and checks the output. Besides collectives, there are"
                        + " pingpong, halo and stream. The exit status is 1 if nothing could run, or if --against"
                        + " finds a point slower.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class BenchCommand implements Callable<Integer> {
    private static final int DEFAULT_FORKS = 5;
    private static final int MOST_FORKS = 1000;

    /** Further forks, for the points that have too few in any one placement of the cores. */
    private static final int EXTRA_FORKS = 2;

    /** The status of a command that Ctrl-C ended. */
    private static final int INTERRUPTED = 130;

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

    @Mixin
    WorkloadOptions what;

    @Option(names = "--seconds", paramLabel = "S", description = "For each contender, point and fork. Default: 0.1.")
    double seconds = 0.1;

    @Option(
            names = {"--forks", "--passes"},
            paramLabel = "N",
            description = "Measure everything this often, in new JVMs. More give narrower intervals. Default: "
                    + DEFAULT_FORKS + ", or 1 with --format rounds.")
    @Nullable
    Integer forks;

    @Option(
            names = "--peer",
            paramLabel = "NAME=COMMAND",
            description = "Add another MPI: a shell command that starts peer_bench. May be repeated.")
    Map<String, String> peers = new LinkedHashMap<>();

    @Option(names = "--format", paramLabel = "table|csv|json|rounds", description = "Default: table.")
    BenchOutput.Format format = BenchOutput.Format.TABLE;

    @Option(names = "--report", paramLabel = "FILE", description = "Also write a web page with plots.")
    @Nullable
    Path report;

    @Option(
            names = "--from",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Measure nothing; show results saved as JSON. The forks of several files are pooled.")
    List<Path> saved = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "FILE",
            description = "Compare with results saved as JSON. The exit status is 1 if a point is slower. With no"
                    + " collective named, measure what the file has.")
    @Nullable
    Path against;

    @Mixin
    UserAlgorithms user;

    @Mixin
    JobOptions options;

    @Override
    public Integer call() throws IOException {
        if (report != null) {
            OutputFiles.checkWritable(
                    report,
                    Stream.concat(saved.stream(), Stream.of(what.traffic, against))
                            .toArray(Path[]::new));
        }
        BenchOutput.Baseline baseline =
                against == null ? null : new BenchOutput.Baseline(against, OptionValues.savedRun(against));
        BenchOutput output =
                new BenchOutput(spec.commandLine().getOut(), spec.commandLine().getErr(), format, report, baseline);
        if (!saved.isEmpty()) {
            return output.show(load());
        }
        if (baseline != null && where.collectives.isEmpty()) {
            takeDefaultsFrom(baseline.results());
        }
        return measure(output);
    }

    /** So that {@code --against} alone measures what its file has. A peer has no algorithm, and must be given again. */
    private void takeDefaultsFrom(BenchResults earlier) {
        Predicate<String> unset = option -> !spec.commandLine().getParseResult().hasMatchedOption(option);
        where.takeDefaultsFrom(
                earlier.measurements().stream().map(Measurement::point).toList(), what.traffic == null);
        what.takeDefaultsFrom(earlier.setup(), unset);
        List<String> named = earlier.measurements().stream()
                .filter(each -> !each.ran().isEmpty() || each.contender().equals(Task.UNFORCED))
                .map(Measurement::contender)
                .distinct()
                .toList();
        if (unset.test("--algorithm") && !named.isEmpty()) {
            algorithms = named;
        }
    }

    private BenchResults load() {
        Set<String> showing = Set.of("--from", "--format", "--report", "--against");
        boolean more = spec.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !showing.contains(option.longestName()));
        if (more || !where.collectives.isEmpty()) {
            throw new IllegalArgumentException(
                    "--from shows a whole saved run, and takes only --format, --report and --against.");
        }
        Map<String, BenchResults> runs = new LinkedHashMap<>();
        for (Path word : saved) {
            // A list may have commas, as the other options' do, unless a file has that very name.
            for (String name : Files.exists(word)
                    ? new String[] {word.toString()}
                    : word.toString().split(",", -1)) {
                runs.put(name, OptionValues.savedRun(Path.of(name)));
            }
        }
        return JoinedRuns.of(runs);
    }

    private int measure(BenchOutput output) throws IOException {
        PointOptions.checkSeconds(seconds);
        boolean rounds = format == BenchOutput.Format.ROUNDS;
        int forkCount = Objects.requireNonNullElse(forks, rounds ? 1 : DEFAULT_FORKS);
        if (forkCount < 1 || forkCount > MOST_FORKS) {
            throw new IllegalArgumentException(
                    "--forks, or --passes, must be at least 1 and at most " + MOST_FORKS + ", not " + forkCount + ".");
        }
        Workload work = what.workload(where.sizes != null);
        work.check(where.benchmarks());
        BenchJobs jobs = new BenchJobs(options, user, work, spec.commandLine().getErr());
        List<Point> points = points(work);
        jobs.checkMemory(points);
        output.checkComparable(points);
        EventLog log = new EventLog();
        List<Task> tasks = AlgorithmNames.tasks(jobs.catalogue(user.catalogue()), points, algorithms, log::add);
        Effort effort = rounds ? Effort.likePeer(seconds) : Effort.comparing(seconds, true, Double.POSITIVE_INFINITY);
        ForkSchedule schedule = new ForkSchedule(jobs, work, peers(tasks), effort, log);
        jobs.expect(ForkSchedule.order(tasks, forkCount));

        Runnable showPartial = () -> {
            jobs.clearProgress();
            log.results(setup(work, true)).ifPresent(output::showPartial);
        };
        // Results are shown while the action stands, so that a signal waits for the last of them.
        ShutdownAction onSignal = new ShutdownAction(showPartial);
        try {
            schedule.run(tasks, forkCount, rounds ? 0 : EXTRA_FORKS);
            return output.show(log.results(setup(work, false)).orElseThrow());
        } catch (BenchJobs.Failed failed) {
            // Ctrl-C reaches the ranks and peers too, which may be seen to end before this JVM gets it.
            if (failed.status == INTERRUPTED) {
                showPartial.run();
            }
            return failed.status;
        } catch (InterruptedException e) {
            showPartial.run();
            return INTERRUPTED;
        } finally {
            onSignal.cancel();
        }
    }

    private List<Point> points(Workload work) throws IOException {
        if (!(work.traffic() instanceof TrafficMatrix matrix)) {
            return where.rankCounts(options, PointOptions.DEFAULT_RANKS).stream()
                    .flatMap(ranks -> where.points(ranks).stream())
                    .toList();
        }
        for (int ranks : where.rankCounts(options, matrix.ranks())) {
            if (ranks != matrix.ranks()) {
                throw new IllegalArgumentException(
                        what.traffic + " is for " + matrix.ranks() + " ranks, not " + ranks + ". Leave out -n.");
            }
        }
        return List.of(new Point(Benchmark.of(Collective.ALLTOALLV), matrix.ranks(), matrix.meanBytes()));
    }

    private BenchResults.Setup setup(Workload work, boolean interrupted) {
        List<String> words = new ArrayList<>(List.of("muster"));
        words.addAll(spec.root().commandLine().getParseResult().originalArgs());
        return BenchResults.Setup.now(work, seconds, ShellWords.join(words), interrupted);
    }

    private List<ExternalMpi> peers(List<Task> tasks) {
        for (Task task : tasks) {
            if (format == BenchOutput.Format.ROUNDS && task.contenders().size() + peers.size() > 1) {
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
