package io.muster.tests.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.muster.internal.launcher.Main;
import io.muster.internal.launcher.program.Jvm;
import io.muster.internal.launcher.program.QuickStart;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.shuffle.ShuffleTrial;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * Class-data archives for the hundreds of JVMs that the tests start, which would otherwise spend most of their time
 * loading the same classes. Only jars can be archived, so a build that has not packaged Muster goes without.
 */
final class ClassData {
    private static final List<String> OWN_PATH =
            List.of(Jvm.classPath(List.of()).split(File.pathSeparator));

    /** When the build began. Only the JVMs that Maven starts are told. */
    private static final String BUILD = System.getProperty("test.build");

    private static final Path DIRECTORY = Command.projectRoot().resolve("tests/target/class-data");
    private static final String ALL = "-XX:SharedArchiveFile=" + DIRECTORY.resolve("all.jsa");

    /** A rank's class path begins with fewer jars. */
    private static final String RANK = "-XX:SharedArchiveFile=" + DIRECTORY.resolve("rank.jsa");

    /** The options, class path included, of a JVM that runs a class of the tests or of the launcher. */
    static final List<String> OPTIONS = OWN_PATH.stream()
            .filter(entry -> BUILD != null && entry.endsWith("/lib/muster-launcher.jar"))
            .findFirst()
            .map(jar -> archive(Path.of(jar).getParent()))
            .orElse(List.of("-cp", join(OWN_PATH)));

    private ClassData() {}

    private static List<String> archive(Path lib) {
        List<String> rankJars = QuickStart.archivedJars(lib);
        List<String> jars = Stream.concat(rankJars.stream(), OWN_PATH.stream().filter(entry -> entry.endsWith(".jar")))
                .distinct()
                .toList();
        try {
            Files.createDirectories(DIRECTORY);
            dumpOnce(jars, rankJars);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<String> options = new ArrayList<>(QuickStart.jnaOptions(lib));
        options.addAll(QuickStart.optionsForArchive(ALL));
        options.addAll(List.of("-D" + QuickStart.ARCHIVE_PROPERTY + "=" + RANK, "-cp", Jvm.classPath(jars)));
        return options;
    }

    /** The test JVMs of one build share the archives. The first makes them, and the others wait for its lock. */
    private static void dumpOnce(List<String> jars, List<String> rankJars) throws IOException {
        try (FileChannel lock = FileChannel.open(DIRECTORY.resolve("lock"), CREATE, WRITE)) {
            lock.lock();
            Path done = DIRECTORY.resolve("build-" + BUILD);
            if (Files.exists(done)) return;
            Path classes = DIRECTORY.resolve("classes");
            Path program = Files.writeString(
                    DIRECTORY.resolve("Empty.java"), "class Empty { public static void main(String[] args) {} }");
            java("-XX:DumpLoadedClassList=" + classes, "-cp", Jvm.classPath(jars), Training.class.getName(), program)
                    .run()
                    .assertSuccess();
            try (Running all = dump(classes, ALL, jars);
                    Running rank = dump(classes, RANK, rankJars)) {
                all.await().assertSuccess();
                rank.await().assertSuccess();
            }
            Files.createFile(done);
        }
    }

    private static Running dump(Path classes, String archive, List<String> jars) {
        return java("-Xshare:dump", "-XX:SharedClassListFile=" + classes, archive, "-cp", join(jars))
                .start();
    }

    private static Command java(Object... words) {
        return Command.of(Jvm.executable())
                .with(Command.QUICK_START.toArray())
                .with(Jvm.ACCESS_OPTIONS.toArray())
                .with(words);
    }

    private static String join(List<String> entries) {
        return String.join(File.pathSeparator, entries);
    }

    /** Loads what ranks and launchers commonly need. It takes a source file to launch. */
    static final class Training {
        public static void main(String[] args) {
            Ranks.of(3).set("num-cliques", 2).run(world -> {
                Random random = new Random(1);
                for (Collective collective : Collective.values()) {
                    Trial.random(random, collective, world.size(), 3).check(world);
                }
                ShuffleTrial.run(world, Executors.newCachedThreadPool(), 1, 10);
            });
            Main.main(new String[] {"run", "-n", "1", args[0]});
        }
    }
}
