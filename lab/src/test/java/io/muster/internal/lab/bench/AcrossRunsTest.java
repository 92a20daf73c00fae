package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import io.muster.internal.lab.report.RegressionTable;
import io.muster.spi.Collective;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcrossRunsTest {
    private static final Point SMALL = Samples.point(Collective.BCAST, 2, 8);
    private static final BenchResults BEFORE = run("a", Samples.NEAR, 100, 104, 96, 102);

    private static BenchResults run(String contender, double hop, double... nanos) {
        return Samples.results(Samples.forks(SMALL, contender, hop, nanos));
    }

    private static BenchResults joined(BenchResults one, BenchResults other) {
        return JoinedRuns.of(new TreeMap<>(Map.of("one.json", one, "other.json", other)));
    }

    @Test
    void theForksOfOnePointAddUp() {
        assertThat(joined(BEFORE, run("a", Samples.NEAR, 101, 99))
                        .rankings()
                        .get(0)
                        .forks())
                .isEqualTo(6);
    }

    @Test
    void aRunGivenTwiceCountsOnce() {
        assertThat(joined(BEFORE, BEFORE)).isEqualTo(BEFORE);
    }

    @Test
    void forksOfDifferentRunsAreNotPaired() {
        BenchResults both = joined(run("a", 0, 100, 200, 300), run("b", 0, 110, 220, 330));

        assertThat(both.rankings().get(0).leaders()).containsExactly("a", "b");
    }

    @Test
    void otherNumbersOfRanksMakeASweep() {
        BenchResults four = Samples.results(Samples.forks(Samples.point(Collective.BCAST, 4, 8), "a", 0, 500));

        assertThat(joined(four, BEFORE).series().keySet())
                .extracting(Point.Series::ranks)
                .containsExactly(2, 4);
    }

    @Test
    void runsOfDifferentMachinesAreNotPooled() {
        MachineInfo machine = new MachineInfo("Other CPU", 2, "Linux", "JDK 17", 1, Map.of("selector", "ompi"));
        BenchResults other = new BenchResults(BEFORE.setup(), machine, List.of(), BEFORE.measurements(), List.of());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> joined(BEFORE, other))
                .withMessageContainingAll(
                        "one.json differs from other.json",
                        "cpu (Some CPU, not Other CPU)",
                        "selector (tuned, not ompi)",
                        "--against");
    }

    @ParameterizedTest
    @CsvSource({"1.2, SLOWER", "1.04, TIED", "0.8, FASTER"})
    void onlyAChangeBeyondTheIntervalsCounts(double factor, Regressions.Verdict verdict) {
        BenchResults now = run("a", Samples.NEAR, 100 * factor, 104 * factor, 96 * factor, 102 * factor);

        assertThat(Regressions.of(BEFORE, now).changes()).singleElement().satisfies(change -> {
            assertThat(change.verdict()).isEqualTo(verdict);
            assertThat(change.ratio()).isCloseTo(factor, within(1e-9));
        });
    }

    @ParameterizedTest
    @CsvSource({"70, SLOWER", "93, TIED"})
    void aSingleEarlierForkIsTakenToVaryAsTheNewOnesDo(double nanos, Regressions.Verdict verdict) {
        assertThat(Regressions.of(run("a", Samples.NEAR, nanos), BEFORE).count(verdict))
                .isOne();
    }

    @Test
    void saysWhatWasNotCompared() {
        BenchResults now = Samples.results(
                Samples.forks(SMALL, "a", Samples.FAR, 400, 410), Samples.forks(SMALL, "b", Samples.FAR, 400, 410));

        assertThat(RegressionTable.of(Regressions.of(BEFORE, now), "old.json", List.of())
                        .lines())
                .containsExactly(
                        "Against old.json: 0 slower, 0 faster, 0 tied, 2 not compared.",
                        "Not compared: a in bcast at 8 with -n 2: the runs have no placement of the cores in common.",
                        "Not compared: b in bcast at 8 with -n 2: the earlier run lacks it.");
    }
}
