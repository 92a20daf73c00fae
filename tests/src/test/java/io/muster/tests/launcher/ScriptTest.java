package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.program.Jvm;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a copy of {@code bin/muster} in a tree of its own, with a script that stands in for Maven. */
class ScriptTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo "$*" >> builds
            echo "what Maven said"
            [ -f broken ] && exit 1
            sleep 0.3
            mkdir -p launcher/target/lib
            cp ../muster-launcher.jar launcher/target/lib
            """;

    @TempDir
    Path scratch;

    private Path root;
    private Path source;

    @BeforeEach
    void makeTree() throws IOException {
        root = scratch.resolve("my muster");
        Site.script(
                root.resolve("bin/muster"),
                Files.readString(Command.projectRoot().resolve("bin/muster")));
        Site.script(scratch.resolve("path/mvn"), MAVEN);
        Files.createSymbolicLink(scratch.resolve("path/muster"), Path.of("../my muster/bin/muster"));
        source = Files.createFile(
                Files.createDirectories(root.resolve("launcher/src/main")).resolve("A.java"));
        Files.createFile(root.resolve("pom.xml"));
        Files.createFile(root.resolve("launcher/pom.xml"));

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        String classPath = Stream.of(Jvm.classPath(List.of()).split(":"))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" "));
        manifest.getMainAttributes().putValue("Class-Path", classPath);
        new JarOutputStream(Files.newOutputStream(scratch.resolve("muster-launcher.jar")), manifest).close();
    }

    private Command muster(Object... arguments) {
        return Command.of(scratch.resolve("path/muster"))
                .with(arguments)
                .env("PATH", scratch.resolve("path") + ":" + System.getenv("PATH"))
                .env("XDG_CACHE_HOME", scratch.resolve("cache"))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .directory(scratch);
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(root.resolve("builds"));
    }

    @Test
    void buildsOnceForTwoCallersAndAgainAfterAChange() throws IOException {
        try (Running one = muster("--version").start();
                Running other = muster("--version").start()) {
            assertThat(one.await().assertSuccess().out()).matches("muster \\S+\n");
            assertThat(other.await().assertSuccess().out()).matches("muster \\S+\n");
        }
        assertThat(builds()).singleElement().asString().contains("-Dquick", "-pl launcher -am");

        Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
        assertThat(muster("--version").run().assertSuccess().err()).contains("building");
        assertThat(builds()).hasSize(2);
    }

    @Test
    void aFailedBuildIsShownAndTriedAgain() throws IOException {
        Files.createFile(root.resolve("broken"));
        for (int attempt = 1; attempt <= 2; attempt++) {
            Result result = muster("--version").run().assertStatus(1);
            assertThat(result.err()).contains("what Maven said", "the build failed");
            assertThat(result.out()).isEmpty();
            assertThat(builds()).hasSize(attempt);
        }
    }

    @Test
    void aReleaseRunsItsJarsWithoutBuilding() throws IOException {
        Path lib = Files.createDirectory(root.resolve("lib"));
        Files.copy(scratch.resolve("muster-launcher.jar"), lib.resolve("muster-launcher.jar"));
        Result result = muster("run", "-n", 2, Actor.class.getName(), "cpus").run();
        assertThat(result.assertSuccess().lines()).hasSize(2);
        assertThat(result.err()).isEmpty();
        assertThat(root.resolve("builds")).doesNotExist();
    }

    @Test
    void worksWithNoLocaleAndAClosedInput() {
        String bare = "unset LC_ALL LC_CTYPE LANG; exec \"$@\" input \"$(printf '\\303\\251')\" <&-";
        Result result = muster("run", "-n", 1, Actor.class.getName())
                .under("sh", "-c", bare, "sh")
                .run();
        assertThat(result.assertSuccess().lines()).containsExactly("0 read " + Actor.digest(new byte[0]) + " é");
    }

    @Test
    void aWrongJavaHomeIsNamed() {
        assertThat(muster("--version")
                        .env("JAVA_HOME", scratch)
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("cannot find " + scratch + "/bin/java");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    @Tag("slow")
    void aCollectorFromTheEnvironmentIsThatOfTheRanks(String variable) {
        Result result = muster("run", "-n", 1, "-Xlog:gc", Actor.class.getName(), "cpus")
                .env(variable, "-XX:+UseG1GC")
                .run();
        assertThat(result.assertSuccess().out()).contains("Using G1");
    }
}
