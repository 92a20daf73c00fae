package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.job.JobRunner;
import io.muster.internal.launcher.job.JobSpec;
import io.muster.internal.launcher.job.Output;
import io.muster.internal.launcher.program.Program;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamsTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void linesArriveWholeInOrderAndTagged(Site site) throws IOException {
        Result result =
                site.ranks(scratch, Actor.class, "--tag-output").with("chatter").run();
        assertThat(result.status()).isZero();
        assertThat(result.lines().size()).isEqualTo(3 * Actor.LINES);
        for (int rank = 0; rank < 3; rank++) {
            String tag = "[" + rank + "] ";
            for (String stream : List.of(result.out(), result.err())) {
                List<String> lines =
                        stream.lines().filter(line -> line.startsWith(tag)).toList();
                assertThat(lines.equals(chatter(rank, tag)))
                        .as("lines of " + tag)
                        .isTrue();
            }
        }
    }

    private static List<String> chatter(int rank, String tag) {
        return IntStream.range(0, Actor.LINES)
                .mapToObj(number -> tag + Actor.line(rank, number))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void onlyRankZeroReadsTheInput(Site site) throws IOException {
        byte[] input = new byte[1 << 20];
        new Random(1).nextBytes(input);
        Result result = site.ranks(scratch, Actor.class)
                .with("input")
                .input(Files.write(scratch.resolve("input"), input))
                .run();
        String nothing = " read " + Actor.digest(new byte[0]);
        assertThat(result.assertSuccess().lines())
                .containsExactlyInAnyOrder("0 read " + Actor.digest(input), 1 + nothing, 2 + nothing);
    }

    @Test
    void aReaderThatLeavesEndsTheJob() {
        Result result = Command.ranks(2, Actor.class)
                .with("flood")
                .under("bash", "-o", "pipefail", "-c", "\"$@\" | head -n 1", "bash")
                .run();
        assertThat(result.assertStatus(141).lines()).containsExactly("flood");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aChildThatKeepsThePipeOpenDoesNotHoldUpTheJob() throws IOException {
        try (Running job = Command.ranks(1, Actor.class).with("child").start()) {
            long child = Long.parseLong(job.awaitLines("", 1).get(0));
            assertThat(job.descendantPids()).contains(child);
            job.input().close();
            assertThat(job.await().assertSuccess().out()).endsWith("\nunfinished");
        }
    }

    @Test
    void aToolCanReadTheLinesOfItsOwnJob() throws Exception {
        List<Integer> writers = new ArrayList<>();
        JobSpec job = JobSpec.local(2, Program.of(Actor.class, List.of("cpus")));
        assertThat(JobRunner.run(job, Output.lines((line, rank) -> writers.add(rank))))
                .isZero();
        assertThat(writers).containsExactlyInAnyOrder(0, 1);
    }
}
