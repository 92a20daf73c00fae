package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @TempDir
    Path directory;

    @Test
    void wordCountEqualsASerialCount() throws IOException {
        Map<String, Integer> counts = new TreeMap<>(Map.of("last", 1, "word", 1));
        StringBuilder text = new StringBuilder("\uFEFF");
        Random random = new Random(1);
        for (int i = 0; i < 5000; i++) {
            String number = Integer.toString(random.nextInt(1 + random.nextInt(60)));
            counts.merge("wörd" + number, 1, Integer::sum);
            text.append(i % 2 == 0 ? "WÖRD" : "wörd")
                    .append(number)
                    .append(List.of(" ", ", ", "\r\n", "\n\n").get(random.nextInt(4)));
        }
        List<String> expected = new ArrayList<>();
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(20)
                .forEach(word -> expected.add(word.getValue() + " " + word.getKey()));
        expected.add("5002 words, " + counts.size() + " distinct");

        Result result =
                run(4, "WordCount", "--top", 20, file("long", text), file("empty", ""), file("short", "last word"));
        assertThat(result.assertSuccess().lines()).map(String::strip).isEqualTo(expected);
    }

    @Test
    void wordCountNamesAMissingFile() {
        assertThat(run(2, "WordCount", directory.resolve("absent"))
                        .assertStatus(2)
                        .err())
                .contains("absent");
    }

    @Test
    void wordCountRefusesAnotherEncoding() throws IOException {
        Path file = Files.writeString(directory.resolve("wide"), "two words", StandardCharsets.UTF_16);
        assertThat(run(1, "WordCount", file).assertStatus(2).err()).contains("not UTF-8");
    }

    @Test
    void kMeansFindsTheCentresThatThePointsWereDrawnAround() {
        List<String> lines = run(3, "KMeans", 30_000, 3).assertSuccess().lines();
        assertThat(lines).hasSize(3);
        for (int cluster = 0; cluster < 3; cluster++) {
            String[] fields = lines.get(cluster).split(" ");
            assertThat(Integer.parseInt(fields[0])).isCloseTo(10_000, within(50));
            assertThat(Double.parseDouble(fields[3])).isCloseTo(10 * cluster, within(0.1));
            assertThat(Double.parseDouble(fields[4])).isCloseTo(10 * (cluster % 2), within(0.1));
        }
    }

    @Test
    @Tag("slow")
    void transitiveClosureOfAChainAndACycle() throws IOException {
        StringBuilder edges = new StringBuilder(
                "\uFEFF# 3 x 3 pairs\r\n100,101\r\n101\t102\r\n102 100\r\n\r\n# 40 x 39 / 2 pairs\r\n");
        for (int vertex = 1; vertex < 40; vertex++) {
            edges.append(vertex).append(' ').append(vertex + 1).append('\n');
        }
        assertThat(run(3, "TransitiveClosure", file("edges", edges))
                        .assertSuccess()
                        .lines())
                .containsExactly("789 connected pairs, at most 39 edges apart");
    }

    private Path file(String name, CharSequence text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private static Result run(int ranks, String example, Object... arguments) {
        Path source = Command.projectRoot().resolve("examples/" + example + ".java");
        return Command.muster("run", "-n", ranks, "-XX:TieredStopAtLevel=1", source)
                .with(arguments)
                .run();
    }
}
