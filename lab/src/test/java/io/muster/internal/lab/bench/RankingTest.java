package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RankingTest {
    private static final Point SMALL = Samples.point(Collective.BCAST, 2, 8);

    @Test
    void comparesWithinOnePlacement() {
        BenchResults results = Samples.results(
                Samples.bcast(8, "lucky", Samples.NEAR, 100),
                Samples.bcast(8, "lucky", Samples.NEAR, 100),
                Samples.bcast(8, "lucky", Samples.FAR, 400),
                Samples.bcast(8, "better", Samples.FAR, 300));

        assertThat(results.rankings()).singleElement().satisfies(ranking -> {
            assertThat(ranking.cores()).isEqualTo(CorePlacement.FAR);
            assertThat(ranking.fastest().contender()).isEqualTo("better");
            assertThat(ranking.floorMultiple(ranking.fastest())).isEqualTo(300 / Samples.FAR);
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

        Score score = Ranking.onePerPoint(
                        List.of(new Measurement(SMALL, 1, "a", "a", CorePlacement.ANY, rounds, 950, 0, 8, 0)))
                .get(0)
                .fastest();

        assertThat(score).isEqualTo(new Score("a", "a", 100, null, Standing.BEST, null, 950, 0.2, 5, 1, 0, null));
    }

    @Test
    void busBytesAreThoseOfTheBusiestRank() {
        assertThat(Samples.point(Collective.BCAST, 4, 800).busBytes(SyntheticTraffic.UNIFORM))
                .isEqualTo(800);
        assertThat(Samples.point(Collective.ALLREDUCE, 4, 800).busBytes(SyntheticTraffic.UNIFORM))
                .isEqualTo(1200);
        assertThat(Samples.point(Collective.ALLGATHER, 4, 800).busBytes(SyntheticTraffic.UNIFORM))
                .isEqualTo(2400);
        TrafficPattern funnel = new TrafficMatrix("funnel", new long[][] {{800, 0, 0}, {80, 0, 0}, {160, 0, 0}});
        assertThat(Samples.point(Collective.ALLTOALLV, 3, 8).busBytes(funnel)).isEqualTo(240);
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
