package io.muster.tests.selection;

import static io.muster.tests.selection.Calls.facts;
import static io.muster.tests.selection.Calls.selection;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Entry;
import io.muster.internal.plan.Facts;
import io.muster.internal.select.Decision;
import io.muster.internal.select.Restrictions;
import io.muster.internal.select.Selection;
import io.muster.internal.select.Selector;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.aggregator.ArgumentsAccessor;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;

class SelectorsTest {
    @ParameterizedTest
    @CsvFileSource(resources = "thresholds.csv", delimiter = '|')
    void choosesAsItsLibraryDoesOnBothSidesOfEachThreshold(ArgumentsAccessor row) {
        Facts facts = facts(row.getString(1));
        Selection asSelector = selection("selector=" + row.getString(0));
        for (int column = 2; column < row.size(); column++, facts.bytes++) {
            facts.largestBlock += column - 2;
            assertThat(asSelector.choose(facts).name()).isEqualTo(row.getString(column));
            if (!row.getString(0).equals("default")) {
                Selection asName = selection(facts.collective + ".algorithm=" + row.getString(0));
                assertThat(asName.choose(facts).name()).isEqualTo(row.getString(column));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyCallGetsAnAlgorithmThatCanRun(Selector selector) {
        Selection selection = selection("selector=" + selector);
        for (Collective collective : Collective.values()) {
            for (String call : manyCalls(collective)) {
                Facts facts = facts(call);
                Decision decision = selection.decide(facts);
                assertThat(Restrictions.whyNot(decision.entry(), facts))
                        .as(call)
                        .isEmpty();
                assertThat(decision.isAutomatic()).isEqualTo(selector == Selector.AUTOMATIC);
            }
        }
    }

    private static List<String> manyCalls(Collective collective) {
        List<String> calls = new ArrayList<>();
        List<String> ops = collective.reduces() ? List.of("", "ordered", "left_fold", "unit=4096") : List.of("");
        for (String group :
                List.of("ranks=1", "ranks=2 no_board", "ranks=7 nodes=3", "ranks=16", "ranks=40 nodes=40")) {
            for (String bytes : List.of("0", "4K", "8M")) {
                ops.forEach(op -> calls.add(collective + " " + group + " bytes=" + bytes + " " + op));
            }
        }
        return calls;
    }

    @Test
    void theElevenClassicCollectivesHaveEverySelectorAsAName() {
        Selection selection = selection();
        assertThat(List.of(Collective.values()))
                .filteredOn(collective -> selection.catalogue().entries(collective).stream()
                        .map(Entry::name)
                        .toList()
                        .containsAll(List.of("default", "mpich", "ompi", "mvapich2", "impi", "automatic")))
                .map(Collective::toString)
                .containsExactlyInAnyOrder(
                        "barrier",
                        "bcast",
                        "reduce",
                        "allreduce",
                        "gather",
                        "scatter",
                        "allgather",
                        "allgatherv",
                        "alltoall",
                        "alltoallv",
                        "reduce_scatter");
    }
}
