package io.muster.internal.lab.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Samples;
import io.muster.spi.Collective;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final BenchResults CROSSING = Samples.results(
            Samples.bcast(1024, "small", Samples.NEAR, 100),
            Samples.bcast(1024, "large", Samples.NEAR, 200),
            Samples.bcast(16384, "small", Samples.NEAR, 2000),
            Samples.bcast(16384, "large", Samples.NEAR, 1000));

    @Test
    void findsWhereTheLinesCross() {
        Winners verdict = new Winners(CROSSING.rankings());

        assertThat(verdict.crossovers().get(0).bytes()).isCloseTo(4096, within(0.01));
        assertThat(verdict.sentence())
                .isEqualTo("small is fastest at 1K (by 2.00x); large is fastest at 16K (by 2.00x)."
                        + " The crossover from small to large is between 1K and 16K, at about 4 KiB.");
    }

    @Test
    void aTieIsNoCrossover() {
        BenchResults results = Samples.results(
                Samples.bcast(8, "a", Samples.NEAR, 100),
                Samples.bcast(8, "b", Samples.NEAR, 100.5),
                Samples.bcast(64, "a", Samples.NEAR, 300),
                Samples.bcast(64, "b", Samples.NEAR, 200));

        assertThat(new Winners(results.rankings()).sentence())
                .isEqualTo("a and b tie at 8; b is fastest at 64 (by 1.50x).");
    }

    @Test
    void aCrossoverReachesOverATie() {
        BenchResults results = Samples.results(
                Samples.bcast(8, "a", Samples.NEAR, 100), Samples.bcast(8, "b", Samples.NEAR, 200),
                Samples.bcast(64, "a", Samples.NEAR, 300), Samples.bcast(64, "b", Samples.NEAR, 300),
                Samples.bcast(4096, "a", Samples.NEAR, 900), Samples.bcast(4096, "b", Samples.NEAR, 600));

        assertThat(new Winners(results.rankings()).crossovers())
                .containsExactly(new Winners.Crossover("a", "b", 8, 4096, 64));
    }

    @Test
    void aMoveOfTheCoresIsNoCrossover() {
        BenchResults results = Samples.results(
                Samples.bcast(8, "a", Samples.NEAR, 100), Samples.bcast(8, "b", Samples.NEAR, 200),
                Samples.bcast(64, "a", Samples.FAR, 900), Samples.bcast(64, "b", Samples.FAR, 600));

        assertThat(new Winners(results.rankings()).crossovers()).isEmpty();
    }

    @Test
    void aTieSaysWhatWouldBreakIt() {
        Point point = Samples.point(Collective.BCAST, 2, 8);

        assertThat(Formats.table(Samples.results(
                        Samples.forks(point, "a", 0, 100, 100, 100), Samples.forks(point, "b", 0, 100, 120, 110))))
                .containsPattern("bcast: a and b tie\\. A run with --forks \\d+ may break the tie\\.");
    }

    @Test
    void csvEndsWithTheIntervalAndTheStanding() {
        List<String> lines = Formats.csv(CROSSING).lines().toList();

        assertThat(lines.get(0)).endsWith(",settings,date,low_ns,high_ns,standing");
        assertThat(lines.get(1)).endsWith(",100.0,100.0,best");
        assertThat(lines.get(2)).endsWith(",200.0,200.0,behind");
    }

    @Test
    void roundsHaveSixColumnsAndNoHeading() {
        assertThat(Formats.rounds(Samples.results(Samples.bcast(8, "a", Samples.NEAR, 99.6))))
                .isEqualTo("bcast,touch,2,8,100,65\n".repeat(3 * Samples.FORKS));
    }

    @Test
    void csvHasTheFiguresAndTheCircumstances() {
        String csv = Formats.csv(CROSSING);

        assertThat(csv.lines().toList().get(2))
                .startsWith("bcast,1024,large,large,near,200.0,,0.000,18,5.1200,3.08,2.000,,2,1,touch")
                .contains("Some CPU", "JDK 17", "selector=tuned");
    }

    @Test
    void aNameIsNoFormulaInCsv() {
        assertThat(Formats.csv(Samples.results(Samples.bcast(8, "=SUM(1,2)", Samples.NEAR, 100))))
                .contains(",\"'=SUM(1,2)\",");
    }

    @Test
    void aNameStaysTextInThePage() throws IOException {
        String name = "\"></script><img src=x>";

        String page = Page.of(
                Samples.results(Samples.bcast(8, name, Samples.NEAR, 100), Samples.bcast(64, name, Samples.NEAR, 200)));

        assertThat(page).doesNotContain("<img").contains("&quot;&gt;&lt;/script&gt;&lt;img src=x&gt;");
    }

    @Test
    void thePageNeedsNoOtherFile() throws IOException {
        assertThat(Page.of(CROSSING))
                .contains("data-plot=", "at about 4 KiB")
                .doesNotContain("<link", "<script src", "url(");
    }
}
