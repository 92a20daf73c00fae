package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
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
import org.junit.jupiter.params.provider.EnumSource;

class RecoveryTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource({"--keep-going, 0, 2", "--max-restarts=1, 1, 3"})
    @Tag("slow")
    void theExampleGetsTheRightAnswerThoughARankIsKilled(String mode, int victim, int ranksAfter) {
        Path file = scratch.resolve("state");
        Path example = Command.projectRoot().resolve("examples/Checkpoint.java");
        try (Running job =
                Command.muster("run", "-n", 3, mode, example, file, 50).start()) {
            job.awaitLines("3 ranks begin at step 0", 1);
            long pid = job.rankPid(victim);
            job.await("a checkpoint", () -> Files.exists(file));
            Running.signal("KILL", pid);

            Result result = job.await().assertSuccess();
            assertThat(result.lines()).hasSize(3).endsWith("664579 primes below 10000000");
            assertThat(result.lines().get(1)).matches(ranksAfter + " ranks begin at step [1-9]\\d*");
            assertThat(result.err()).contains("rank " + victim + " was killed by SIGKILL");
        }
    }

    @ParameterizedTest
    @CsvSource({"LOCAL, dies", "REMOTE, dies", "LOCAL, closes"})
    void survivorsShrink(Site site, String fate) throws IOException {
        assertThat(site.ranks(scratch, Job.class, "--keep-going")
                        .with(fate)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("sum 3", "sum 3");
    }

    @Test
    void aJobWhoseRanksDoNotGoOnStillFails() {
        Result result = Command.ranks(3, Job.class, "--keep-going")
                .with("gives-up")
                .run()
                .assertStatus(137);
        assertThat(result.err()).endsWith("rank 1 was killed by SIGKILL (status 137)\n");
    }

    @Test
    void restartsAreCountedAndEndAndEachHasANewGroup() throws IOException {
        Path program = Files.writeString(scratch.resolve("Fails.java"), """
                class Fails {
                    public static void main(String[] args) {
                        System.out.println(System.getenv("MUSTER_ATTEMPT") + " " + System.getenv("MUSTER_JOB"));
                        System.exit(2);
                    }
                }
                """);
        List<String> lines = Command.muster("run", "-n", 1, "--max-restarts", 2, program)
                .run()
                .assertStatus(2)
                .lines();
        assertThat(lines).extracting(line -> line.substring(0, 1)).containsExactly("0", "1", "2");
        assertThat(lines).extracting(line -> line.substring(2)).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({"-Xmx64m, NoSuchClass, 2", "-XX:+NoSuchOption, io.muster.tests.launcher.Job, 1"})
    void aWrongCommandLineIsNotRetried(String option, String main, int status) {
        Result result = Command.muster("run", "-n", 2, "--max-restarts", 3, option, main)
                .run()
                .assertStatus(status);
        assertThat(result.err()).doesNotContain("again");
    }

    @Test
    void aSignalToTheLauncherIsNotRetried() {
        try (Running job =
                Command.ranks(2, Actor.class, "--max-restarts", 3).with("wait").start()) {
            job.awaitLines("ready", 2);
            job.signal("TERM");
            assertThat(job.await().assertStatus(143).err()).doesNotContain("again");
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void theLauncherSurvivesTheUserSignalsAndPassesOnTheFirst(Site site) throws IOException {
        try (Running job = site.ranks(scratch, Job.class).with("signals").start()) {
            job.awaitLines("ready", 3);
            job.signal("USR2");
            job.signal("USR1");
            assertThat(job.await().assertSuccess().lines()).endsWith("sum 3", "sum 3", "sum 3");
        }
    }

    @Test
    void aKillIsExplainedIfTheHeapsCouldExceedTheMemory() {
        Result result = Command.ranks(3, Job.class, "-XX:MaxRAMPercentage=50")
                .with("gives-up")
                .run()
                .assertStatus(137);
        assertThat(result.err().lines().toList())
                .last()
                .asString()
                .matches("muster: rank 1 was killed by SIGKILL .* run out of memory.* -Xmx\\d+m.*");
    }
}
