package io.muster.internal.lab.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.spi.Collective;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(1200)
class CatalogueVerificationTest {
    @Test
    void everyNameIsRightAtAFewNumbersOfRanks() {
        assertAllPass(List.of(1, 2, 3, 6, 8));
    }

    @Test
    @Tag("system")
    void everyNameIsRightFromOneToSeventeenRanks() {
        assertAllPass(IntStream.rangeClosed(1, 17).boxed().toList());
    }

    @Test
    @Tag("system")
    void everyTreeIsRightOnManyRanks() {
        List<String> trees = List.of("kary", "knomial:radix=3", "topology");
        assertThat(new Verifier(Catalogue.of(List.of()), List.of(64, 128))
                        .verify(
                                List.of(Collective.BARRIER, Collective.BCAST, Collective.REDUCE, Collective.ALLREDUCE),
                                trees.stream()
                                        .map(tree -> "release_gather:tree=" + tree)
                                        .toList(),
                                verdict -> {}))
                .hasSize(12)
                .allMatch(verdict -> verdict.outcome() == CheckResult.Outcome.PASSED);
    }

    private static void assertAllPass(List<Integer> rankCounts) {
        List<CheckResult> verdicts = new Verifier(Catalogue.of(List.of()), rankCounts)
                .verify(List.of(Collective.values()), List.of(), verdict -> {});
        assertThat(verdicts).hasSizeGreaterThan(184);
        assertThat(verdicts)
                .filteredOn(verdict -> verdict.outcome() != CheckResult.Outcome.PASSED)
                .isEmpty();
    }
}
