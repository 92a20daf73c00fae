package io.muster.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.lab.simulate.Costs;
import io.muster.spi.Algorithm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands verify, explain and simulate, and the walk through them in docs/writing-an-algorithm.md. */
@Timeout(300)
class StudyCommandsTest extends CommandFixture {
    private static final Path ROOT = Files.exists(Path.of("examples")) ? Path.of("") : Path.of("..");
    private static final Path EXAMPLE = ROOT.resolve("examples/algorithm");

    @TempDir
    Path classes;

    @Override
    int muster(String line) {
        out.getBuffer().setLength(0);
        return super.muster(line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    verify bcats                                    | no collective 'bcats'
                    verify bcast --algorithm nope                   | binomial_tree
                    verify --algorithm nope                         | no collective has an algorithm 'nope'
                    verify --ranks 9-3                              | '9-3' is no number of ranks
                    verify --ranks 0                                | '0' is no number of ranks
                    verify -cp /no/such/place                       | does not exist
                    verify -cp .                                    | META-INF/services/io.muster.spi.Algorithm
                    explain bcast --root 4                          | the ranks are 0 to 3
                    explain bcast --rank 4                          | no rank 4
                    explain bcast --size lots                       | 'lots' is no size
                    explain bcast --size 6 --type int               | no multiple of 4
                    explain bcast --set timeot=1s                   | no setting 'timeot'
                    explain alltoall -n 3 --algorithm pair          | pow2
                    explain bcast --algorithm release_gather:tree=2 | one of flat, kary, knomial, topology, not '2'
                    explain bcast --algorithm release_gather:k=2    | as in release_gather:tree=flat:radix=8
                    explain bcast --set topology=2x0x8              | such as 2x4x8
                    explain bcast --set topology=2,4,8              | such as 2x4x8
                    simulate bcast --nodes 0                        | at least 1
                    simulate bcast --nodes 2 --ranks-per-node 2     | not both
                    simulate bcast --fit /no/such/run.json          | no such file
                    simulate bcast --cost L=1                       | inside.L
                    simulate bcast --cost inside.L=-1               | plain number
                    """)
    void aWrongCallIsExplainedAndHasStatusTwo(String line, String message) {
        assertThat(muster(line)).isEqualTo(2);
        assertThat(err.toString()).startsWith("muster: ").contains(message);
        assertThat(out.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "barrier -n 7 --algorithm release_gather:radix=2, 0: 1 2;1: 3 4;2: 5 6, rank 1 reads 3 cache lines of 3",
        "barrier -n 5 --algorithm RELEASE_GATHER:Tree=K-ary:radix=2, 0: 1 2;1: 3 4, rank 1 reads 3 cache lines of 3",
        "barrier -n 5 --algorithm release_gather:radix=2:tree=topology, 0: 1 2;1: 3 4, rank 1 reads 3 cache lines",
        "reduce -n 7 --size 8 --algorithm release_gather:tree=knomial:radix=3, 0: 1 2 3 6;3: 4 5, 4 cache lines of 4",
        "bcast -n 8 --nodes 2 --set topology=2x2, 0: 1 2;2: 3;4: 5 6;6: 7, reads 17 cache lines of 1 other rank.",
        "bcast -n 4 --root 2 --algorithm release_gather, 2: 0 1 3, reads 17 cache lines of 1 other rank.",
        "bcast -n 12 --root 7 --set topology=2x2x3, 7: 0 6 8 9;0: 1 2 3;3: 4 5;9: 10 11, reads 17 cache lines of 1"
    })
    void explainPrintsTheTreeAndTheBusiestReader(String line, String rows, String busiest) {
        assertThat(muster("explain " + line)).isZero();
        assertThat(out.toString()
                        .lines()
                        .filter(row -> row.matches(" +\\d+: .*"))
                        .map(String::strip))
                .containsExactly(rows.split(";"));
        assertThat(out.toString()).contains(busiest);
    }

    @Test
    void anAliasSharesItsVerdict() {
        assertThat(muster("verify alltoallv --algorithm bruck2phase,BRUCK --ranks 3"))
                .isZero();
        assertThat(out.toString()).contains("alltoallv/bruck: the same as bruck2phase", "2 passed, 0 failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    algorithms all                                                | exscan
                    verify ALL --algorithm bruck2phase -n 2                       | 1 passed
                    run --ranks 3 --dry-run                                       | 0-2
                    explain alltoallv --counts zipf                               | zipf blocks
                    simulate scan --ranks 2 --algorithm muster,linear --format csv | scan,muster,
                    simulate scan --ranks 2 --algorithm all --format csv          | scan,muster,
                    """)
    void theCommandsShareTheirWords(String line, String printed) {
        assertThat(muster(line)).as("%s", err).isZero();
        assertThat(out.toString()).contains(printed);
    }

    @Test
    void aNameThatWasAskedForAndNeverRanFails() {
        assertThat(muster("verify alltoall --algorithm pair --ranks 3")).isEqualTo(1);
        assertThat(out.toString()).contains("not run  alltoall/pair: it needs pow2");
    }

    @Test
    void explainGivesTheRuleTheStepsAndTheTraffic() {
        assertThat(muster("explain alltoall -n 64 --size 8 --set selector=mpich --rank 5"))
                .isZero();
        assertThat(out.toString())
                .contains("choice:  bruck", "rule:    mpich: ", "start send of 256 bytes to rank 6")
                .containsPattern("0-63 +6 +\\d+ +1536 +0");
    }

    @Test
    void explainFollowsTheSettingsForNodesAndTheThreshold() {
        muster("explain bcast --set release-gather.threshold=5 --call 5");
        assertThat(out.toString()).contains("choice:  release_gather", "in shared memory: publish output[0..1024)");
        muster("explain bcast --set release-gather.threshold=5 --call 4");
        assertThat(out.toString()).doesNotContain("in shared memory:");
        muster("explain bcast --set num-cliques=2");
        assertThat(out.toString()).contains("4 ranks on 2 nodes [0 2][1 3]");
    }

    @Test
    void everyFormatOfSimulateSaysThatItIsAModel() {
        String line = "simulate alltoall --algorithm pair,ring -n 2,3 --sizes 1K"
                + " --cost inside.L=900,inside.o=50,inside.G=0,copy=0 --format ";
        assertThat(muster(line + "table")).isZero();
        assertThat(out.toString())
                .contains("model, not a measurement", "pair cannot run: it needs pow2")
                .containsPattern("3 +1 +1024 +- +2.000 +ring");
        assertThat(muster(line + "csv")).isZero();
        assertThat(out.toString()).contains(",model_us,", "alltoall,ring,uniform,3,1,1024,2.000,2,2048,ring,\n");
        assertThat(muster(line + "json")).isZero();
        assertThat(out.toString())
                .contains("\"model\" : \"LogGP\"", "\"model_us\" : 2.0")
                .endsWith("]\n}\n");
    }

    @Test
    void simulateFollowsTheUsersRulesUnlessAnAlgorithmIsNamed() throws IOException {
        Path rules = Files.writeString(classes.resolve("rules.json"), """
                {"version": 1, "rules": {"bcast": [{"use": "flattree"}]}}
                """);
        assertThat(muster("simulate bcast -n 4 --sizes 8 --format csv --set rules=" + rules))
                .isZero();
        assertThat(out.toString()).contains("bcast,muster,", ",flattree,");
    }

    @Test
    void theExampleIsRightAndTheGuideShowsWhatTheCommandsPrint() throws Exception {
        String path = compile(exampleSource());
        assertThat(muster("verify alltoallv --algorithm my_bruck -cp " + path)).isZero();
        assertThat(guide()).contains(out.toString());
        assertThat(muster("explain alltoallv -n 4 --size 8 --algorithm my_bruck -cp " + path))
                .isZero();
        assertThat(guide()).contains(out.toString());
        assertThat(muster("simulate alltoallv --algorithm my_bruck --counts random -cp " + path))
                .isZero();
        assertThat(guide()).contains(exampleSource().substring(exampleSource().indexOf("public final class")));
    }

    @Test
    void theSharedMemoryExampleIsVerifiedExplainedAndSimulatedLikeABuiltInOne() throws Exception {
        String path = " -cp " + compile(exampleSource());
        assertThat(muster("verify allreduce --algorithm my_release_gather" + path))
                .isZero();
        assertThat(muster("explain allreduce -n 7 --algorithm my_release_gather" + path))
                .isZero();
        assertThat(out.toString()).contains("  0: 1 2 3 4\n    1: 5 6\n", "  0: 1 2 3 4 5 6\n");
        // With five ranks the two take the same steps.
        String both = " --algorithm my_release_gather,release_gather:radix=4";
        assertThat(muster("simulate allreduce -n 5 --sizes 1K --format csv" + both + path))
                .isZero();
        assertThat(out.toString().lines().skip(1).map(row -> row.split(",")[6]).distinct())
                .hasSize(1);
    }

    @Test
    void theExampleRunsOnRealRanksAndTheModelFitsItsBenchmark() throws Exception {
        String mine = " --algorithm my_bruck -cp " + compile(exampleSource());
        assertThat(muster("bench alltoallv -n 2 --sizes 8,64K --seconds 0.001 --forks 1 --format json" + mine))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("\"ran\" : \"my_bruck\"");
        Path run = Files.writeString(classes.resolve("run.json"), out.toString());

        assertThat(muster("simulate alltoallv -n 8 --fit " + run + mine)).isZero();
        assertThat(out.toString())
                .contains("alltoallv/my_bruck", "Error over 2 points: median ", "model, not a measurement")
                .doesNotContain(Costs.DEFAULTS.toString());

        Files.writeString(run, Files.readString(run).replace("\"uniform\"", "\"zipf\""));
        assertThat(muster("simulate alltoallv --fit " + run + mine)).isEqualTo(2);
        assertThat(err.toString()).contains("run.json was measured with views or uneven counts");
    }

    @Test
    void usingLengthsBeforeTheyHaveArrivedIsCaughtAsTheGuideShows() throws Exception {
        String path = compile(exampleSource().replaceFirst(".*plan.await\\(\\); // The lengths.*\n", ""));
        assertThat(muster("verify alltoallv --algorithm my_bruck -cp " + path)).isEqualTo(1);
        assertThat(out.toString()).contains("read before arrival");
        assertThat(guide()).contains(out.toString());
    }

    private static String guide() throws IOException {
        return Files.readString(ROOT.resolve("docs/writing-an-algorithm.md"));
    }

    private static String exampleSource() throws IOException {
        return Files.readString(EXAMPLE.resolve("TwoPhaseBruck.java"));
    }

    /** Returns the class path of the algorithm. */
    private String compile(String source) throws Exception {
        Path file = Files.writeString(classes.resolve("TwoPhaseBruck.java"), source);
        String other = EXAMPLE.resolve("MyReleaseGather.java").toString();
        Path muster = Path.of(Algorithm.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-cp",
                                muster.toString(),
                                "-d",
                                classes.toString(),
                                file.toString(),
                                other))
                .isZero();
        return classes + ":" + EXAMPLE;
    }
}
