package io.muster.internal.launcher.health;

import io.muster.internal.lab.model.Plurals;
import io.muster.internal.launcher.job.JobRunner;
import io.muster.internal.launcher.job.JobSpec;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.os.Membarrier;
import io.muster.internal.os.RawAccess;
import io.muster.internal.settings.MachineShape;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Layout;
import io.muster.internal.text.TextTable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a job of so many ranks needs of this machine. */
record SystemCheck(Path directory, int ranks) {
    private static final String OTHER_DIRECTORY = "name another with the setting directory.";

    Finding platform() {
        String processor = System.getProperty("os.arch", "");
        String system = System.getProperty("os.name", "");
        String fact = system + " " + System.getProperty("os.version") + " on " + processor + ".";
        return system.equals("Linux") && List.of("amd64", "aarch64").contains(processor)
                ? Finding.ok(fact)
                : Finding.problem(fact, "Use Linux on x86-64 or aarch64, in a virtual machine if need be.");
    }

    Finding java() {
        String fact = "Java " + Runtime.version() + " at " + System.getProperty("java.home");
        return ModuleLayer.boot().findModule("jdk.compiler").isPresent()
                ? Finding.ok(fact + ".")
                : Finding.warning(fact + " has no compiler.", "To run source files, set JAVA_HOME to a JDK.");
    }

    Finding flags() {
        RawAccess.require();
        return Finding.ok("Raw memory can be reached. A JVM that embeds Muster needs no flag"
                + (Runtime.version().feature() < 24
                        ? "."
                        : ", but warns without --add-opens java.base/jdk.internal.misc=ALL-UNNAMED"
                                + " and --enable-native-access=ALL-UNNAMED."));
    }

    Finding space() throws IOException {
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            return Finding.problem(
                    directory + " is not a directory that you can write in.", "Make it so, or " + OTHER_DIRECTORY);
        }
        FileStore store = Files.getFileStore(directory);
        long needed = ranks * Layout.reservedBytesPerRank(ranks);
        String fact = directory + " (" + store.type() + ") has " + TextTable.bytes(store.getUsableSpace()) + " free; "
                + ranks + " ranks need " + TextTable.bytes(needed) + " besides their shared spans.";
        if (store.getUsableSpace() < needed) {
            return Finding.problem(fact, "Free some space, enlarge it (in Docker, --shm-size), or " + OTHER_DIRECTORY);
        }
        return store.type().equals("tmpfs")
                ? Finding.ok(fact)
                : Finding.warning(fact, "The kernel will write messages to disk: mount a tmpfs, or " + OTHER_DIRECTORY);
    }

    Finding cpus() {
        int allowed = Cpus.allowed().cardinality();
        int quota = Cpus.quota();
        String fact = allowed + " allowed, "
                + (quota < allowed ? "with a quota of at most " + quota : "with no lower quota") + ".";
        return ranks <= Math.min(allowed, quota)
                ? Finding.ok(fact)
                : Finding.warning(
                        fact,
                        ranks + " ranks will take turns, which slows small calls. Use fewer ranks, or raise the"
                                + " affinity or the quota (in Docker, --cpus).");
    }

    Finding topology(CpuTopology machine, BitSet allowed) {
        int caches = machine.divide(allowed, CpuTopology.Level.CACHE).size();
        String fact = Plurals.count(
                        machine.divide(allowed, CpuTopology.Level.SOCKET).size(), "socket") + ", "
                + Plurals.count(machine.divide(allowed, CpuTopology.Level.NUMA).size(), "NUMA node") + ", "
                + Plurals.count(caches, "last-level cache") + ", "
                + Plurals.count(machine.divide(allowed, CpuTopology.Level.CORE).size(), "core") + " and "
                + Plurals.count(allowed.cardinality(), "hardware thread") + " are allowed.";
        Optional<MachineShape> standIn = Settings.ofProcess(Map.of()).find(Settings.TOPOLOGY);
        if (standIn.isPresent()) {
            return Finding.ok(fact + " The setting topology=" + standIn.get() + " stands in for them.");
        }
        return Finding.ok(caches == 1 ? fact : fact + " Trees follow them if ranks are bound, as by --bind cache.");
    }

    Finding membarrier() {
        return Membarrier.register()
                ? Finding.ok("The kernel allows it.")
                : Finding.warning(
                        "The kernel or a sandbox refuses it, so every message costs a fence.",
                        "Use Linux 4.16 or later, and allow the system call.");
    }

    Finding selfTest() throws IOException, InterruptedException {
        Map<String, String> settings = Map.of(
                Settings.DIRECTORY.name(), directory.toString(),
                Settings.JOIN_TIMEOUT.name(), "60s",
                Settings.TIMEOUT.name(), "60s");
        StringBuilder output = new StringBuilder();
        int status = JobRunner.run(
                JobSpec.local(2, Program.of(SelfTest.class, List.of())).withSettings(settings),
                lines -> output.append(new String(lines.bytes(), Charset.defaultCharset())));
        if (status == 0) {
            return Finding.ok("Two ranks passed data through shared memory and through TCP.");
        }
        String firstLine = output.toString().lines().findFirst().orElse("");
        return Finding.problem("Two ranks failed with status " + status + ": " + firstLine, "Mend that first.");
    }
}
