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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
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
                "--buffers heap --style nonblocking --method plain",
                "--buffers shared --style persistent --method osu"
            })
    void runsEveryCollective(String options) {
        Result result = bench("-n", 3, "--sizes", 200, "--format", "rounds")
                .with((Object[]) options.split(" "))
                .run();

        assertThat(result.assertSuccess().lines())
                .hasSize(Effort.STANDARD_ROUNDS * Collective.values().length)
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
    void addsAPeerToTheSameComparison() throws IOException {
        Path peer = Files.writeString(
                directory.resolve("peer.sh"), "echo banner; for i in 1 2 3; do echo \"$1,$2,3,$3,7,0\"; done");

        BenchResults results = results(
                bench("bcast,scan", "-n", 3, "--sizes", 64, "--peer", "other=sh '" + peer + "'", "--format", "json")
                        .run());

        assertThat(results.rankings().get(0).scores())
                .extracting(Score::contender)
                .containsExactly("other", "muster");
        assertThat(results.skipped()).extracting(Skipped::reason).containsExactly("peer_bench does not time scan");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bcast --buffers view --method plain|--method touch",
                "bcast --sizes 12|multiple of 8",
                "bcast --algorithm nonesuch|Choose from",
                "bcast --report /nonexistent/r.html|cannot write"
            })
    void refusesAWrongCallBeforeStartingRanks(String callAndRemedy) {
        String[] parts = callAndRemedy.split("\\|");

        assertThat(bench((Object[]) parts[0].split(" ")).run().assertStatus(2).err())
                .contains(parts[1]);
    }

    @Test
    void tuneWritesRulesThatSelectionAccepts() {
        Path rules = directory.resolve("rules.json");

        Result result = Command.muster("tune", "scan", "-n", 3, "--sizes", "8,4K", "--seconds", "0.0002", "-o", rules)
                .env("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                .run();

        assertThat(result.assertSuccess().out()).contains("Wrote " + rules, "Points tuned: 2 of 2.");
        assertThat(rules).content().contains("\"scan\"", "ranks=3");
        assertThat(new Selection(Settings.of(Map.of("rules", rules.toString()))).fingerprint())
                .startsWith("file-");
    }
}
