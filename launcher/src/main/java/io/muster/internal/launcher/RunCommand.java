package io.muster.internal.launcher;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.internal.launcher.job.JobRunner;
import io.muster.internal.launcher.job.JobSpec;
import io.muster.internal.launcher.job.Output;
import io.muster.internal.launcher.program.Dialect;
import io.muster.internal.launcher.program.JavaCommand;
import io.muster.internal.launcher.study.UserAlgorithms;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        header = "Run a program as several ranks.",
        customSynopsis = {
            "muster run -n N [options] [JVM options] File.java [arguments]",
            "       muster run -n N [options] [JVM options] -cp PATH Main [arguments]",
            "       muster run -n N [options] [JVM options] -jar app.jar [arguments]"
        },
        description = "Everything after the program goes to it as typed. Unless told to keep going, "
                + "the first rank to fail ends the job and gives the exit status.",
        sortOptions = false,
        preprocessor = RunCommand.Splitter.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RunCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = {"-n", "-np", "--ranks"},
            paramLabel = "N",
            description = "The number of ranks. With hosts, the default is one for each slot.")
    private @Nullable Integer ranks;

    @Mixin
    JobOptions options;

    @Mixin
    RunOptions runOptions;

    @Option(
            names = "--output-dir",
            paramLabel = "DIR",
            description = "Put each rank's output in a pair of files there.")
    @Nullable
    Path outputDirectory;

    @Option(names = "--tag-output", description = "Begin each line of output with its rank.")
    boolean tagOutput;

    @Option(
            names = "--mpi",
            paramLabel = "openmpi|mpj",
            description = "Whose package mpi the program is written for. Default: openmpi.")
    Dialect dialect = Dialect.OPENMPI;

    @Option(names = "--dry-run", description = "Print which ranks would run where, and start nothing.")
    boolean dryRun;

    private final JavaCommand java = new JavaCommand();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (ranks == null && !options.namesHosts()) {
            throw new IllegalArgumentException("say how many ranks to start, as in: muster run -n 4 File.java");
        }
        List<Placement> placements = options.placements(ranks, 1);
        if (dryRun) {
            PrintWriter out = spec.commandLine().getOut();
            placements.forEach(placement -> out.println(placement.describe()));
            return 0;
        }
        JobSpec job = runOptions.applyTo(options.job(placements, java.toProgram(dialect)), java.executable());
        checkSelection(job);
        return JobRunner.run(
                job, outputDirectory == null ? Output.console(tagOutput) : Output.files(outputDirectory, job.size()));
    }

    /** Refuses an unknown algorithm or a bad rules file once. Other hosts may have files that this one lacks. */
    private static void checkSelection(JobSpec job) throws IOException {
        Settings settings = job.settings();
        boolean chooses = settings.find(Settings.RULES).isPresent();
        for (Collective collective : Collective.values()) {
            chooses |= settings.find(Settings.forcedAlgorithm(collective)).isPresent();
        }
        if (chooses && job.placements().stream().anyMatch(Placement::local)) {
            UserAlgorithms.ofProgram(job.program().classPath()).ifPresent(known -> new Selection(settings, known));
        }
    }

    /** Takes the JVM options, the program and its arguments off the command line, and leaves picocli the rest. */
    static final class Splitter implements IParameterPreprocessor {
        private static final Map<String, String> MPIRUN_NAMES = Map.of(
                "--np", "-n",
                "-H", "--hosts",
                "-host", "--hosts",
                "--host", "--hosts",
                "-hosts", "--hosts",
                "-hostfile", "--hostfile",
                "-machinefile", "--hostfile",
                "--machinefile", "--hostfile",
                "--bind-to", "--bind",
                "-bind-to", "--bind");

        /** Options of mpirun for what Muster always allows. */
        private static final Set<String> NEEDLESS = Set.of("--oversubscribe", "--allow-run-as-root");

        @Override
        @SuppressWarnings("JdkObsolete") // picocli's interface
        public boolean preprocess(
                Stack<String> stack, CommandSpec spec, @Nullable ArgSpec unused, Map<String, Object> info) {
            JavaCommand java = ((RunCommand) spec.userObject()).java;
            List<String> own = new ArrayList<>();
            while (!stack.isEmpty()) {
                String word = stack.pop();
                if (!java.accept(word) && !NEEDLESS.contains(word)) {
                    String option = MPIRUN_NAMES.getOrDefault(word, word);
                    own.add(option);
                    if (takesValue(spec, option) && !stack.isEmpty()) own.add(stack.pop());
                }
            }
            Collections.reverse(own);
            stack.addAll(own);
            return false;
        }

        private static boolean takesValue(CommandSpec spec, String word) {
            OptionSpec option = spec.optionsMap().get(word);
            return option != null && option.arity().min() > 0;
        }
    }
}
