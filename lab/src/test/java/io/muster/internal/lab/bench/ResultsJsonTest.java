package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.muster.spi.Collective;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsJsonTest {
    @Test
    void readsWhatItWrites() {
        BenchResults results = Samples.results(Samples.bcast(8, "a \"name\"", Samples.NEAR, 100.5));

        assertThat(ResultsJson.parse(ResultsJson.write(results), "r.json")).isEqualTo(results);
    }

    @Test
    void readsVersionOne() throws IOException {
        BenchResults results = ResultsJson.parse(versionOne(), "r.json");

        assertThat(results.rankCounts()).containsExactly(2);
        assertThat(results.machine().settings()).containsEntry("selector", "tuned");
        assertThat(results.skipped()).extracting(Skipped::contender).containsExactly("pair");
        Ranking only = results.rankings().get(0);
        assertThat(only.point()).isEqualTo(Samples.point(Collective.REDUCE_SCATTER, 2, 4096));
        assertThat(only.cores()).isEqualTo(CorePlacement.NEAR);
        assertThat(only.fastest())
                .isEqualTo(new Score("muster", "slots", 1000, null, Standing.BEST, null, 1500, 0.1, 3, 1, 0, null));
    }

    @Test
    void numbersThePassesOfVersionOneAndMakesUpItsCommand() throws IOException {
        BenchResults results = ResultsJson.parse(sample("results-version-1-passes.json"), "r.json");

        assertThat(results.measurements()).extracting(Measurement::fork).containsExactly(1, 1, 2, 3);
        assertThat(results.rankings().get(0).fastest().interval()).isNotNull();
        assertThat(results.setup().commands())
                .containsExactly("muster bench bcast --sizes 8 --algorithm release_gather --counts uniform --ranks 2"
                        + " --method touch --buffers private --style blocking --seconds 0.15");
        assertThat(ResultsJson.parse(ResultsJson.write(results), "r.json")).isEqualTo(results);
    }

    @Test
    void readsVersionTwo() throws IOException {
        BenchResults results = ResultsJson.parse(sample("results-version-2.json"), "r.json");

        assertThat(results.setup().type()).isEqualTo("float");
        assertThat(results.rankCounts()).containsExactly(2, 4);
        assertThat(results.forks()).extracting(Fork::busy).containsExactly(false, true);
        assertThat(results.rankings())
                .extracting(each -> each.point().toString())
                .containsExactly("allreduce 8", "halo 8");
        assertThat(results.rankings().get(0).fastest().overlap()).isEqualTo(0.25);
    }

    @Test
    void refusesAnotherVersion() throws IOException {
        String later = versionOne().replace("\"version\": 1", "\"version\": 3");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> ResultsJson.parse(later, "r.json"))
                .withMessageContaining("r.json has version 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{\"version\": 1}", "{\"version\": 1,", "bcast,touch,2,8,100,65"})
    void refusesOtherFiles(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ResultsJson.parse(text, "r.json"))
                .withMessageStartingWith("r.json")
                .withMessageContaining("muster bench --format json");
    }

    private static String versionOne() throws IOException {
        return sample("results-version-1.json");
    }

    private static String sample(String name) throws IOException {
        try (InputStream in = ResultsJsonTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
