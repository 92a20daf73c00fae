package io.muster.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code muster bench} does without starting ranks. */
class BenchOptionsTest extends CommandFixture {
    @TempDir
    Path directory;

    /** A run of version 1 with a pass for each time, as a Windows editor would save it. */
    private Path saved(String name, long bytes, int... nanos) throws IOException {
        String round = "{\"nanos\": %2$d, \"hopNanos\": 0}";
        String measurement = """
                {"point": {"collective": "bcast", "bytes": %1$d}, "contender": "flattree", "ran": "flattree",
                 "cores": "any", "p99Nanos": 0, "floorNanos": 0, "busBytes": 8, "rounds":
                """ + "[" + String.join(",", round, round, round) + "]}";
        String text = """
                {"version": 1, "skipped": [],
                 "setup": {"date": "2026-01-01T00:00:00Z", "ranks": 3, "method": "touch", "buffers": "private",
                           "style": "blocking", "counts": "uniform", "seconds": 0.15},
                 "machine": {"cpu": "Some CPU", "cpus": 2, "os": "Linux", "jdk": "17", "nodes": 1, "settings": {}},
                 "measurements":
                """
                + Arrays.stream(nanos)
                        .mapToObj(each -> measurement.formatted(bytes, each))
                        .collect(Collectors.joining(",", "[", "]}"));
        return Files.writeString(directory.resolve(name), (char) 0xFEFF + text.replace("\n", "\r\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", ",", " --from "})
    void fromTakesSeveralFiles(String separator) throws IOException {
        String files = saved("a.json", 64, 200, 202) + separator + saved("b.json", 8, 100);

        assertThat(muster("bench --format csv --from " + files)).as("%s", err).isZero();
        assertThat(out.toString().lines().skip(1))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("bcast,8,flattree").endsWith(",,,best"),
                        line -> assertThat(line).startsWith("bcast,64,flattree").endsWith(",188.7,214.1,best"));
    }

    @ParameterizedTest
    @CsvSource({"150, 1, 1 slower", "102, 0, 1 tied", "50, 0, 1 faster"})
    void againstFailsOnlyForASlowerPoint(int nanos, int status, String summary) throws IOException {
        Path before = saved("before.json", 8, 98, 100, 102);

        assertThat(muster("bench --from " + saved("now.json", 8, nanos - 2, nanos, nanos + 2) + " --against " + before))
                .isEqualTo(status);
        assertThat(out.toString()).contains(summary);
    }

    @Test
    void againstLeavesCsvAlone() throws IOException {
        Path run = saved("run.json", 8, 98, 100, 102);

        assertThat(muster("bench --format csv --from " + run + " --against " + run))
                .isZero();
        assertThat(out.toString().lines()).hasSize(2);
        assertThat(err.toString()).contains("0 slower");
    }

    @Test
    void againstRefusesARunWithNothingInCommonBeforeMeasuring() throws IOException {
        assertThat(muster("bench scan --against " + saved("run.json", 8, 100))).isEqualTo(2);
        assertThat(err.toString()).contains("in common", "muster bench bcast --sizes 8 --algorithm flattree");
    }

    @Test
    void theModelFitsARunOfVersionOne() throws IOException {
        assertThat(muster("simulate bcast -n 4 --sizes 8 --fit " + saved("a.json", 8, 300, 310) + " --fit "
                        + saved("b.json", 65536, 9000)))
                .as("%s", err)
                .isZero();
        assertThat(out.toString()).contains("Error over 2 points");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    bench bcast --buffers view --method plain     | --method touch
                    bench bcast --sizes 12                        | multiple of 8
                    bench bcast --algorithm nonesuch              | Choose from
                    bench bcast --report /nonexistent/r.html      | cannot write
                    bench bcast --forks 0                         | at least 1
                    bench bcast -n 2,x                            | is no number of ranks
                    bench bcast --type float                      | for reductions
                    bench allreduce --type float --op bxor        | Use one of sum, prod, min, max.
                    bench pingpong -n 1,2                         | -n 2 or more
                    bench halo --algorithm ring                   | Leave out --algorithm
                    bench pongping                                | pingpong, halo, stream
                    bench --from run.json --sizes 8               | takes only
                    tune stream                                   | Name collectives
                    """)
    void refusesAWrongCallBeforeStartingRanks(String call, String remedy) {
        assertThat(muster(call)).isEqualTo(2);
        assertThat(err.toString()).contains(remedy);
    }
}
