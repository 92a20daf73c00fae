package io.muster.tests.selection;

import static io.muster.tests.selection.Calls.chosen;
import static io.muster.tests.selection.Calls.facts;
import static io.muster.tests.selection.Calls.selection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import io.muster.internal.select.Condition;
import io.muster.internal.select.Selection;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    @ParameterizedTest
    @CsvSource({
        "pow2, bcast ranks=8, bcast ranks=6",
        "!even, bcast ranks=3, bcast ranks=6",
        "regular, bcast nodes=2, bcast nodes=2 interleaved",
        "equal_nodes, bcast nodes=2 interleaved, bcast nodes=3",
        "ranks_per_node=2, bcast nodes=3, bcast nodes=4",
        "Bytes <= 4 KiB, bcast bytes=4096, bcast bytes=4097",
        "total_bytes>=32, alltoall bytes=8, allreduce bytes=8",
        "count==2, bcast bytes=16 unit=8, bcast bytes=16 unit=4",
        "count>ranks, allreduce bytes=5, allreduce bytes=4",
        "bytes<1.5*ranks+2, bcast bytes=7, bcast bytes=8",
        "count_ge_pow2, reduce ranks=7 bytes=4, reduce ranks=8 bytes=7",
        "equal_blocks, allgatherv bytes=8, allgatherv bytes=9",
        "op=max, reduce op=MAX, reduce op=MIN",
        "op!=USER, reduce, reduce ordered",
        "call>100, barrier call=101, barrier call=100"
    })
    void conditionsTellCallsApart(String text, String meets, String fails) {
        Condition condition = Condition.parse(text, facts(meets).collective);
        assertThat(condition.holds(facts(meets))).isTrue();
        assertThat(condition.holds(facts(fails))).isFalse();
        assertThat(Condition.parse(condition.toString(), facts(meets).collective))
                .isEqualTo(condition);
    }

    @ParameterizedTest
    @CsvSource({"mesh2d, 1 5 7 11 13 17 19 23", "mesh3d, 1 2 10 11 13 14 15 17 19 21 22 23"})
    void someNumbersOfRanksFormNoMesh(String flag, String refused) {
        Condition mesh = Condition.parse(flag, facts("allgather").collective);
        assertThat(IntStream.rangeClosed(1, 24)
                        .filter(ranks -> !mesh.holds(facts("allgather ranks=" + ranks)))
                        .mapToObj(Integer::toString))
                .containsExactly(refused.split(" "));
    }

    @Test
    void aMisspeltAlgorithmIsRefusedAtOnceWithTheValidNames() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> selection("bcast.algorithm=binomal"))
                .withMessageContainingAll("binomal", "binomial_tree", "release_gather", "mpich", "automatic");
    }

    @Test
    void aForcedAlgorithmThatCannotRunFailsEveryTimeWithItsRestriction() {
        Selection selection = selection("alltoall.algorithm=PAIR");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(chosen(selection, "alltoall ranks=4")).isEqualTo("pair");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> chosen(selection, "alltoall ranks=6"))
                    .withMessageContainingAll("alltoall.algorithm=pair", "6 ranks", "pow2", "fallback=warn");
        }
    }

    @Test
    void aFallbackGoesOnToTheSelector() {
        Selection selection = selection("alltoall.algorithm=pair", "fallback=silent", "selector=ompi");
        assertThat(chosen(selection, "alltoall ranks=6")).isEqualTo("basic_linear");
    }

    @Test
    void aCollectivesOwnSettingBeatsTheSelector() {
        Selection selection = selection("selector=ompi", "alltoall.algorithm=bruck:radix=4", "barrier.algorithm=mpich");
        assertThat(chosen(selection, "alltoall")).isEqualTo("bruck:radix=4");
        assertThat(chosen(selection, "barrier")).isEqualTo("ompi_bruck");
        assertThat(chosen(selection, "allreduce")).isEqualTo("rdb");
        assertThat(selection.chooseBuiltIn(facts("alltoall")).name()).isEqualTo("slots");
    }

    @Test
    void aDerivedCommunicatorTakesSharedMemoryFromItsFifthCallUnlessForced() {
        Selection selection = selection();
        assertThat(chosen(selection, "bcast call=1")).isEqualTo("release_gather");
        assertThat(chosen(selection, "bcast derived call=4")).isEqualTo("binomial_tree");
        assertThat(chosen(selection, "bcast derived call=5")).isEqualTo("release_gather");
        assertThat(chosen(selection, "bcast derived call=5 no_board")).isEqualTo("binomial_tree");
        assertThat(chosen(selection("bcast.algorithm=release_gather"), "bcast derived call=1"))
                .isEqualTo("release_gather");
    }

    @Test
    void aStageTakesWhatIsConfiguredButNeverAnEnclosingAlgorithm() {
        Selection selection = selection("allreduce.algorithm=lr");
        Recipe forced = selection.choose(facts("allreduce bytes=1K"));
        assertThat(selection.chooseStage(facts("allreduce bytes=1K"), "", List.of()))
                .isSameAs(forced);
        assertThat(selection.chooseStage(facts("allreduce bytes=1K"), "", List.of(forced)))
                .isNotSameAs(forced)
                .matches(recipe -> !recipe.usesBoard());
        assertThat(selection
                        .chooseStage(facts("allreduce bytes=1M"), "ompi", List.of(forced))
                        .name())
                .isEqualTo("ompi_ring_segmented");
    }

    @Test
    void theReasonNamesEachRuleOnTheWay() {
        assertThat(selection("selector=impi").decide(facts("gather")).reason())
                .isEqualTo("impi: any -> mvapich2; mvapich2: consecutive bytes<=512k -> ompi_basic_linear");
    }

    @Test
    void choosingAllocatesNothingWhetherOrNotTheCallIsLikeTheLast() {
        Selection selection = selection("alltoall.algorithm=pair", "fallback=silent", "reduce.algorithm=ompi");
        Facts[] calls = Stream.of("bcast", "bcast nodes=2", "alltoall ranks=6", "reduce", "allreduce no_board")
                .map(Calls::facts)
                .toArray(Facts[]::new);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < 5000; call++) {
                Facts facts = calls[call % calls.length];
                facts.bytes = 1000L * (call / 10);
                facts.call++;
                selection.choose(facts);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }
}
