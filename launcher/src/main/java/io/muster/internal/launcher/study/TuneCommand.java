package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.lab.report.Figures;
import io.muster.internal.lab.tune.Gain;
import io.muster.internal.lab.tune.TunedFile;
import io.muster.internal.lab.tune.Tuner;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.internal.settings.Settings;
import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code muster tune}. */
@Command(
        name = "tune",
        header = "Measure this machine and write a rules file.",
        description = "The rules hold for these numbers of ranks, 2 unless -n says otherwise. Tune again with the same"
                + " file to add another. Use them with --set rules=FILE.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class TuneCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    PointOptions where;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Default: muster-rules.json.")
    Path output = Path.of("muster-rules.json");

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            description = "Begin no further point after this; the rest keep the built-in rules. Default: 5m.")
    String limit = "5m";

    @Option(names = "--seconds", paramLabel = "S", description = "For each finalist, point and fork. Default: 0.02.")
    double seconds = 0.02;

    @Option(names = "--buffers", paramLabel = "private|heap|shared", description = "Default: private.")
    Workload.Buffers buffers = Workload.Buffers.PRIVATE;

    @Mixin
    UserAlgorithms user;

    @Mixin
    JobOptions options;

    @Override
    public Integer call() throws IOException, InterruptedException {
        PointOptions.checkSeconds(seconds);
        if (buffers == Workload.Buffers.VIEW) {
            throw new IllegalArgumentException("views have no rules to tune. Choose private, heap or shared buffers.");
        }
        OutputFiles.checkWritable(output);
        Workload work = new Workload(
                Workload.Method.TOUCH,
                buffers,
                Workload.Style.BLOCKING,
                SyntheticTraffic.UNIFORM,
                TimedReduction.LONG_SUM);
        PrintWriter err = spec.commandLine().getErr();
        BenchJobs jobs = new BenchJobs(options, user, work, err);
        // Under another fallback, an algorithm that cannot run would be credited with another's time.
        jobs.set(Settings.FALLBACK.name(), "error");
        for (Benchmark each : where.benchmarks()) {
            if (each.collective().isEmpty()) {
                throw new IllegalArgumentException(each + " has no algorithms to choose from. Name collectives.");
            }
        }
        List<Integer> rankCounts = where.rankCounts(options, PointOptions.DEFAULT_RANKS);
        jobs.checkMemory(rankCounts.stream()
                .flatMap(ranks -> where.points(ranks).stream())
                .toList());
        Catalogue catalogue = jobs.catalogue(user.catalogue());
        TunedFile file = new TunedFile(output, catalogue);
        PrintWriter out = spec.commandLine().getOut();
        try {
            for (int ranks : rankCounts) {
                Tuner tuner = new Tuner(jobs, seconds, timeLimit().dividedBy(rankCounts.size()));
                Tuner.Choices choices = tuner.choose(catalogue, where.points(ranks));
                file.add(choices, ranks);
                OutputFiles.replace(output, file.text());
                out.println("Wrote " + output + (rankCounts.size() > 1 ? " for -n " + ranks : "")
                        + ". Use it with --set rules=" + output);
                out.append('\n').append(new Gain(choices).describe()).flush();
                Figures.busy(tuner.forks()).ifPresent(warning -> err.println("muster: " + warning));
            }
            return 0;
        } catch (BenchJobs.Failed failed) {
            return failed.status;
        }
    }

    private Duration timeLimit() {
        try {
            return Values.duration(limit);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "--time-limit cannot be " + Excerpt.quoted(limit) + ": " + e.getMessage() + ".", e);
        }
    }
}
