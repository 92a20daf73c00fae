package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RankingTest {
    private static final Point SMALL = new Point(Collective.BCAST, 8);
    private static final Point LARGE = new Point(Collective.BCAST, 64);

    @Test
    void comparesWithinOnePlacement() {
        BenchResults results = Samples.results(
                Samples.bcast(8, "lucky", Samples.NEAR, 100),
                Samples.bcast(8, "lucky", Samples.NEAR, 100),
                Samples.bcast(8, "lucky", Samples.FAR, 400),
                Samples.bcast(8, "better", Samples.FAR, 300));

        assertThat(results.rankings()).singleElement().satisfies(ranking -> {
            assertThat(ranking.cores()).isEqualTo(CorePlacement.FAR);
            assertThat(ranking.winner().contender()).isEqualTo("better");
            assertThat(ranking.floorMultiple(ranking.winner())).isEqualTo(300 / Samples.FAR);
        });
    }

    @Test
    void saysWhenNoPlacementHasAllContenders() {
        BenchResults results =
                Samples.results(Samples.bcast(8, "a", Samples.NEAR, 100), Samples.bcast(8, "b", Samples.FAR, 300));

        assertThat(results.rankings()).extracting(Ranking::cores).containsExactly(CorePlacement.MIXED);
    }

    @Test
    void aRoundDuringWhichTheCoresMovedHasNoPlacement() {
        assertThat(Round.between(65, 100, 270).hopNanos()).isEqualTo(-1);
        assertThat(Round.between(60, 100, 70).hopNanos()).isEqualTo(65);
        assertThat(CorePlacement.of(Round.between(0, 100, 0))).isEqualTo(CorePlacement.ANY);
    }

    @Test
    void scoresByMedianAndQuartiles() {
        List<Round> rounds = DoubleStream.of(900, 110, 100, 90, 80)
                .mapToObj(nanos -> new Round(nanos, 0))
                .toList();

        Score score = Score.of(List.of(new Measurement(SMALL, "a", "a", CorePlacement.ANY, rounds, 950, 0, 8)));

        assertThat(score).isEqualTo(new Score("a", "a", 100, 950, 0.2, 5));
    }

    @Test
    void repeatsOnlyThePointsOfAnotherPlacement() throws Exception {
        List<List<Point>> passes = new ArrayList<>();
        PassLauncher ranks = (tasks, effort) -> {
            passes.add(tasks.stream().map(Task::point).toList());
            boolean moved = passes.size() == 1;
            return tasks.stream()
                    .<BenchEvent>map(task -> Samples.of(
                            task.point(), "a", moved && task.point().equals(LARGE) ? Samples.FAR : Samples.NEAR, 100))
                    .toList();
        };
        Workload work = new Workload(
                Workload.Method.TOUCH, Workload.Buffers.PRIVATE, Workload.Style.BLOCKING, SyntheticTraffic.UNIFORM);

        new PassSchedule(ranks, 2, work, List.of(), Effort.standard(1, true))
                .run(List.of(new Task(SMALL, List.of("a")), new Task(LARGE, List.of("a"))), 1, 3);

        assertThat(passes).containsExactly(List.of(SMALL, LARGE), List.of(LARGE));
    }

    @Test
    void busBytesAreThoseOfTheBusiestRank() {
        assertThat(new Point(Collective.BCAST, 800).busBytes(4, SyntheticTraffic.UNIFORM))
                .isEqualTo(800);
        assertThat(new Point(Collective.ALLREDUCE, 800).busBytes(4, SyntheticTraffic.UNIFORM))
                .isEqualTo(1200);
        assertThat(new Point(Collective.ALLGATHER, 800).busBytes(4, SyntheticTraffic.UNIFORM))
                .isEqualTo(2400);
        TrafficPattern funnel = new TrafficMatrix("funnel", new long[][] {{800, 0, 0}, {80, 0, 0}, {160, 0, 0}});
        assertThat(new Point(Collective.ALLTOALLV, 8).busBytes(3, funnel)).isEqualTo(240);
    }

    @ParameterizedTest
    @EnumSource(SyntheticTraffic.class)
    void aSpreadKeepsTheMeanAndIsTheSameEveryTime(SyntheticTraffic spread) {
        long[][] words = spread.words(33, 1000);

        assertThat(words).isDeepEqualTo(spread.words(33, 1000));
        assertThat(Arrays.stream(words).flatMapToLong(Arrays::stream).average().orElseThrow())
                .isCloseTo(1000, within(60.0));
    }
}
