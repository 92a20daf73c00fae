package io.muster.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users keep the files that tune and bench write. These two are the unedited output of commit 79913b8. */
@Timeout(120)
class EarlierFilesTest extends CommandFixture {
    private static final String RULES = "rules-79913b8.json";
    private static final String BENCH = "bench-79913b8.json";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"bcast, 512, bytes<=512", "bcast, 1K, release_gather", "allreduce, 8, ranks=2"})
    void eachRuleApplies(String collective, String size, String printed) throws IOException {
        assertThat(muster("explain " + collective + " -n 2 --size " + size + " --set rules=" + copy(RULES)))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).containsPattern("rule: .*" + RULES).contains(printed);
    }

    @Test
    void benchKeepsEveryRound() throws IOException {
        assertThat(muster("bench --format json --from " + copy(BENCH)))
                .as("%s", err)
                .isZero();
        ObjectMapper json = new ObjectMapper();
        JsonNode saved = json.readTree(Files.readString(directory.resolve(BENCH)));
        JsonNode opened = json.readTree(out.toString());
        assertThat(opened.get("skipped").findValues("reason"))
                .isEqualTo(saved.get("skipped").findValues("reason"));
        for (String field : List.of("rounds", "collective", "bytes", "contender", "cores", "p99Nanos")) {
            assertThat(opened.get("measurements").findValues(field))
                    .as(field)
                    .isNotEmpty()
                    .isEqualTo(saved.get("measurements").findValues(field));
        }
    }

    /** A point with several forks in one placement gets their mean, which that commit did not compute. */
    @Test
    void benchShowsThePointsOfOneForkWithTheMediansThatTheyHadThen() throws IOException {
        assertThat(muster("bench --format csv --from " + copy(BENCH)))
                .as("%s", err)
                .isZero();
        assertThat(out.toString())
                .contains(List.of(
                        "bcast,4096,muster,release_gather,far,6264.4,",
                        "bcast,4096,release_gather,release_gather,far,6476.8,",
                        "bcast,4096,binomial_tree,binomial_tree,far,14901.3,",
                        "alltoallv,8,muster,slots,far,858.1,",
                        "alltoallv,4096,muster,slots,far,26975.6,",
                        "it is no algorithm of barrier"));
    }

    @Test
    void benchMakesATableAndAPage() throws IOException {
        Path page = directory.resolve("page.html");
        assertThat(muster("bench --from " + copy(BENCH) + " --report " + page))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("alltoallv", "binomial_tree");
        assertThat(page).content().contains("alltoallv", "binomial_tree");
    }

    @Test
    void simulateFitsItsCostsToTheResults() throws IOException {
        assertThat(muster("simulate bcast -n 8 --sizes 8 --fit " + copy(BENCH)))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).containsPattern("Error over \\d+ points");
    }

    private Path copy(String name) throws IOException {
        Path file = directory.resolve(name);
        try (InputStream in = EarlierFilesTest.class.getResourceAsStream(name)) {
            Files.copy(in, file);
        }
        return file;
    }
}
