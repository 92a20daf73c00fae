package io.muster.tests.guest;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.internal.launcher.program.Jvm;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Muster in a JVM that somebody else has set up. */
class GuestTest {
    private static final String CLASS_PATH = Jvm.classPath(List.of());

    @TempDir
    Path scratch;

    private static Command guest(String part, String... options) {
        return Command.of(Jvm.executable())
                .with((Object[]) options)
                .with("-cp", CLASS_PATH, Guest.class.getName(), part);
    }

    private static String out(Command command) {
        return command.run().assertSuccess().out().strip();
    }

    @Test
    void itNeedsNoFlag() {
        assertThat(out(guest("sum"))).isEqualTo("3 3");
    }

    @Test
    void theDocumentedFlagsSilenceEveryJdk() {
        Result result = guest(
                        "sum",
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "--enable-native-access=ALL-UNNAMED")
                .run();
        assertThat(result.assertSuccess().lines()).containsExactly("3 3");
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void itNeedsNoFlagOnTheModulePath() throws IOException {
        String modules = Stream.of(CLASS_PATH.split(":"))
                .filter(entry -> entry.matches(".*/(native|shm|net|collectives)/target/[^/]+"
                        + "|.*/(muster-(native|shm|net|collectives)|agrona|jna"
                        + "|jackson-core|commons-io)-\\d[^/]*\\.jar"))
                .collect(Collectors.joining(":"));
        Path descriptor = Files.writeString(scratch.resolve("module-info.java"), "module app { requires io.muster; }");
        Path source = Command.projectRoot().resolve("tests/src/test/java/io/muster/tests/guest/Guest.java");
        Path classes = scratch.resolve("app");
        Path javac = Path.of(Jvm.executable()).resolveSibling("javac");
        out(Command.of(javac, "-p", modules, "-d", classes, descriptor, source));

        assertThat(out(Command.of(
                        Jvm.executable(), "-p", modules + ":" + classes, "-m", "app/" + Guest.class.getName(), "sum")))
                .isEqualTo("3 3");
    }

    @Test
    @Tag("slow")
    void aClosedJoinKeepsOnlyTheAddressesThatItUsed() {
        assertThat(Long.parseLong(out(guest("many-joins", "-XX:+DisableExplicitGC"))))
                .as("MiB after 2,500 joins, of 64 GiB each, in 128 TiB of addresses")
                .isLessThan(16_384);
    }

    @Test
    void itsClassLoaderCanBeCollected() {
        assertThat(out(guest("unload"))).isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-v 8000000", "-f 100000"})
    void theDefaultHeapFitsALimit(String limit) {
        Command limited = guest("sum", "-Xmx256m")
                .env("MALLOC_ARENA_MAX", 4)
                .under("sh", "-c", "ulimit " + limit + "; exec \"$@\"", "sh");
        assertThat(out(limited)).isEqualTo("3 3");
    }

    @Test
    void aHeapThatWasAskedForAndExceedsALimitNamesIt() {
        Command limited =
                guest("many-joins", "-Dmuster.shared-heap=1G").under("sh", "-c", "ulimit -f 100000; exec \"$@\"", "sh");
        assertThat(out(limited)).contains("ulimit -f", "shared-heap");
    }

    @Test
    void aLackOfDescriptorsNamesTheLimit() {
        assertThat(out(guest("no-descriptors").under("sh", "-c", "ulimit -n 256; exec \"$@\"", "sh")))
                .contains("raise ulimit -n")
                .doesNotContain("Remove it");
    }

    @Test
    void anUnusableTemporaryDirectoryNamesTheRemedy() throws IOException {
        Path file = Files.createFile(scratch.resolve("file"));
        assertThat(out(guest("many-joins", "-Djna.tmpdir=" + file.resolve("below"))))
                .contains("noexec", "-Djna.tmpdir=");
    }

    @Test
    void aCoreDumpLeavesTheRegionOut() throws IOException {
        try (Communicator group =
                Muster.group("dump").rank(0).size(1).directory(scratch).join()) {
            List<String> flags = Pattern.compile(
                            Pattern.quote(scratch.toString()) + ".*?(VmFlags:[^\n]*)", Pattern.DOTALL)
                    .matcher(Files.readString(Path.of("/proc/self/smaps")))
                    .results()
                    .map(MatchResult::group)
                    .toList();
            assertThat(flags).hasSize(2 * group.size()).allMatch(mapping -> mapping.contains(" dd "));
        }
    }
}
