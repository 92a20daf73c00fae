package io.muster.internal.launcher.study;

import io.muster.internal.lab.catalogue.Listing;
import io.muster.internal.launcher.text.Format;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code muster algorithms}. */
@Command(
        name = "algorithms",
        header = "List the algorithms and what they need.",
        description = "Force one with --set COLLECTIVE.algorithm=NAME.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class AlgorithmsCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", split = ",", paramLabel = "COLLECTIVE", description = "Default: all.")
    List<String> collectives = new ArrayList<>();

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    Format format = Format.TABLE;

    @Mixin
    UserAlgorithms userAlgorithms;

    @Override
    public Integer call() throws IOException {
        Listing listing = new Listing(
                new Selection(Settings.of(Map.of()), userAlgorithms.catalogue()).catalogue(),
                OptionValues.collectives(collectives));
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
}
