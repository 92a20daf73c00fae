package io.muster.internal.launcher;

import io.muster.internal.launcher.health.DoctorCommand;
import io.muster.internal.launcher.health.StatusCommand;
import io.muster.internal.launcher.node.UserSignals;
import io.muster.internal.launcher.study.AlgorithmsCommand;
import io.muster.internal.launcher.study.BenchCommand;
import io.muster.internal.launcher.study.ExplainCommand;
import io.muster.internal.launcher.study.SimulateCommand;
import io.muster.internal.launcher.study.TuneCommand;
import io.muster.internal.launcher.study.VerifyCommand;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code muster} command. A subcommand is a picocli {@code Callable<Integer>}; it reports a wrong call by throwing
 * {@link IllegalArgumentException}, which becomes one line on stderr and status 2.
 */
public final class Main {
    private Main() {}

    private static Map<String, Class<?>> subcommands() {
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        commands.put("run", RunCommand.class);
        commands.put("classpath", ClasspathCommand.class);
        commands.put("bench", BenchCommand.class);
        commands.put("tune", TuneCommand.class);
        commands.put("algorithms", AlgorithmsCommand.class);
        commands.put("verify", VerifyCommand.class);
        commands.put("explain", ExplainCommand.class);
        commands.put("simulate", SimulateCommand.class);
        commands.put("status", StatusCommand.class);
        commands.put("doctor", DoctorCommand.class);
        return commands;
    }

    public static void main(String[] args) {
        // Both steps generate classes, which is slow in a new JVM, so they overlap.
        CompletableFuture<Void> signals = CompletableFuture.runAsync(UserSignals::survive);
        CommandLine muster = commandLine(args);
        signals.join();
        System.exit(muster.execute(args));
    }

    /** Builds the parser for these arguments. Reflecting on a subcommand is slow, so those not named are left out. */
    static CommandLine commandLine(String... args) {
        Map<String, Class<?>> commands = subcommands();
        if (args.length > 0 && commands.containsKey(args[0])) {
            commands.keySet().removeIf(name -> !name.equals(args[0]));
        }
        CommandLine muster = new CommandLine(rootSpec());
        commands.forEach((name, type) -> {
            CommandLine command = new CommandLine(type);
            addHelp(command.getCommandSpec());
            SettingsHelp.addTo(command);
            muster.addSubcommand(name, command);
        });
        return muster.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(28)
                .setParameterExceptionHandler((problem, ignored) -> reportWrongCall(problem))
                .setExecutionExceptionHandler(Main::reportFailure);
    }

    private static CommandSpec rootSpec() {
        String version = Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "unpackaged");
        CommandSpec spec = CommandSpec.create().name("muster").version("muster " + version);
        spec.usageMessage()
                .description("MPI-style collectives for JVM processes.")
                .synopsisSubcommandLabel("COMMAND");
        addHelp(spec);
        return spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Print the version.")
                .build());
    }

    private static void addHelp(CommandSpec spec) {
        if (spec.findOption("--help") == null) {
            spec.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description("Print this help.")
                    .build());
        }
    }

    private static int reportWrongCall(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        command.getErr().println("muster: " + Excerpt.ofMessage(problem.getMessage()));
        if (command.getParent() == null) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        UnmatchedArgumentException.printSuggestions(problem, command.getErr());
        command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception problem, CommandLine command, ParseResult parsed) throws Exception {
        boolean wrongCall = problem instanceof IllegalArgumentException;
        if (!wrongCall && !(problem instanceof IOException) && !(problem instanceof UncheckedIOException)) {
            throw problem;
        }
        command.getErr().println("muster: " + Excerpt.ofMessage(wrongCall ? problem.getMessage() : problem.toString()));
        return wrongCall ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
}
