package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.simulate.Costs;
import io.muster.internal.lab.simulate.Fit;
import io.muster.internal.lab.simulate.SavedRuns;
import io.muster.internal.lab.simulate.Sweep;
import io.muster.internal.launcher.text.Format;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code muster simulate}. */
@Command(
        name = "simulate",
        header = "Estimate the time of algorithms under a LogGP model.",
        description = "Runs the real plans of all ranks on one thread. The times are a model's, not measurements.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class SimulateCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = "--algorithm",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Algorithms or selectors to compare, or all. Default: muster, which is what the settings choose.")
    List<String> algorithms = List.of(Task.UNFORCED);

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "LIST",
            description = "Numbers of ranks. Default: 4,16,64.")
    String ranks = "4,16,64";

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "BYTES",
            description = "The vector, or one rank's block. Default: 8,4K,1M.")
    List<String> sizes = List.of("8", "4K", "1M");

    @Option(
            names = "--cost",
            split = ",",
            paramLabel = "NAME=NS",
            description = "Costs in nanoseconds: inside.L, inside.o, inside.g and inside.G (a byte) within a node, and"
                    + " the same for between; L and G for cache, numa and socket; flag, reader, piece, and copy and"
                    + " reduce (a byte).")
    Map<String, String> costs = new LinkedHashMap<>();

    @Option(
            names = "--fit",
            paramLabel = "FILE",
            description = "Fit the costs not given to a run saved by muster bench --format json. May be repeated.")
    List<Path> savedRuns = new ArrayList<>();

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Mixin
    CallOptions options;

    @Override
    public Integer call() throws IOException {
        Collective collective = options.collective();
        Catalogue catalogue = options.user.catalogue();
        List<Subject> subjects = subjects(catalogue, collective);
        List<String> ownSizes = collective == Collective.BARRIER ? List.of("0") : sizes;
        List<ModelCall> calls = OptionValues.rankCounts(ranks).stream()
                .flatMap(count -> ownSizes.stream().map(size -> options.call(count, size)))
                .toList();
        if (subjects.isEmpty()) {
            throw new IllegalArgumentException("--algorithm needs at least one name, or all.");
        }
        if (calls.isEmpty()) {
            throw new IllegalArgumentException("--sizes needs at least one size, as in 8,4K,1M.");
        }
        List<Fit.Point> points = savedRuns.stream()
                .flatMap(file -> SavedRuns.points(OptionValues.savedRun(file), catalogue, file.toString()).stream())
                .toList();
        return OptionValues.reportingFaults(spec, () -> print(new Sweep(subjects, calls, costs(points))));
    }

    private List<Subject> subjects(Catalogue catalogue, Collective collective) {
        Map<String, String> settings = options.settings();
        return AlgorithmNames.expand(catalogue, collective, algorithms).stream()
                .map(name -> name.equals(Task.UNFORCED)
                        ? Subject.unforced(catalogue, collective, name, settings)
                        : new Subject(catalogue, collective, name, settings))
                .toList();
    }

    /** Tells how well a fit did. Scripts get that on stderr, so that their input stays one table. */
    private Costs costs(List<Fit.Point> points) {
        if (points.isEmpty()) {
            return Costs.DEFAULTS.with(costs);
        }
        Fit fit = Fit.of(points, costs);
        (format == Format.TABLE
                        ? spec.commandLine().getOut()
                        : spec.commandLine().getErr())
                .println(Sweep.errors(fit));
        return fit.costs();
    }

    private void print(Sweep sweep) {
        PrintWriter out = spec.commandLine().getOut();
        out.append(format == Format.TABLE ? sweep.table() : format == Format.CSV ? sweep.csv() : sweep.json())
                .flush();
    }
}
