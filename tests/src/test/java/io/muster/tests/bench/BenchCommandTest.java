package io.muster.tests.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.ResultsJson;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs, too short to say anything about speed. The ranks check the data of every iteration. */
class BenchCommandTest {
    @TempDir
    Path directory;

    private static Command bench(Object... words) {
        // The optimising compiler would take most of the time.
        return Command.muster("bench")
                .with(words)
                .with("--seconds", "0.0001")
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    }

    private static BenchResults results(Result result) {
        return ResultsJson.parse(result.assertSuccess().out(), "the output");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--buffers private",
                "--buffers heap --style nonblocking --method plain --type float --op max",
                "--buffers shared --style persistent --method osu --type short --op bxor"
            })
    @Tag("slow")
    void runsEveryCollectiveAndPatternOfMessages(String options) {
        String all = Arrays.stream(Collective.values()).map(Object::toString).collect(Collectors.joining(","));
        Result result = bench(all + ",pingpong,halo,stream", "-n", 3, "--sizes", 200, "--format", "rounds")
                .with((Object[]) options.split(" "))
                .run();

        assertThat(result.assertSuccess().lines())
                .hasSize(Effort.STANDARD_ROUNDS * (Collective.values().length + 3))
                .allMatch(line -> line.matches("(barrier,\\w+,3,0|\\w+,\\w+,3,200),\\d+,0"));
    }

    @Test
    void probesTheHopBetweenTwoRanksThatView() {
        Result result = bench("bcast,alltoallv", "--sizes", "4K", "--buffers", "view", "--format", "rounds")
                .run();

        String hop = Runtime.getRuntime().availableProcessors() > 1 ? "-?[1-9]\\d*" : "0";
        assertThat(result.assertSuccess().lines())
                .hasSize(14)
                .allMatch(line -> line.matches("\\w+,touch,2,4096,\\d+," + hop));
    }

    @Test
    void comparesAlgorithmsOnATrafficMatrixAndReportsAgainFromJson() throws IOException {
        Path matrix = Files.writeString(directory.resolve("traffic.csv"), "0,4096,8\r\n0,0,0\r\n100000,1,64\r\n");
        Path page = directory.resolve("first.html");

        Result run = bench(
                        "alltoallv",
                        "--traffic",
                        matrix,
                        "--algorithm",
                        "muster,RING,pair",
                        "--passes",
                        1,
                        "--format",
                        "json",
                        "--report",
                        page)
                .run();

        BenchResults results = results(run);
        assertThat(results.rankCounts()).containsExactly(3);
        assertThat(results.measurements()).extracting(Measurement::contender).containsExactly("muster", "ring");
        assertThat(results.measurements()).allMatch(each -> each.p99Nanos() > 0 && each.busBytes() == 100_008);
        assertThat(results.measurements().get(0).ran()).isNotEmpty().isNotEqualTo("muster");
        assertThat(results.measurements().get(1).ran()).isEqualTo("ring");
        assertThat(results.skipped())
                .singleElement()
                .matches(each -> each.reason().startsWith("it needs pow2"));

        Path saved = Files.writeString(directory.resolve("saved.json"), run.out());
        Path again = directory.resolve("again.html");
        Result shown =
                Command.muster("bench", "--from", saved, "--report", again).run();
        assertThat(shown.assertSuccess().out()).contains("pair did not run alltoallv");
        assertThat(again).hasSameTextualContentAs(page);
    }

    @Test
    @Tag("slow")
    void sweepsTheRanksAndTimesOverlap() {
        Result run = bench("allreduce,stream", "-n", "2,3", "--sizes", 64, "--forks", 1, "--style", "overlap")
                .with("--set", "progress=background", "--format", "csv")
                .run();

        assertThat(run.assertSuccess().lines().get(0))
                .endsWith("date,overlap,overlap_low,overlap_high,low_ns,high_ns,standing");
        assertThat(run.lines().stream().skip(1).map(line -> line.split(",", -1)))
                .allMatch(cells -> cells[cells.length - 6].matches("[01]\\.\\d+"))
                .extracting(cells -> cells[0] + " " + cells[13])
                .containsExactly("allreduce 2", "allreduce 3", "stream 2", "stream 3");
        assertThat(run.err()).containsPattern("fork 1 of 2 done, about \\d+ \\w+ left");
    }

    /** A terminal sends the signal to the ranks too. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void keepsWhatItHasOnCtrlC(boolean toTheRanksToo) {
        Path page = directory.resolve("partial.html");
        try (Running running = bench(
                        "bcast", "-n", 3, "--sizes", 8, "--forks", 1000, "--format", "json", "--report", page)
                // A build that runs in the background has SIGINT ignored, and passes that on.
                .under("env", "--default-signal=INT")
                .start()) {
            running.await("the first fork", () -> running.err().contains("fork 1 of 1000 done"));
            List<Long> ranks = running.descendantPids();
            Stream<Long> targets =
                    Stream.concat(Stream.of(running.pid()), toTheRanksToo ? ranks.stream() : Stream.empty());
            Command.of("sh", "-c", "kill -INT \"$@\"", "sh")
                    .with(targets.toArray())
                    .run();

            Result result = running.await().assertStatus(130);

            BenchResults results = ResultsJson.parse(result.out(), "the output");
            assertThat(results.setup().interrupted()).isTrue();
            assertThat(results.setup().commands().get(0)).startsWith("muster bench bcast -n 3 --sizes 8 --forks 1000");
            assertThat(results.measurements()).isNotEmpty();
            assertThat(result.err()).contains("The run was interrupted").doesNotContain("Exception");
            assertThat(page).content().contains("bcast");
            running.awaitGone(ranks);
        }
    }

    @Test
    @Tag("slow")
    void againstAloneMeasuresWhatItsFileHas() {
        Path earlier = Command.projectRoot()
                .resolve("lab/src/test/resources/io/muster/internal/lab/bench/results-version-1.json");

        Result result = bench("--against", earlier, "--format", "rounds").run();

        // With one fork on each side nothing can be called slower, whatever the times.
        assertThat(result.assertSuccess().lines())
                .hasSize(Effort.STANDARD_ROUNDS)
                .allMatch(line -> line.startsWith("reduce_scatter,touch,2,4096,"));
        assertThat(result.err()).contains("1 not compared", "differs from it in cpu (");
    }

    @Test
    void addsAPeerToTheSameComparison() throws IOException {
        Path peer = Files.writeString(
                directory.resolve("peer.sh"), "echo banner; for i in 1 2 3; do echo \"$1,$2,3,$3,7,0\"; done");

        BenchResults results = results(bench(
                        "bcast,scan",
                        "-n",
                        3,
                        "--sizes",
                        64,
                        "--forks",
                        1,
                        "--peer",
                        "other=sh '" + peer + "'",
                        "--format",
                        "json")
                .run());

        assertThat(results.rankings().get(0).scores())
                .extracting(Score::contender)
                .containsExactly("other", "muster");
        assertThat(results.skipped()).extracting(Skipped::reason).containsExactly("peer_bench does not time scan");
    }

    @Test
    @Tag("slow")
    void tuneWritesRulesThatSelectionAccepts() {
        Path rules = directory.resolve("rules.json");

        Result result = Command.muster("tune", "scan", "-n", 2, "--sizes", 8, "--seconds", "0.0001", "-o", rules)
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                .run();

        assertThat(result.assertSuccess().out()).contains("Wrote " + rules, "Points tuned: 1 of 1.");
        assertThat(rules).content().contains("\"scan\"", "ranks=2");
        assertThat(new Selection(Settings.of(Map.of("rules", rules.toString()))).fingerprint())
                .startsWith("file-");
    }
}
