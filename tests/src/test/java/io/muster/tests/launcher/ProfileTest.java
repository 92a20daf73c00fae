package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.muster.Request;
import io.muster.Span;
import io.muster.junit.Ranks;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ProfileTest {
    private static final String NAMES_RANK_2 = "The others mostly waited for rank 2";

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void theTableAndTheTraceNameALateRank(Site site) throws IOException {
        Result result = site.ranks(scratch, Job.class, "--profile", "--trace", trace())
                .with("late")
                .run()
                .assertSuccess();

        assertThat(result.err())
                .containsPattern("allreduce +<= 1 KiB +\\S+ +30 +23.4 KiB")
                .containsPattern("receive +<= 1 KiB +30 +23.4 KiB")
                .containsPattern("send +<= 1 KiB +30 +23.4 KiB")
                .contains("wrote 90 calls", NAMES_RANK_2);
        assertThat(calls(0, "allreduce"))
                .hasSize(10)
                .anyMatch(call -> call.at("/args/waited_for").asText().equals("rank 2"));
        assertAligned();
        assertTracksDoNotOverlap();
    }

    @Test
    @Tag("system")
    void aHostWithAnotherClockIsAligned() throws IOException {
        Path ssh = Site.script(
                scratch.resolve("ssh"), "#!/bin/sh\nexec unshare --time --fork --monotonic 100000 sh -c \"$2\"\n");
        Command.ranks(3, Job.class, "--hosts", "localhost:2," + Site.FIRST, "--ssh", ssh, "--trace", trace())
                .with("late")
                .run()
                .assertSuccess();
        assertAligned();
    }

    @Test
    @Tag("slow")
    void theTraceOfKMeansNamesARankThatOnlyInterprets() throws IOException {
        for (int rank = 0; rank < 3; rank++) {
            Files.writeString(scratch.resolve("options" + rank), rank == 2 ? "-Xint" : "");
        }
        Command.muster("run", "-n", 3, "--trace", trace(), "--rank-option", "@" + scratch.resolve("options%r"))
                .with(Command.projectRoot().resolve("examples/KMeans.java"), 600_000)
                .run()
                .assertSuccess();
        assertThat(json().at("/otherData/summary").asText()).startsWith(NAMES_RANK_2);
    }

    @Test
    void aTraceKeepsTheLatestCallsAndSaysWhatItDropped() throws IOException {
        Result result = Command.ranks(2, Job.class, "--profile", "--trace", trace(), "--set", "trace-calls=300")
                .with("many")
                .run()
                .assertSuccess();
        assertThat(result.err()).contains("lacks 1400 earlier ones").containsPattern("barrier +0 B +\\S+ +2000 ");
        assertThat(calls(1, "barrier")).hasSize(300);
        assertThat(json().at("/otherData/dropped_calls").asInt()).isEqualTo(1400);
        assertTracksDoNotOverlap();
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void aKilledRankIsInTheTrace(Site site) throws IOException {
        Result result = site.ranks(scratch, Job.class, "--trace", trace())
                .with("gives-up")
                .run()
                .assertStatus(137);
        assertThat(result.err().lines().toList()).last().asString().contains("rank 1 ", "SIGKILL");
        assertThat(calls(1, "barrier")).hasSize(1);
    }

    @Test
    @Tag("slow")
    void theWaitOfACallThatNeverEndsCountsAgainstTheLateRank() {
        assertThat(Command.ranks(3, Job.class, "--profile")
                        .with("skips")
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("The others mostly waited for rank 1", "in calls that never ended");
    }

    @Test
    @Tag("slow")
    void theWaitForAnySourceCountsAgainstTheSender() {
        assertThat(Command.ranks(3, Job.class, "--profile")
                        .with("wildcard")
                        .run()
                        .assertSuccess()
                        .err())
                .contains("The others mostly waited for rank 1")
                .doesNotContain("never ended");
    }

    @Test
    void survivorsKeepTheirNumbers() throws IOException {
        Command.ranks(3, Job.class, "--keep-going", "--trace", trace())
                .with("dies")
                .run()
                .assertSuccess();
        assertThat(calls(0, "allreduce")).isEmpty();
        assertThat(calls(2, "allreduce")).anyMatch(call -> !call.get("args").has("ended"));
    }

    @Test
    void anEmbeddedGroupWritesOneTraceThroughASetting() throws IOException {
        Ranks.of(3).set("trace", trace()).run(world -> {
            Span data = Span.of(new long[1]);
            Request[] requests = new Request[5];
            Arrays.setAll(requests, tag -> world.async().receive(Span.of(new long[1]), (world.rank() + 1) % 3, tag));
            world.dup().close();
            for (int tag = 0; tag < 5; tag++) world.send(data, (world.rank() + 2) % 3, tag);
            Request.awaitAll(requests);
            Thread.currentThread().interrupt();
        });
        for (int rank = 0; rank < 3; rank++) {
            assertThat(calls(rank, "receive"))
                    .hasSize(5)
                    .allMatch(call -> call.at("/args/bytes").asInt() == 8);
            assertThat(calls(rank, "dup")).isNotEmpty();
        }
        assertTracksDoNotOverlap();
        assertThat(scratch.toFile().list()).containsExactly("trace.json");
    }

    @Test
    void aTraceThatCannotBeWrittenIsRefusedBeforeTheJobStarts() {
        Result result = Command.ranks(2, Job.class, "--trace", scratch.resolve("absent/trace.json"))
                .with("sum")
                .run();
        assertThat(result.assertStatus(2).err()).contains("cannot write a trace");
        assertThat(result.out()).isEmpty();
    }

    /** No rank can leave an allreduce before the last has entered. The slack is half of a round. */
    private void assertAligned() throws IOException {
        List<JsonNode> early = calls(0, "allreduce");
        List<JsonNode> late = calls(2, "allreduce");
        for (int round = 0; round < 10; round++) {
            assertThat(late.get(round).get("ts").asDouble()).isLessThan(end(early.get(round)) + 50_000);
            assertThat(early.get(round).get("ts").asDouble()).isLessThan(end(late.get(round)) + 50_000);
        }
    }

    private void assertTracksDoNotOverlap() throws IOException {
        Map<Integer, Double> ends = new HashMap<>();
        for (JsonNode event : json().get("traceEvents")) {
            if (event.has("dur")) {
                double before = ends.getOrDefault(event.get("tid").asInt(), 0.0);
                assertThat(event.get("ts").asDouble()).isGreaterThan(before - 0.0005);
                ends.put(event.get("tid").asInt(), end(event));
            }
        }
    }

    private static double end(JsonNode call) {
        return call.get("ts").asDouble() + call.get("dur").asDouble();
    }

    private List<JsonNode> calls(int rank, String name) throws IOException {
        return json().get("traceEvents")
                .valueStream()
                .filter(event -> event.get("ph").asText().equals("X")
                        && event.get("pid").asInt() == rank
                        && event.get("name").asText().equals(name))
                .toList();
    }

    private JsonNode json() throws IOException {
        return new ObjectMapper().readTree(trace().toFile());
    }

    private Path trace() {
        return scratch.resolve("trace.json");
    }
}
