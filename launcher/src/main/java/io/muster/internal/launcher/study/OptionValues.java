package io.muster.internal.launcher.study;

import io.muster.internal.lab.bench.AlgorithmNames;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.ResultsJson;
import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.World;
import io.muster.internal.launcher.text.TextFile;
import io.muster.internal.select.Keywords;
import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.Model.CommandSpec;

/** Reads the words that these commands have in common. */
final class OptionValues {

    /** Keeps the made-up addresses of that many blocks apart. */
    private static final long LARGEST_BLOCK = 16L << 30;

    private static final int LARGEST_RUN_MEBIBYTES = 256;

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?: *- *(\\d{1,9}))?");

    private OptionValues() {}

    static Collective collective(String name) {
        return Keywords.find(Collective.values(), name, "collective");
    }

    /** All of them, unless some are named. */
    static List<Collective> collectives(List<String> names) {
        return names.isEmpty() || isAll(names)
                ? List.of(Collective.values())
                : names.stream().map(OptionValues::collective).toList();
    }

    static boolean isAll(List<String> names) {
        return names.size() == 1 && names.get(0).strip().equalsIgnoreCase(AlgorithmNames.ALL);
    }

    static long bytes(String text) {
        try {
            long bytes = Values.bytes(text);
            if (bytes <= LARGEST_BLOCK) {
                return bytes;
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(Excerpt.quoted(text) + " is no size: " + e.getMessage() + ".", e);
        }
        throw new IllegalArgumentException("the size " + text + " is above the model's limit of 16G.");
    }

    static BenchResults savedRun(Path file) {
        return ResultsJson.parse(TextFile.read(file, LARGEST_RUN_MEBIBYTES), file.toString());
    }

    /** Runs plans that may be wrong or too many, and returns the exit status. */
    static int reportingFaults(CommandSpec spec, Runnable study) {
        PrintWriter err = spec.commandLine().getErr();
        try {
            study.run();
            return 0;
        } catch (Fault fault) {
            err.println("muster: " + fault.getMessage());
            err.println("The algorithm is wrong; 'muster verify' tells more.");
        } catch (OutOfMemoryError full) {
            err.println("muster: " + World.TOO_LARGE + ".");
        }
        return 1;
    }

    /** Reads a list such as {@code 1-17,1024}. */
    static List<Integer> rankCounts(String text) {
        TreeSet<Integer> counts = new TreeSet<>();
        for (String item : text.split(",", -1)) {
            Matcher range = RANGE.matcher(item.strip());
            int first = range.matches() ? Integer.parseInt(range.group(1)) : 0;
            int last = first > 0 && range.group(2) != null ? Integer.parseInt(range.group(2)) : first;
            if (first < 1 || last < first || last > World.MOST_RANKS) {
                throw new IllegalArgumentException(
                        Excerpt.quoted(item) + " is no number of ranks. Expected numbers from 1 to " + World.MOST_RANKS
                                + " or rising ranges of them, as in 1-17,1024.");
            }
            IntStream.rangeClosed(first, last).forEach(counts::add);
        }
        return List.copyOf(counts);
    }
}
