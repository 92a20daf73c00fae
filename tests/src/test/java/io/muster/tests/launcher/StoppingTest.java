package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoppingTest {
    @TempDir
    Path scratch;

    @Test
    void aRankThatExitsEndsTheJobWithItsStatus() {
        assertThat(Command.ranks(3, Actor.class)
                        .with("exit", 1)
                        .run()
                        .assertStatus(3)
                        .err())
                .isEqualTo("muster: rank 1 exited with status 3\n");
    }

    /** Rank 0 never reads the input, which must not block the way for the stop. */
    @ParameterizedTest
    @CsvSource({
        "LOCAL, INT, 130, wait",
        "LOCAL, TERM, 143, stubborn",
        "LOCAL, KILL, 137, stubborn",
        "REMOTE, TERM, 143, wait",
        "REMOTE, KILL, 137, wait"
    })
    @Tag("slow")
    void aSignalToTheLauncherLeavesNoProcess(Site site, String signal, int status, String part) throws IOException {
        Command command = site.ranks(scratch, Actor.class)
                .with(part)
                .input(Files.write(scratch.resolve("input"), new byte[4 << 20]))
                // A build that runs in the background has inherited an ignored SIGINT.
                .under("env", "--default-signal=INT");
        try (Running job = command.start()) {
            job.awaitLines("ready", 3);
            List<Long> processes = job.descendantPids();
            assertThat(processes).hasSizeGreaterThanOrEqualTo(3);
            job.signal(signal);
            job.await().assertStatus(status);
            job.awaitGone(processes);
        }
    }
}
