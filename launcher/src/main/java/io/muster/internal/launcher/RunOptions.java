package io.muster.internal.launcher;

import io.muster.internal.launcher.job.JobSpec;
import io.muster.internal.launcher.node.Event;
import io.muster.internal.launcher.node.RankOptions;
import io.muster.internal.settings.Settings;
import io.muster.internal.text.Excerpt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that only {@code muster run} has, for working on a job and keeping it going: a picocli mixin. */
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields
final class RunOptions {
    private static final int DEBUG_PORT = 5005;
    private static final int LAST_PORT = 65_535;

    @Option(names = "--keep-going", description = "Let the others run on when a rank fails, so that they can shrink().")
    private boolean keepsGoing;

    @Option(names = "--max-restarts", paramLabel = "N", description = "Start a failed job again, up to N times.")
    private int mostRestarts;

    @Option(names = "--profile", description = "End with a table of where the time in calls went.")
    private boolean profile;

    @Option(names = "--trace", paramLabel = "FILE", description = "Write a timeline of all calls, for Perfetto.")
    private @Nullable String trace;

    @Option(
            names = "--rank-option",
            paramLabel = "OPT",
            description = "A JVM option in which %%r is the rank. May be repeated.")
    private List<String> rankOptions = new ArrayList<>();

    @Option(
            names = "--debug",
            paramLabel = "RANK[:PORT]",
            description = "Have this rank wait for a debugger, on loopback. Default port: 5005.")
    private @Nullable String debug;

    @Option(names = "--stdin", paramLabel = "RANK|none", description = "Who reads the standard input. Default: 0.")
    private String input = "0";

    @Option(
            names = "-x",
            paramLabel = "NAME[=VALUE]",
            description = "Give all ranks a variable, on all hosts. May be repeated.")
    private List<String> variables = new ArrayList<>();

    /** Adds these options to a job, whose ranks run the executable {@code java} unless that is empty. */
    JobSpec applyTo(JobSpec job, String java) {
        if (mostRestarts < 0) {
            throw new IllegalArgumentException("--max-restarts must be 0 or more, not " + mostRestarts);
        }
        for (String option : rankOptions) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new IllegalArgumentException(
                        "--rank-option takes a JVM option, such as -Xlog:gc:gc-%r.log, not " + Excerpt.quoted(option));
            }
        }
        Map<String, String> environment = environment();
        int debugRank = Event.NO_RANK;
        int debugPort = DEBUG_PORT;
        if (debug != null) {
            String[] parts = debug.split(":", 2);
            debugRank = number("--debug", "rank", parts[0], job.size() - 1);
            if (parts.length > 1) debugPort = number("--debug", "port", parts[1], LAST_PORT);
            // The others wait for a person. A value of the user's own still wins.
            String patience = Settings.JOIN_TIMEOUT.variable();
            environment.putIfAbsent(patience, System.getenv().getOrDefault(patience, "24h"));
        }
        int inputRank =
                input.equalsIgnoreCase("none") ? Event.NO_RANK : number("--stdin", "rank", input, job.size() - 1);
        RankOptions ranks =
                new RankOptions(java, job.options().bind(), rankOptions, debugRank, debugPort, inputRank, environment);
        return new JobSpec(job.program(), job.placements(), ranks, job.ssh(), keepsGoing, mostRestarts)
                .withSettings(settings());
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        if (profile) settings.put(Settings.PROFILE.name(), "true");
        if (trace != null && trace.isBlank()) throw new IllegalArgumentException("--trace needs the name of a file");
        if (trace != null) settings.put(Settings.TRACE.name(), trace);
        return settings;
    }

    private Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables) {
            String[] parts = variable.split("=", 2);
            String value = parts.length > 1 ? parts[1] : System.getenv(variable);
            if (parts[0].isEmpty() || value == null) {
                throw new IllegalArgumentException(
                        "-x " + Excerpt.quoted(variable) + " names no variable that is set; write -x NAME=VALUE");
            }
            environment.put(parts[0], value);
        }
        return environment;
    }

    private static int number(String option, String what, String text, int most) {
        if (text.matches("\\d{1,9}") && Integer.parseInt(text) <= most) return Integer.parseInt(text);
        throw new IllegalArgumentException(
                option + " needs a " + what + " from 0 to " + most + ", not " + Excerpt.quoted(text));
    }
}
