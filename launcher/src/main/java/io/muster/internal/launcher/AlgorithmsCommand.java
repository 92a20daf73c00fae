package io.muster.internal.launcher;

import io.muster.internal.lab.catalogue.Listing;
import io.muster.internal.launcher.study.UserAlgorithms;
import io.muster.internal.launcher.text.Format;
import io.muster.internal.select.Selection;
import io.muster.internal.select.Words;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "algorithms",
        header = "List the algorithms and what they need.",
        description = "Force one with --set COLLECTIVE.algorithm=NAME.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class AlgorithmsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "COLLECTIVE", description = "One, or several with commas. Default: all.")
    @Nullable
    String collectives;

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Mixin
    UserAlgorithms userAlgorithms;

    @Override
    public Integer call() throws IOException {
        Listing listing =
                new Listing(new Selection(Settings.of(Map.of()), userAlgorithms.catalogue()).catalogue(), chosen());
        PrintWriter out = spec.commandLine().getOut();
        out.print(
                switch (format) {
                    case TABLE -> listing.table();
                    case CSV -> listing.csv();
                    case JSON -> listing.json();
                });
        out.flush();
        return 0;
    }

    private List<Collective> chosen() {
        return collectives == null
                ? List.of(Collective.values())
                : Arrays.stream(collectives.split(",", -1))
                        .map(name -> Words.find(Collective.values(), name, "collective"))
                        .toList();
    }
}
