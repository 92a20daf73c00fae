package io.muster.tests.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.lab.model.Subject;
import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import io.muster.spi.PlanBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    /** The names of SimGrid's SMPI 3.25, where each of these collectives also has the five selectors. */
    private static final String SMPI = """
            gather: default ompi_basic_linear ompi_binomial ompi_linear_sync mvapich2_two_level
            allgather: default spreading_simple 2dmesh 3dmesh bruck GB loosely_lr NTSLR NTSLR_NB pair ring rdb rhv
                SMP_NTS smp_simple ompi_neighborexchange mvapich2_smp
            allgatherv: default GB pair ring ompi_neighborexchange ompi_bruck mpich_rdb mpich_ring
            allreduce: default redbcast lr ompi_ring_segmented rdb rab_rdb mvapich2_rs rab rab1 rab2 smp_binomial
                smp_binomial_pipeline smp_rdb smp_rsag smp_rsag_lr smp_rsag_rab mvapich2_two_level
            reduce_scatter: default ompi_basic_recursivehalving ompi_ring mpich_pair mpich_rdb mpich_noncomm
            scatter: default ompi_basic_linear ompi_binomial mvapich2_two_level_direct mvapich2_two_level_binomial
            barrier: default ompi_basic_linear ompi_two_procs ompi_tree ompi_bruck ompi_recursivedoubling
                mvapich2_pair ompi_doublering mpich_smp
            alltoall: default basic_linear mvapich2_scatter_dest bruck 2dmesh 3dmesh rdb pair pair_rma
                pair_light_barrier pair_mpi_barrier pair_one_barrier ring ring_light_barrier ring_mpi_barrier
                ring_one_barrier
            alltoallv: default ompi_basic_linear bruck pair pair_light_barrier pair_mpi_barrier pair_one_barrier
                ring ring_light_barrier ring_mpi_barrier ring_one_barrier
            bcast: default binomial_tree flattree flattree_pipeline NTSB NTSL NTSL_Isend ompi_pipeline
                ompi_split_bintree scatter_LR_allgather scatter_rdb_allgather SMP_binary SMP_binomial SMP_linear
                arrival_pattern_aware arrival_pattern_aware_wait arrival_scatter mvapich2_knomial_intra_node
                mvapich2_inter_node mvapich2_intra_node
            reduce: default flat_tree ompi_basic_linear binomial NTSL ompi_pipeline ompi_chain ompi_binary
                ompi_binomial ompi_in_order_binary mvapich2_knomial scatter_gather rab arrival_pattern_aware
                mvapich2_two_level
            """;

    private static final List<String> SELECTORS = List.of("mpich", "ompi", "mvapich2", "impi", "automatic");

    /** Muster's own names, apart from selectors. */
    private static final String OWN = """
            barrier: release_gather slots node_aware
            bcast: binomial scatter_ring_allgather release_gather node_aware
            reduce: release_gather sliced node_aware
            allreduce: release_gather sliced node_aware
            gather: slots
            gatherv: default slots
            scatter: slots
            scatterv: default slots
            allgather: slots node_aware
            allgatherv: slots
            alltoall: slots
            alltoallv: bruck2phase bruck_padded hybrid pairwise scattered slots node_aware
            alltoallw: default pairwise scattered slots
            reduce_scatter: slots
            reduce_scatter_block: default ompi_basic_recursivehalving ompi_ring mpich_pair mpich_rdb mpich_noncomm
                slots
            scan: default linear recursive_doubling slots
            exscan: default linear recursive_doubling slots
            """;

    private final Catalogue catalogue = Catalogue.of(List.of());

    @Test
    void theNamesAreThoseOfSmpiAndMustersOwn() {
        List<String> smpi = names(SMPI, SELECTORS);
        List<String> listed = Arrays.stream(Collective.values())
                .flatMap(collective -> Subject.entries(catalogue, collective).stream())
                .map(Entry::toString)
                .toList();
        List<String> own = new ArrayList<>(listed);
        own.removeAll(smpi);
        own.removeIf(name -> name.endsWith("/tuned") || name.endsWith("/automatic"));

        assertThat(smpi).hasSize(184);
        assertThat(listed).doesNotHaveDuplicates().containsAll(smpi);
        assertThat(own).containsExactlyInAnyOrderElementsOf(names(OWN, List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "ALLTOALLV, bruck, bruck2phase",
        "BCAST, binomial, binomial_tree",
        "BCAST, scatter_ring_allgather, scatter_LR_allgather",
        "BCAST, NTSL_Isend, NTSL",
        "BARRIER, mvapich2_pair, ompi_recursivedoubling",
        "REDUCE, ompi_basic_linear, flat_tree"
    })
    void namesForOnePatternAreAliases(Collective collective, String alias, String original) {
        Entry entry = catalogue.lookUp(collective, alias).entry();
        Entry other = catalogue.lookUp(collective, original).entry();

        assertThat(entry.aliasOf()).contains(original);
        assertThat(entry.restrictions()).isEqualTo(other.restrictions());
        assertThat(entry.parameters()).isEqualTo(other.parameters());
    }

    @Test
    void everySpellingOfAChoiceGivesOneRecipe() {
        assertThat(Stream.of("NTSL:segment=4096", "ntsl:SEGMENT=4k", " Ntsl : segment = 4 KiB ")
                        .map(text -> catalogue.lookUp(Collective.BCAST, text).recipe())
                        .distinct())
                .singleElement()
                .hasToString("bcast/NTSL:segment=4096");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "brook | no algorithm 'brook'. Choose from basic_linear, ",
                "bruck:base=4 | no parameter 'base'. It takes one, as in bruck:radix=2.",
                "ring:radix=4 | It takes none.",
                "bruck:radix=1 | radix must be a whole number from 2 to 1048576, not '1'",
                "bruck:radix=four | not 'four'",
                "bruck:radix | not ''",
                "bruck:radix=2:radix=3 | sets radix twice"
            })
    void aBadChoiceIsRefusedWithWhatIsValid(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> catalogue.lookUp(Collective.ALLTOALL, text))
                .withMessageContaining(message);
    }

    @Test
    void aUsersAlgorithmIsListedForItsCollectiveAlone() {
        Catalogue extended = Catalogue.of(List.of(new UsersBarrier("mine")));

        assertThat(extended.lookUp(Collective.BARRIER, "MINE").entry().restrictions())
                .containsExactly("ranks=1");
        assertThat(extended.find(Collective.BCAST, "mine")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"OMPI_TREE, which barrier already has", "a:b, Use only letters"})
    void aUsersAlgorithmNeedsAUsableName(String name, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Catalogue.of(List.of(new UsersBarrier(name))).entries(Collective.BARRIER))
                .withMessageContainingAll(UsersBarrier.class.getName(), message);
    }

    private static List<String> names(String table, List<String> inEveryRow) {
        List<String> names = new ArrayList<>();
        for (String row : table.strip().split("\n(?! )")) {
            String[] words = row.split(":?\\s+");
            Stream.concat(Arrays.stream(words).skip(1), inEveryRow.stream())
                    .forEach(name -> names.add(words[0] + "/" + name));
        }
        return names;
    }

    private record UsersBarrier(String name) implements Algorithm {
        @Override
        public Collective collective() {
            return Collective.BARRIER;
        }

        @Override
        public List<String> restrictions() {
            return List.of("ranks=1");
        }

        @Override
        public void plan(PlanBuilder plan) {
            plan.await();
        }
    }
}
