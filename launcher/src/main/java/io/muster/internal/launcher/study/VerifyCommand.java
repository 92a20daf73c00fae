package io.muster.internal.launcher.study;

import io.muster.internal.lab.verify.CheckResult;
import io.muster.internal.lab.verify.Verifier;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code muster verify}. */
@Command(
        name = "verify",
        header = "Check algorithms without running them.",
        description = "Steps the plans of all ranks with labels in place of data. The exit status is 1 if an algorithm"
                + " is wrong, or if one named by --algorithm could run in no case.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class VerifyCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(arity = "0..1", split = ",", paramLabel = "COLLECTIVE", description = "Default: all.")
    List<String> collectives = new ArrayList<>();

    @Option(names = "--algorithm", split = ",", paramLabel = "NAME", description = "Default: all.")
    List<String> algorithms = new ArrayList<>();

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "LIST",
            description = "Numbers of ranks, as in 1-17,1024. Default: 1-17.")
    String ranks = "1-17";

    @Mixin
    UserAlgorithms user;

    @Override
    public Integer call() throws IOException {
        List<Collective> chosen = OptionValues.collectives(collectives);
        List<String> names = OptionValues.isAll(algorithms) ? List.of() : algorithms;
        PrintWriter out = spec.commandLine().getOut();
        List<CheckResult> verdicts =
                new Verifier(user.catalogue(), OptionValues.rankCounts(ranks)).verify(chosen, names, out::println);
        long failed = count(verdicts, CheckResult.Outcome.FAILED);
        long notRun = count(verdicts, CheckResult.Outcome.NOT_RUN);
        out.printf(
                "%d passed, %d failed, %d not run, at %s ranks.%n",
                count(verdicts, CheckResult.Outcome.PASSED), failed, notRun, ranks);
        return failed > 0 || (notRun > 0 && !names.isEmpty()) ? 1 : 0;
    }

    private static long count(List<CheckResult> verdicts, CheckResult.Outcome outcome) {
        return verdicts.stream().filter(verdict -> verdict.outcome() == outcome).count();
    }
}
