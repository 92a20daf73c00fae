package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A short jcstress run. For a long one, give {@code -Dstress.millis} a higher time per iteration. */
@Tag("system")
class ProtocolStressTest {
    private static final long MILLIS = Long.getLong("stress.millis", 200);

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noForbiddenOutcome(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        String flags = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED --enable-native-access=ALL-UNNAMED";
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.openjdk.jcstress.Main",
                "-jvmArgs",
                flags));
        // An iteration ends only between batches of states, and a state that parks a thread is slow.
        command.addAll(List.of("-strideCount", "2"));
        command.addAll(List.of(("-v -f 1 -fsm 1 -iters 2 -sc false -af NONE -time " + MILLIS).split(" ")));
        Process jcstress = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = jcstress.waitFor(240_000 + 100 * MILLIS, TimeUnit.MILLISECONDS);
            String output = Files.readString(log);

            assertThat(ended).as(output).isTrue();
            assertThat(jcstress.exitValue()).as(output).isZero();
            for (Class<?> test : ProtocolStress.class.getClasses()) {
                assertThat(output).containsPattern("\\[OK] .*ProtocolStress\\." + test.getSimpleName());
            }
        } finally {
            jcstress.descendants().forEach(ProcessHandle::destroyForcibly);
            jcstress.destroyForcibly();
        }
    }
}
