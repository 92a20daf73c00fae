package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The error rates of the paired test, on made-up runs that are as noisy as real ones. */
class VerdictTest {
    private static final Point POINT = Samples.point(Collective.BCAST, 2, 8);
    private static final int POINTS = 400;

    private final Random random = new Random(22);

    /** A fork's luck is mostly common to its contenders. Rounds scatter, and one in twenty stalls. */
    private List<Measurement> run(int forks, double... slowdowns) {
        List<Measurement> measurements = new ArrayList<>();
        for (int fork = 1; fork <= forks; fork++) {
            double common = 1000 * noise(0.2);
            double[] drift = DoubleStream.generate(() -> noise(0.1)).limit(24).toArray();
            for (int contender = 0; contender < slowdowns.length; contender++) {
                double nanos = common * slowdowns[contender] * noise(0.04);
                List<Round> rounds = Arrays.stream(drift)
                        .mapToObj(both -> new Round(nanos * both * noise(0.05) * (random.nextInt(20) == 0 ? 5 : 1), 0))
                        .toList();
                measurements.add(
                        new Measurement(POINT, fork, "c" + contender, "", CorePlacement.ANY, rounds, 0, 0, 8, 0));
            }
        }
        return measurements;
    }

    private double noise(double deviation) {
        return Math.exp(deviation * random.nextGaussian());
    }

    private static Ranking ranking(List<Measurement> measurements) {
        return Ranking.onePerPoint(measurements).get(0);
    }

    private double share(Predicate<Ranking> verdict, int forks, double... slowdowns) {
        return (double) Stream.generate(() -> ranking(run(forks, slowdowns)))
                        .limit(POINTS)
                        .filter(verdict)
                        .count()
                / POINTS;
    }

    @ParameterizedTest
    @CsvSource({"2, 7", "2, 2", "2, 20", "6, 7"})
    void equalContendersAreSeldomToldApart(int contenders, int forks) {
        double[] equal = DoubleStream.generate(() -> 1).limit(contenders).toArray();

        assertThat(share(ranking -> ranking.leaders().size() < contenders, forks, equal))
                .isLessThan(0.07);
    }

    @Test
    void aContenderSlowedByFifteenPercentIsFound() {
        assertThat(share(ranking -> ranking.leaders().equals(List.of("c0")), 7, 1, 1.15))
                .isGreaterThan(0.95);
    }

    @Test
    void anIntervalHoldsTheTrueTimeNineteenTimesInTwenty() {
        assertThat(share(
                        each -> each.fastest().lowNanos() < 1010
                                && 1010 < each.fastest().highNanos(),
                        7,
                        1))
                .isBetween(0.92, 0.98);
    }

    @Test
    void pairingTellsApartWhatTheIntervalsDoNot() {
        Ranking ranking = Samples.results(
                        Samples.forks(POINT, "a", 0, 100, 200, 150, 300),
                        Samples.forks(POINT, "b", 0, 111, 219, 166, 328))
                .rankings()
                .get(0);

        assertThat(ranking.scores()).extracting(Score::standing).containsExactly(Standing.BEST, Standing.BEHIND);
        assertThat(ranking.fastest().highNanos())
                .isGreaterThan(ranking.scores().get(1).lowNanos());
    }

    /** The geometric mean is 200, and t is 4.303 for two degrees of freedom. */
    @Test
    void anIntervalIsStudentsOverTheLogarithms() {
        Score score = ranking(Samples.forks(POINT, "a", 0, 100, 200, 400)).fastest();

        assertThat(score.medianNanos()).isEqualTo(200);
        assertThat(score.highNanos()).isCloseTo(200 * Math.pow(2, 4.303 / Math.sqrt(3)), within(0.5));
    }

    @Test
    void oneForkNamesNoWinner() {
        Ranking ranking = ranking(run(1, 1, 10));

        assertThat(ranking.scores()).allMatch(score -> score.standing() == Standing.TIED && score.interval() == null);
    }

    @Test
    void theAdvisedForksBreakTheTie() {
        Ranking few = Samples.results(
                        Samples.forks(POINT, "a", 0, 100, 100, 100, 100),
                        Samples.forks(POINT, "b", 0, 100, 112, 101, 111))
                .rankings()
                .get(0);
        int forks = few.forksToTell();
        Ranking more = Samples.results(
                        Samples.forks(
                                POINT,
                                "a",
                                0,
                                DoubleStream.generate(() -> 100).limit(forks).toArray()),
                        Samples.forks(
                                POINT,
                                "b",
                                0,
                                IntStream.range(0, forks)
                                        .mapToDouble(fork -> fork % 2 == 0 ? 100 : 112)
                                        .toArray()))
                .rankings()
                .get(0);

        assertThat(few.leaders()).containsExactly("a", "b");
        assertThat(forks).isBetween(8, 25);
        assertThat(more.leaders()).containsExactly("a");
    }

    @Test
    void aCheckOfManyEqualPointsSeldomFails() {
        long failed = Stream.generate(() -> Regressions.of(tenPoints(), tenPoints()))
                .limit(60)
                .filter(check -> check.count(Regressions.Verdict.SLOWER) > 0)
                .count();

        assertThat(failed).isLessThanOrEqualTo(3);
    }

    private BenchResults tenPoints() {
        return Samples.results(IntStream.rangeClosed(1, 10)
                .mapToObj(size -> Samples.forks(
                        Samples.point(Collective.BCAST, 2, 8L * size),
                        "a",
                        0,
                        DoubleStream.generate(() -> 1000 * noise(0.1)).limit(7).toArray()))
                .flatMap(List::stream)
                .toList());
    }
}
