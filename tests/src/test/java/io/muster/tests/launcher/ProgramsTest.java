package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ProgramsTest {
    private static final String ECHO = """
            package some.where;

            class Echo {
                public static void main(String[] args) {
                    System.out.println(String.join("|",
                            System.getenv("MUSTER_RANK"),
                            System.getenv("MUSTER_SIZE"),
                            System.getenv("MUSTER_SELECTOR"),
                            System.getProperty("muster.timeout"),
                            System.getProperty("words"),
                            System.getProperty("user.dir"),
                            "" + Object.class.getModule().isOpen("java.nio", Echo.class.getModule()),
                            "" + java.util.List.of(args)));
                }
            }
            """;

    private static final String WAIT = """
            class Wait {
                public static void main(String[] args) throws Exception {
                    System.out.println("ready");
                    System.in.read();
                }
            }
            """;

    @TempDir
    Path scratch;

    @Test
    void anUnknownAlgorithmOrABadRulesFileIsRefusedOnce() throws IOException {
        Path source = Files.writeString(scratch.resolve("Echo.java"), ECHO);
        Path rules = Files.writeString(scratch.resolve("rules.json"), "{");
        for (String setting : List.of("bcast.algorithm=binomal", "rules=" + rules)) {
            Result result = Command.muster("run", "-n", 2, "--set", setting, source)
                    .run()
                    .assertStatus(2);
            assertThat(result.err()).containsOnlyOnce("muster: ").contains(setting.split("=")[1]);
            assertThat(result.out()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSourceFileGetsItsOptionsAndArgumentsAsTyped(Site site) throws IOException {
        Path directory = Files.createDirectory(scratch.resolve("it's a $dir; \"here\""));
        Files.writeString(directory.resolve("Echo.java"), "\ufeff" + ECHO.replace("\n", "\r\n"));
        Files.writeString(directory.resolve("file"), "expanded");
        List<String> arguments = List.of("a b", "", "'", "\"", "$HOME", ";", "*", "\\", "@file", "-n", "--help", "--");
        Result result = site.run(scratch)
                .with("--set", "timeout=9s", "-Dwords=$a 'b';", "--add-opens", "java.base/java.nio=ALL-UNNAMED")
                .with("Echo.java")
                .with(arguments.toArray())
                .env("MUSTER_SELECTOR", "mpich")
                .directory(directory)
                .run();
        String rest = "|3|mpich|9s|$a 'b';|" + directory.toRealPath() + "|true|" + arguments;
        assertThat(result.assertSuccess().lines()).containsExactlyInAnyOrder(0 + rest, 1 + rest, 2 + rest);
        assertThat(result.err().lines()).allMatch(line -> line.startsWith("Welcome"));
    }

    @Test
    void runsAJarAndAClassOnAClassPath() throws IOException {
        Path classes = scratch.resolve("my classes");
        Path jar = scratch.resolve("my app.jar");
        tool("javac", "-d", classes, Files.writeString(scratch.resolve("Echo.java"), ECHO));
        tool("jar", "-c", "-f", jar, "-e", "some.where.Echo", "-C", classes, ".");
        for (Command run : List.of(
                Command.muster("run", "-n", 1, "-jar", jar, "-x"),
                Command.muster("run", "-cp", classes, "-n1", "some.where.Echo", "-x"))) {
            assertThat(run.run().assertSuccess().out()).startsWith("0|1|").endsWith("|[-x]\n");
        }
    }

    private static void tool(String name, Object... words) {
        String[] args = List.of(words).stream().map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
                .isZero();
    }

    @Test
    void aMissingClassIsAWrongCall() {
        assertThat(Command.muster("run", "-n", 1, "Absent")
                        .run()
                        .assertStatus(2)
                        .err())
                .contains("there is no class Absent");
    }

    @Test
    void bindingPinsTheMainThreadAlone() throws IOException {
        String all = Actor.cpus("self");
        List<String> lines = Command.ranks(2, Actor.class, "--bind", "core")
                .with("cpus")
                .run()
                .assertSuccess()
                .lines();
        assertThat(lines).hasSize(2).allMatch(line -> line.matches("\\d+ " + all));
        if (!all.matches("\\d+")) assertThat(lines).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"cache, CACHE", "L3cache, CACHE", "numa, NUMA", "socket, SOCKET"})
    @Tag("slow")
    void bindingToALargerPartAllowsAllItsCpus(String word, CpuTopology.Level level) {
        BitSet expected = CpuTopology.ofThisMachine().binding(Cpus.allowed(), level, 0);
        String[] runs = Command.ranks(1, Actor.class, "--bind", word)
                .with("cpus")
                .run()
                .assertSuccess()
                .lines()
                .get(0)
                .split(" ")[0]
                .split(",");
        assertThat(Stream.of(runs)
                        .map(run -> run.split("-"))
                        .flatMapToInt(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))))
                .containsExactlyElementsOf(expected.stream().boxed().toList());
    }

    @Test
    @Tag("slow")
    void theNextJobClearsWhatAKilledOneLeftButNotWhatALiveOneUses() throws IOException {
        Path temporary = Files.createDirectory(scratch.resolve("tmp"));
        Command waiting = Command.muster("run", "-n", 1, Files.writeString(scratch.resolve("Wait.java"), WAIT))
                .env("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary);
        try (Running killed = waiting.start()) {
            killed.awaitLines("ready", 1);
            long rank = killed.rankPid(0);
            killed.signal("STOP");
            Running.signal("KILL", rank);
            killed.signal("KILL");
            killed.await();
        }
        String[] abandoned = temporary.toFile().list();
        assertThat(abandoned).hasSize(1);
        try (Running live = waiting.start()) {
            live.awaitLines("ready", 1);
            Command.ranks(1, Actor.class)
                    .with("cpus")
                    .env("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary)
                    .run()
                    .assertSuccess();
            assertThat(temporary.toFile().list()).hasSize(1).doesNotContain(abandoned);
            live.input().close();
            live.await().assertSuccess();
        }
        assertThat(temporary).isEmptyDirectory();
    }
}
