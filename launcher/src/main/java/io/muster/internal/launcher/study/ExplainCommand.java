package io.muster.internal.launcher.study;

import io.muster.internal.lab.explain.Explanation;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code muster explain}. */
@Command(
        name = "explain",
        header = "Show which algorithm a call gets, why, and what it does.",
        description = "Prints the choice, the rule that made it, one rank's steps, the tree if there is one,"
                + " and what each rank sends.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class ExplainCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            description = "The number of ranks. Default: 4.")
    String ranks = "4";

    @Option(names = "--size", paramLabel = "BYTES", description = "The vector, or one rank's block. Default: 1K.")
    String size = "1K";

    @Option(names = "--algorithm", paramLabel = "NAME", description = "Force this algorithm.")
    String algorithm = "";

    @Option(names = "--rank", paramLabel = "RANK", description = "Whose steps to show. Default: 0.")
    int rank;

    @Option(names = "--steps", paramLabel = "N", description = "The most steps to show. Default: 40.")
    int steps = 40;

    @Option(
            names = "--call",
            paramLabel = "N",
            description = "The call's number on its communicator. Default: a late one.")
    long number = ModelCall.LATE;

    @Mixin
    CallOptions options;

    @Override
    public Integer call() throws IOException {
        Collective collective = options.collective();
        List<Integer> counts = OptionValues.rankCounts(ranks);
        if (counts.size() > 1 || steps < 0 || number < 1) {
            throw new IllegalArgumentException("expected one number of ranks, --steps from 0 and --call from 1.");
        }
        Map<String, String> settings = options.settings();
        if (!algorithm.isBlank()) {
            settings.put(Settings.forcedAlgorithm(collective).name(), algorithm);
        }
        Selection selection = new Selection(Settings.of(settings), options.user.catalogue());
        ModelCall call = options.call(counts.get(0), size);
        return OptionValues.reportingFaults(
                spec,
                () -> Explanation.of(selection, call, number, rank, steps)
                        .forEach(spec.commandLine().getOut()::println));
    }
}
