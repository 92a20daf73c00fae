package io.muster.internal.launcher.health;

import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.os.OsException;
import io.muster.internal.shm.Layout;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "doctor",
        header = "Check that this machine can run jobs.",
        description = "Each finding comes with its remedy. The exit status is 1 if there is a problem.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            description = "The ranks that you mean to run here. Default: 2.")
    int ranks = 2;

    @Mixin
    DirectoryOption directory;

    @Override
    public Integer call() throws InterruptedException {
        if (ranks < 1 || ranks > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException(
                    "-n is " + ranks + ", but a machine holds 1 to " + Layout.MOST_RANKS_PER_MACHINE + " ranks");
        }
        SystemCheck systemCheck = new SystemCheck(directory.path(), ranks);
        // Each stage relies on those before it.
        boolean healthy = passes("platform", systemCheck::platform)
                && passes("java", systemCheck::java)
                && passes("flags", systemCheck::flags)
                && passes("cpus", systemCheck::cpus)
                && passes("topology", () -> systemCheck.topology(CpuTopology.ofThisMachine(), Cpus.allowed()))
                && passes("membarrier", systemCheck::membarrier)
                && passes("directory", systemCheck::space)
                && passes("self-test", systemCheck::selfTest);
        return healthy ? 0 : 1;
    }

    private boolean passes(String topic, Check check) throws InterruptedException {
        Finding finding;
        try {
            finding = check.run();
        } catch (OsException refusal) {
            finding = new Finding(Finding.Grade.PROBLEM, String.valueOf(refusal.getMessage()));
        } catch (IOException e) {
            finding = Finding.problem("It could not be checked: " + e + ".", "Mend that first.");
        } catch (LinkageError e) {
            finding = Finding.problem(
                    "Native calls cannot be made: " + e + ".",
                    "JNA needs a directory that it can write and execute in: name one with -Djna.tmpdir.");
        }
        PrintWriter out = spec.commandLine().getOut();
        out.println(finding.line(topic));
        out.flush();
        return finding.grade() != Finding.Grade.PROBLEM;
    }

    private interface Check {
        Finding run() throws IOException, InterruptedException;
    }
}
