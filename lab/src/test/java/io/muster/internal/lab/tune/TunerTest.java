package io.muster.internal.lab.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.ForkLauncher;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Samples;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tunes made-up machines, whose times are known. */
class TunerTest {
    private static final Catalogue CATALOGUE = new Selection(Settings.of(Map.of())).catalogue();
    private static final List<Long> SIZES = List.of(8L, 1024L, 65536L, 4L << 20);

    private final List<List<Task>> forks = new ArrayList<>();

    @TempDir
    Path directory;

    /** The time of a contender, or 0 for the default of 1,000. */
    private interface Times {
        double nanos(String contender, long bytes, double hop);
    }

    private Tuner.Choices tune(Collective collective, Duration limit, Times times) throws Exception {
        return tuner(limit, times).choose(CATALOGUE, Point.grid(List.of(Benchmark.of(collective)), 2, SIZES));
    }

    private Tuner tuner(Duration limit, Times times) {
        ForkLauncher ranks = (fork, tasks, effort, events) -> {
            forks.add(tasks);
            events.accept(Samples.MACHINE);
            for (Task task : effort.limitSeconds() > 0 ? tasks : List.<Task>of()) {
                for (String name : task.contenders()) {
                    for (double hop : new double[] {Samples.NEAR, Samples.FAR}) {
                        double nanos = times.nanos(name, task.point().bytes(), hop);
                        events.accept(Samples.of(task.point(), fork, name, hop, nanos == 0 ? 1000 : nanos));
                    }
                }
            }
        };
        return new Tuner(ranks, 0.01, limit);
    }

    private Tuner.Choices tune(Collective collective, Times times) throws Exception {
        return tune(collective, Duration.ofHours(1), times);
    }

    private Tuner.Choices crossing() throws Exception {
        return tune(
                Collective.BCAST,
                (name, bytes, hop) -> name.equals(bytes <= 1024 ? "flattree" : "binomial_tree") ? 100 : 0);
    }

    @Test
    void writesARuleForEachRunOfSizes() throws Exception {
        TunedFile file = new TunedFile(directory.resolve("rules.json"), CATALOGUE);

        file.add(crossing(), 2);

        assertThat(file.text().lines().map(String::strip).filter(line -> line.contains("use")))
                .containsExactly(
                        "{\"when\": [\"ranks=2\", \"nodes=1\", \"bytes<=8192\"], \"use\": \"flattree\"},",
                        "{\"when\": [\"ranks=2\", \"nodes=1\"], \"use\": \"binomial_tree\"}");
    }

    @Test
    void dropsTheHopelessEarly() throws Exception {
        crossing();

        assertThat(forks).hasSize(7);
        assertThat(forks.get(4))
                .allSatisfy(task -> assertThat(task.contenders()).hasSize(2));
        assertThat(forks.get(0)).extracting(task -> task.point().bytes()).doesNotContain(4L << 20);
        assertThat(forks.get(1))
                .allSatisfy(task -> assertThat(task.contenders()).isSubsetOf("tuned", "flattree", "binomial_tree"));
    }

    @Test
    void prefersWhatIsGoodInBothPlacements() throws Exception {
        Tuner.Choices choices = tune(Collective.BCAST, (name, bytes, hop) -> switch (name) {
            case "flattree" -> hop == Samples.NEAR ? 100 : 900;
            case "binomial_tree" -> hop == Samples.NEAR ? 300 : 400;
            case "release_gather" -> hop == Samples.NEAR ? 125 : 500;
            default -> 0;
        });

        assertThat(choices.algorithms().values()).containsOnly("release_gather");
    }

    @Test
    void keepsTheBuiltInRulesAgainstAGainWithinNoise() throws Exception {
        Tuner.Choices choices = tune(
                Collective.BCAST,
                (name, bytes, hop) -> name.equals("flattree") ? forks.size() % 2 == 0 ? 700 : 1100 : 0);

        assertThat(choices.changed()).isEmpty();
    }

    @Test
    void refusesWhatWinsOnAverageButLosesInOnePlacement() throws Exception {
        Tuner.Choices choices = tune(
                Collective.BCAST, (name, bytes, hop) -> name.equals("flattree") ? hop == Samples.NEAR ? 300 : 1200 : 0);

        assertThat(choices.changed()).isEmpty();
    }

    @Test
    void judgesByTheFinalsAndNotByTheScreening() throws Exception {
        Tuner.Choices choices = tune(Collective.BCAST, (name, bytes, hop) -> switch (name) {
            case "flattree" -> forks.size() == 1 ? 400 : 1100;
            case "binomial_tree" -> bytes > 1024 ? 500 : 0;
            default -> 0;
        });

        assertThat(choices.algorithms().values()).containsExactly("tuned", "tuned", "binomial_tree", "binomial_tree");
        assertThat(new Gain(choices).describe()).contains("2.00-2.00", "2.00x in this table", "stays at 2 of them");
    }

    @Test
    void choosesOnceWhereRulesCannotTestTheSize() throws Exception {
        Tuner.Choices choices = tune(Collective.ALLTOALLV, (name, bytes, hop) -> switch (name) {
            case "bruck2phase" -> bytes == 8 ? 300 : 2000;
            case "ring" -> 700;
            default -> 0;
        });

        assertThat(choices.algorithms().values()).containsOnly("ring");
    }

    @Test
    void saysWhatThereWasNoTimeFor() throws Exception {
        Tuner.Choices choices = tune(Collective.BCAST, Duration.ZERO, (name, bytes, hop) -> 0);

        assertThat(new Gain(choices).describe()).contains("Points tuned: 0 of 4", "Time ran out, with 4 not tuned");
    }

    @Test
    void addsToTheRulesForOtherNumbersOfRanks() throws Exception {
        Path path = directory.resolve("rules.json");
        for (int ranks : new int[] {2, 4, 2}) {
            TunedFile file = new TunedFile(path, CATALOGUE);
            file.add(crossing(), ranks);
            Files.writeString(path, file.text());
        }

        assertThat(Files.readAllLines(path))
                .filteredOn(line -> line.contains("ranks=2"))
                .hasSize(2);
        assertThat(Files.readAllLines(path))
                .filteredOn(line -> line.contains("ranks=4"))
                .hasSize(2);
    }

    @Test
    void leavesAFileWithCommentsAlone() throws Exception {
        Path path = Files.writeString(directory.resolve("rules.json"), "// mine\n{\"version\": 1, \"rules\": {}}");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TunedFile(path, CATALOGUE))
                .withMessageContaining("would lose");
    }
}
