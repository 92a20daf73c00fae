package io.muster.internal.launcher.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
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

    private static final int LARGEST_THRESHOLD_FACTOR = 16;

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
     * Where ranks outnumber CPUs, each compiles the same code on time that the others need, and gains less by it, since
     * switching dominates. So the optimising compiler waits for that ratio, squared, times HotSpot's usual counts.
     */
    public static List<String> optionsForCrowding(int ranks, int cpus) {
        int factor = Math.min(LARGEST_THRESHOLD_FACTOR, ranks * ranks / (cpus * cpus));
        return factor <= 1
                ? List.of()
                : List.of(
                        "-XX:Tier4InvocationThreshold=" + 5000 * factor,
                        "-XX:Tier4MinInvocationThreshold=" + 600 * factor,
                        "-XX:Tier4CompileThreshold=" + 15_000 * factor,
                        "-XX:Tier4BackEdgeThreshold=" + 40_000 * factor);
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
        for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
            if (!entry.isEmpty()) entries.add(Path.of(entry).toAbsolutePath().toString());
        }
        return String.join(File.pathSeparator, entries);
    }
}
