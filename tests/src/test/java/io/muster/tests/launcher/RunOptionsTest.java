package io.muster.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.internal.launcher.program.Jvm;
import io.muster.junit.Ranks;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RunOptionsTest {
    private static final String JOB = Job.class.getName();

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void eachRankGetsItsOptionVariablesAndFiles(Site site) throws IOException {
        Path program = write("Show.java", """
                class Show {
                    public static void main(String[] args) {
                        System.out.print(System.getProperty("log") + " " + System.getenv("COLOUR"));
                        System.err.println("err");
                    }
                }
                """);
        write("out/rank-2.out", "from an earlier run");
        Result result = site.run(scratch)
                .with(
                        "--rank-option",
                        "-Dlog=%p-%r",
                        "-x",
                        "COLOUR=a=b",
                        "--output-dir",
                        scratch.resolve("out"),
                        program)
                .run()
                .assertSuccess();
        assertThat(result.out()).isEmpty();
        assertThat(scratch.resolve("out/rank-2.out")).hasContent("%p-2 a=b");
        assertThat(scratch.resolve("out/rank-0.err")).hasContent("err");
    }

    @Test
    void oneRankWaitsForADebuggerOnLoopback() throws Exception {
        try (Running job = Command.ranks(2, Job.class, "--debug", "1:0", "--tag-output")
                .with("sum")
                .start()) {
            String line = job.awaitLines("[1] Listening", 1).get(0);
            int port = Integer.parseInt(line.substring(line.lastIndexOf(' ') + 1));
            assertThat(Files.readString(Path.of("/proc/net/tcp"))).contains("0100007F:%04X".formatted(port));
            try (Socket debugger = new Socket("127.0.0.1", port)) {
                debugger.setSoTimeout(60_000);
                byte[] greeting = "JDWP-Handshake".getBytes(UTF_8);
                debugger.getOutputStream().write(greeting);
                assertThat(debugger.getInputStream().readNBytes(greeting.length))
                        .isEqualTo(greeting);
                // The event of the JVM's start. A debugger that leaves after it lets the JVM run.
                assertThat(debugger.getInputStream().readNBytes(29)).hasSize(29);
            }
            assertThat(job.await().assertSuccess().lines()).contains("[0] sum 2", "[1] sum 2");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "--debug, 2",
        "--debug, 0:70000",
        "--debug, one",
        "--stdin, all",
        "--max-restarts, -1",
        "--rank-option, Xint",
        "-x, NOT_SET"
    })
    void aWrongValueIsRefusedOnce(String option, String value) {
        assertThat(Command.ranks(2, Job.class, option, value)
                        .run()
                        .assertStatus(2)
                        .err())
                .hasLineCount(1)
                .contains(option, value.replace("0:", ""));
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void theInputIsLeftAloneOrGoesToAnyRank(Site site) throws IOException {
        Path list = write("list", "next job\n");
        Command none = site.ranks(scratch, Actor.class, "--stdin", "none").with("input");
        assertThat(none.under("sh", "-c", "\"$@\"; cat", "loop")
                        .input(list)
                        .run()
                        .assertSuccess()
                        .lines())
                .endsWith("next job")
                .contains("0 read " + Actor.digest(new byte[0]));
        assertThat(site.ranks(scratch, Actor.class, "--stdin", 2)
                        .with("input")
                        .input(list)
                        .run()
                        .assertSuccess()
                        .lines())
                .contains("2 read " + Actor.digest(Files.readAllBytes(list)));
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void aProgressBarShowsAsItGoes(Site site) throws IOException {
        Path program = write("Bar.java", """
                class Bar {
                    public static void main(String[] args) throws Exception {
                        System.out.print("\\r50%");
                        System.out.flush();
                        Thread.currentThread().join();
                    }
                }
                """);
        try (Running job = site.run(scratch).with(program).start()) {
            job.await("the bar", () -> job.out().contains("50%"));
            assertThat(job.out()).startsWith("\r50%");
        }
    }

    @Test
    void aLineOnStderrLeavesDataOnStdoutAlone() throws IOException {
        Path program = write("Data.java", """
                class Data {
                    public static void main(String[] args) throws Exception {
                        System.out.print("a\\rb");
                        System.out.flush();
                        System.in.read();
                        System.err.println("log");
                        System.in.read();
                        System.out.print("c");
                    }
                }
                """);
        try (Running job = Command.muster("run", "-n", 1, program).start()) {
            job.await("the data", () -> job.out().contains("b"));
            job.input().write('x');
            job.input().flush();
            job.await("the log", () -> job.err().contains("log"));
            job.input().close();
            assertThat(job.await().assertSuccess().out()).isEqualTo("a\rbc");
        }
    }

    @Test
    void aCommandLineForMpirunRuns() throws IOException {
        Path java = Site.script(
                scratch.resolve("jdk/java"), "#!/bin/sh\necho other\nexec '" + Jvm.executable() + "' \"$@\"\n");
        assertThat(Command.muster("run", "-np", 2, "java", "-cp", scratch, JOB, "sum")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("sum 2", "sum 2");
        Command named =
                Command.muster("run", "--oversubscribe", "-H", "localhost", "--bind-to", "none", java, JOB, "sum");
        assertThat(named.run().assertSuccess().lines()).containsExactly("other", "sum 1");
    }

    @Test
    @Tag("slow")
    void aSourceProgramMayHaveSeveralFiles() throws IOException {
        Path main = write("src/app/Start.java", """
                package app;
                class Start {
                    public static void main(String[] args) {
                        System.out.println(Near.word() + lib.Far.WORD);
                    }
                }
                """);
        write(
                "src/app/Near.java",
                "\uFEFFpackage app; class Near { static String word() { return \"near\"; } static void main() {} }");
        write("src/app/Unused.java", "not Java");
        Path far = write("src/lib/Far.java", "package lib; public class Far { public static String WORD = \" far\"; }");
        assertThat(Command.muster("run", "-n", 1, main).run().assertSuccess().lines())
                .containsExactly("near far");

        Files.write(far, new byte[] {'/', '/', ' ', (byte) 0xE9, ' ', ' '});
        assertThat(Command.muster("run", "-n", 1, main).run().assertStatus(2).err())
                .contains("Far.java:1: not valid UTF-8");
    }

    @Test
    void aNeighbourDoesNotHideAnImportedClass() throws IOException {
        write("List.java", "class List {}");
        Path main = write(
                "Lone.java",
                "import java.util.*; class Lone {"
                        + " public static void main(String[] a) { System.out.print(List.of(1)); } }");
        assertThat(Command.muster("run", "-n", 1, main).run().assertSuccess().out())
                .isEqualTo("[1]");
    }

    @Test
    @Tag("slow")
    void thePrintedClassPathServesJavac() {
        String classPath =
                Command.muster("classpath").run().assertSuccess().out().strip();
        Path javac = Path.of(Jvm.executable()).resolveSibling("javac");
        Command.of(javac, "-cp", classPath, "-d", scratch, Command.projectRoot().resolve("examples/KMeans.java"))
                .run()
                .assertSuccess();
        assertThat(scratch.resolve("KMeans.class")).exists();
    }

    @Test
    @Tag("slow")
    void aLauncherThatARankStartsIsIndependent() throws IOException {
        Command outer =
                Site.REMOTE.ranks(scratch, Job.class).with("child", "run", "-n", 2, "--set", "join-timeout=20s");
        Path program = write("Inner.java", """
                class Inner {
                    public static void main(String[] args) {
                        System.out.println(io.muster.Muster.join().size() + "/" + System.getenv("MUSTER_RENDEZVOUS"));
                    }
                }
                """);
        assertThat(outer.with(program).run().assertSuccess().lines()).containsExactly("2/", "2/");
    }

    @Test
    void aChildThatJoinsIsToldWhatItInherited() {
        assertThat(Command.ranks(2, Job.class)
                        .with("child", "sum")
                        .run()
                        .assertSuccess()
                        .out())
                .contains("two members claim rank 1", "inherited MUSTER_JOB, MUSTER_RANK, MUSTER_SIZE");
    }

    @Test
    @Tag("slow")
    void anErrorDoesNotEchoAHugeToken() throws IOException {
        String token = "x".repeat(100_000);
        Path rules = write(
                "rules.json", "{\"version\": 1, \"rules\": {\"bcast\": [{\"use\": \"" + token.repeat(9) + "\"}]}}");
        for (List<Object> words : List.<List<Object>>of(
                List.of("--set", "timeout=" + token),
                List.of("--set", token + "=1"),
                List.of("--set", "rules=" + rules),
                List.of("--set", "bcast.algorithm=" + token),
                List.of("--hosts", token),
                List.of("--" + token))) {
            assertThat(Command.ranks(2, Job.class, words.toArray())
                            .run()
                            .assertStatus(2)
                            .err())
                    .hasSizeBetween(20, 2000);
        }
        assertThatThrownBy(() -> Ranks.of(1).set("rules", rules).run(Communicator::barrier))
                .message()
                .hasSizeLessThan(2000);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(scratch.resolve(name).getParent());
        return Files.writeString(scratch.resolve(name), text);
    }
}
