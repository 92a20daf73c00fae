package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.Muster;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The class-data archives and compile commands that speed a job's start, tried on a copy of the built jars. */
class ArchivesTest {
    @TempDir
    Path scratch;

    private Path root;
    private Path cache;

    /** Joins, and says whose manifest comes first. */
    static final class Rank {
        public static void main(String[] args) {
            Muster.join().close();
            System.out.println(ClassLoader.getSystemResource("META-INF/MANIFEST.MF"));
        }
    }

    @BeforeEach
    void install() throws IOException {
        Path built = Command.projectRoot().resolve("launcher/target/lib");
        assumeTrue(Files.exists(built), "the launcher is packaged");
        // Java 17 archives no class from a jar with a space in its path.
        root = scratch.resolve("muster");
        cache = scratch.resolve("my cache");
        Site.script(
                root.resolve("bin/muster"),
                Files.readString(Command.projectRoot().resolve("bin/muster")));
        Command.of("cp", "-r", built, root).run().assertSuccess();
        assertThat(loadsFromArchive()).as("the first job").isFalse();
    }

    @Test
    void twoJobsMayMakeThemAtOnceAndOnlyTheOwnerCanReadThem() throws IOException {
        try (Running one = job("").start();
                Running other = job("").start()) {
            assertThat(one.await().assertSuccess().err()).isEmpty();
            assertThat(other.await().assertSuccess().err()).isEmpty();
        }
        assertThat(loadsFromArchive()).isTrue();
        try (Stream<Path> files = Files.walk(cache.resolve("muster"))) {
            for (Path file : files.toList()) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .endsWith("------");
            }
        }

        Files.setPosixFilePermissions(cache.resolve("muster"), PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(loadsFromArchive()).as("where others may write").isFalse();
    }

    @Test
    @Tag("slow")
    void damagedAndStaleOnesAreMadeAgain() throws IOException {
        assertThat(loadsFromArchive()).isTrue();
        for (Path archive : archives()) {
            byte[] bytes = Files.readAllBytes(archive);
            Arrays.fill(bytes, bytes.length / 8, bytes.length / 2, (byte) 0x55);
            Files.delete(archive);
            Files.write(archive, bytes);
        }
        assertThat(loadsFromArchive()).isTrue();

        Command.of("touch", "-d", "2020-01-01", root.resolve("lib/muster-shm.jar"))
                .run()
                .assertSuccess();
        assertThat(loadsFromArchive()).isTrue();
    }

    @Test
    @Tag("slow")
    void aCacheThatCannotBeWrittenIsDoneWithout() throws IOException {
        cache = Files.createFile(scratch.resolve("file"));
        assertThat(loadsFromArchive()).isFalse();
        assertThat(loadsFromArchive()).isFalse();
    }

    @Test
    @Tag("slow")
    void aProgramThatCouldTellKeepsItsPlaceOnTheClassPath() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Implementation-Version", "7");
        Path versioned = scratch.resolve("versioned.jar");
        new JarOutputStream(Files.newOutputStream(versioned), manifest).close();
        Path agrona = Files.copy(root.resolve("lib/agrona.jar"), scratch.resolve("own-agrona.jar"));

        for (Path jar : List.of(versioned, agrona)) {
            assertThat(job(jar + ":").run().assertSuccess().out()).contains(jar.getFileName() + "!");
        }
        assertThat(archives()).hasSize(2);
    }

    @Test
    @Tag("slow")
    void ranksTakeTheCompileCommandsWithoutAWord() {
        assertThat(job("").run().assertSuccess().out()).hasLineCount(1);
        assertThat(job("", "-XX:+PrintCommandLineFlags").run().assertSuccess().out())
                .contains("-XX:CompileCommandFile=" + root.resolve("lib/compile-commands"));
    }

    private Command job(String firstEntries, String... options) {
        Path classes = Command.projectRoot().resolve("tests/target/test-classes");
        return Command.of(root.resolve("bin/muster"), "run", "-n", 1, "-cp", firstEntries + classes)
                .with((Object[]) options)
                .with(Rank.class.getName())
                .env("XDG_CACHE_HOME", cache)
                .env("JAVA_HOME", System.getProperty("java.home"));
    }

    private boolean loadsFromArchive() {
        Result result = job("", "-Xlog:class+load").run().assertSuccess();
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).as("JNA's library is not unpacked").doesNotContain("java.io.File$TempDirectory");
        return result.out().contains("io.muster.Muster source: shared objects file");
    }

    private List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.walk(cache)) {
            return files.filter(file -> file.toString().endsWith(".jsa")).toList();
        }
    }
}
