package io.muster.internal.launcher.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** How to start another JVM like this one. */
public final class Jvm {
    /** What the library needs to reach raw memory and libc, and the shuffle's Chronicle Bytes, without a warning. */
    public static final List<String> ACCESS_OPTIONS = List.of(
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/jdk.internal.ref=ALL-UNNAMED",
            "-Dslf4j.internal.verbosity=ERROR");

    /** The classes that steer a call. None of them loops over elements. */
    private static final List<String> CONTROL_CLASSES = List.of(
            "io.muster.Arguments",
            "io.muster.Collectives",
            "io.muster.Communicator",
            "io.muster.Messages",
            "io.muster.Nonblocking",
            "io.muster.internal.call.*",
            "io.muster.internal.health.*",
            "io.muster.internal.os.IoVec",
            "io.muster.internal.p2p.*",
            "io.muster.internal.plan.*",
            "io.muster.internal.progress.*",
            "io.muster.internal.shm.*");

    private Jvm() {}

    /** Chronicle Bytes uses {@code sun.misc.Unsafe}, of which Java 24 and later warn; Java 17 refuses this option. */
    public static List<String> optionsOfThisVersion() {
        return Runtime.version().feature() >= 24 ? List.of("--sun-misc-unsafe-memory-access=allow") : List.of();
    }

    /** The file that keeps Muster's methods small for the compiler. Only an installation has it. */
    public static List<String> optionsForCompiler() {
        Path commands = libDirectory().resolve("compile-commands");
        return Files.exists(commands) ? List.of("-XX:CompileCommandFile=" + commands) : List.of();
    }

    /**
     * Where ranks outnumber CPUs, each would optimise the same code on time the others need, and gain little, since
     * switching dominates. So the optimising compiler is made to give up on the control classes, early. HotSpot then
     * has the quick compiler build them without profiling. A compiler directive would do the same, but prints a line.
     */
    public static List<String> optionsForCrowding(int ranks, int cpus) {
        if (ranks <= cpus) return List.of();
        List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
        // Or they would be optimised after all, as parts of the program's own methods.
        options.add("-XX:CompileCommand=dontinline,io.muster.Communicator::*");
        for (String classes : CONTROL_CLASSES) {
            options.add("-XX:CompileCommand=MaxNodeLimit," + classes + "::*,1");
            options.add("-XX:CompileCommand=CompileThresholdScaling," + classes + "::*,0.05");
        }
        return options;
    }

    static Path libDirectory() {
        return Path.of(classPath(List.of()).split(File.pathSeparator, 2)[0]).resolveSibling("");
    }

    public static String executable() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** The given entries, then Muster's own, which are made absolute to hold in any directory. */
    public static String classPath(List<String> first) {
        Set<String> entries = new LinkedHashSet<>(first);
        // The classes that only the other dialect has would clash with a program's own, such as Message.
        boolean isMpj = String.join(":", first).contains("/muster-mpj.jar");
        for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
            if (!entry.isEmpty() && !(isMpj && entry.endsWith("muster-mpi.jar"))) {
                entries.add(Path.of(entry).toAbsolutePath().toString());
            }
        }
        return String.join(File.pathSeparator, entries);
    }
}
