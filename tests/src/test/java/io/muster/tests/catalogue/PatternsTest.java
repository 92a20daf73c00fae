package io.muster.tests.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.Topology;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Who sends how much to whom, worked out by hand, so that no pattern can pass under another's name. */
class PatternsTest {
    @ParameterizedTest
    @CsvSource({"2, 1, 1", "4, 2, 4", "8, 3, 12", "16, 4, 32", "64, 6, 192"})
    void bruckSendsFewMessagesOfManyBlocks(int ranks, long messages, long blocks) {
        SendCounts traffic = new SendCounts(ranks);
        run("bruck", ModelCall.of(Collective.ALLTOALL, ranks, 24), traffic);

        assertThat(IntStream.range(0, ranks)).allSatisfy(rank -> {
            assertThat(traffic.messages(rank)).isEqualTo(messages);
            assertThat(traffic.blocks(rank)).isEqualTo(blocks);
            assertThat(traffic.bytes(rank)).isEqualTo(24 * blocks);
        });
    }

    /** Nodes hold consecutive ranks. A length that travels with a block takes 8 bytes. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # collective, name, ranks, nodes, bytes of a block, messages of rank 0, of all ranks, bytes of all ranks
            BARRIER, default, 8, 1, 0, 7, 14, 0
            BARRIER, ompi_tree, 8, 1, 0, 3, 14, 0
            BARRIER, ompi_bruck, 6, 1, 0, 3, 18, 0
            BARRIER, ompi_recursivedoubling, 6, 1, 0, 3, 12, 0
            BARRIER, ompi_doublering, 8, 1, 0, 2, 16, 0
            BARRIER, mpich_smp, 8, 2, 0, 5, 24, 0
            BCAST, binomial_tree, 8, 1, 64, 3, 7, 448
            BCAST, flattree, 8, 1, 32768, 7, 7, 229376
            BCAST, flattree_pipeline, 8, 1, 32768, 28, 28, 229376
            BCAST, NTSL, 8, 1, 32768, 4, 28, 229376
            BCAST, NTSL:segment=1K, 8, 1, 32768, 32, 224, 229376
            BCAST, NTSB, 8, 1, 32768, 8, 28, 229376
            BCAST, ompi_pipeline, 8, 1, 32768, 2, 14, 229376
            BCAST, ompi_split_bintree, 7, 1, 4096, 4, 18, 24576
            BCAST, mvapich2_knomial_intra_node, 16, 1, 64, 6, 15, 960
            BCAST, scatter_LR_allgather, 8, 1, 64, 10, 63, 544
            BCAST, scatter_rdb_allgather, 8, 1, 64, 6, 31, 544
            BCAST, SMP_linear, 16, 4, 64, 2, 15, 960
            BCAST, SMP_binary, 20, 4, 64, 4, 19, 1216
            BCAST, SMP_binomial, 20, 4, 64, 5, 19, 1216
            REDUCE, scatter_gather, 8, 1, 64, 3, 31, 544
            REDUCE, rab, 3, 1, 64, 2, 6, 192
            ALLREDUCE, default, 8, 1, 64, 3, 14, 896
            ALLREDUCE, rdb, 8, 1, 64, 3, 24, 1536
            ALLREDUCE, rdb, 6, 1, 64, 1, 12, 768
            ALLREDUCE, rab_rdb, 8, 1, 64, 6, 48, 896
            ALLREDUCE, mvapich2_rs, 8, 1, 56, 3, 24, 1344
            ALLREDUCE, lr, 8, 1, 64, 14, 112, 896
            ALLREDUCE, ompi_ring_segmented:segment=8, 8, 1, 128, 21, 168, 1792
            ALLREDUCE, smp_rdb, 8, 4, 64, 3, 16, 1024
            ALLREDUCE, smp_rsag, 8, 4, 64, 7, 32, 896
            ALLREDUCE, smp_rsag_rab, 8, 4, 64, 5, 24, 896
            ALLREDUCE, smp_binomial, 8, 4, 8192, 3, 14, 114688
            ALLREDUCE, smp_binomial_pipeline, 8, 4, 8192, 6, 28, 114688
            GATHER, default, 8, 1, 8, 0, 7, 56
            GATHER, ompi_binomial, 8, 1, 8, 0, 7, 96
            GATHER, ompi_linear_sync, 8, 1, 2048, 7, 21, 14336
            GATHER, mvapich2_two_level, 8, 4, 8, 0, 7, 80
            SCATTER, default, 8, 1, 8, 7, 7, 56
            SCATTER, ompi_binomial, 8, 1, 8, 3, 7, 96
            SCATTER, mvapich2_two_level_direct, 8, 4, 8, 4, 7, 80
            SCATTER, mvapich2_two_level_binomial, 8, 4, 8, 3, 7, 96
            ALLGATHER, bruck, 6, 1, 8, 3, 18, 240
            ALLGATHER, rdb, 6, 1, 8, 4, 16, 240
            ALLGATHER, loosely_lr, 8, 2, 8, 7, 56, 448
            ALLGATHER, SMP_NTS, 8, 2, 8, 5, 32, 448
            ALLGATHER, smp_simple, 8, 2, 8, 7, 32, 640
            ALLGATHERV, mpich_ring, 4, 1, 8, 3, 12, 96
            ALLTOALL, basic_linear, 64, 1, 8, 63, 4032, 32256
            ALLTOALL, bruck:radix=4, 64, 1, 8, 9, 576, 73728
            ALLTOALL, bruck:radix=64, 64, 1, 8, 63, 4032, 32256
            ALLTOALL, rdb, 8, 1, 8, 3, 24, 3584
            ALLTOALL, 2dmesh, 8, 1, 8, 4, 32, 1792
            ALLTOALL, 3dmesh, 8, 1, 8, 3, 24, 1792
            ALLTOALL, pair_light_barrier, 8, 1, 8, 13, 104, 448
            ALLTOALL, pair_rma, 8, 1, 8, 13, 104, 448
            ALLTOALL, ring_one_barrier, 8, 1, 8, 10, 80, 448
            ALLTOALL, ring_mpi_barrier, 8, 1, 8, 31, 248, 448
            ALLTOALLV, scattered, 64, 1, 0, 63, 4032, 0
            ALLTOALLV, bruck, 64, 1, 16, 12, 768, 294912
            ALLTOALLV, bruck2phase:radix=8, 64, 1, 16, 28, 1792, 172032
            ALLTOALLV, bruck_padded, 64, 1, 16, 12, 768, 297984
            ALLTOALLV, hybrid, 64, 1, 16, 6, 384, 294912
            ALLTOALLV, hybrid, 8, 1, 2000, 7, 56, 112768
            REDUCE_SCATTER, ompi_ring, 8, 1, 8, 7, 56, 448
            REDUCE_SCATTER, ompi_basic_recursivehalving, 8, 1, 8, 3, 24, 448
            REDUCE_SCATTER, mpich_rdb, 8, 1, 8, 3, 24, 1088
            SCAN, linear, 8, 1, 8, 1, 7, 56
            EXSCAN, recursive_doubling, 8, 1, 8, 3, 24, 192
            """)
    void messagesAndBytes(
            Collective collective, String name, int ranks, int nodes, long block, long first, long all, long bytes) {
        List<PostedTransfer> sends = sends(name, call(collective, Topology.cliques(ranks, nodes, true), block));

        assertThat(sends)
                .hasSize((int) all)
                .filteredOn(send -> send.rank() == 0)
                .hasSize((int) first);
        assertThat(sends.stream().mapToLong(send -> send.ranges().bytes()).sum())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "flat_tree, 0 0 0 0 0 0 0",
        "NTSL, 0 1 2 3 4 5 6",
        "binomial, 0 0 2 0 4 4 6",
        "mvapich2_knomial, 0 0 0 0 4 4 4",
        "ompi_binary, 0 0 1 2 1 2 3",
        "ompi_chain, 0 1 0 3 0 5 0",
        "ompi_in_order_binary, 1 3 3 7 6 6 7 0"
    })
    void parentsInAReduceOfEightRanks(String name, String parents) {
        List<PostedTransfer> sends = sends(name, ModelCall.of(Collective.REDUCE, 8, 8));

        assertThat(IntStream.range(0, 8).mapToObj(rank -> peers(sends, rank)).collect(Collectors.joining(" ")))
                .isEqualToNormalizingWhitespace(parents);
    }

    @ParameterizedTest
    @CsvSource({
        "ALLTOALL, pair, 0 3 2 5 4 7 6",
        "ALLTOALL, ring, 2 3 4 5 6 7 0",
        "ALLTOALL, basic_linear, 0 7 6 5 4 3 2",
        "ALLTOALL, bruck, 2 3 5",
        "ALLTOALLV, default, 0 2 3 4 5 6 7",
        "ALLTOALLV, pairwise:window=2, 0 7 6 5 4 3 2",
        "ALLGATHER, spreading_simple, 2 3 4 5 6 7 0",
        "ALLGATHER, NTSLR, 2 2 2 2 2 2 2",
        "ALLGATHER, ompi_neighborexchange, 0 2 0 2",
        "ALLGATHER, rdb, 0 3 5",
        "ALLGATHER, rhv, 4 5 3 0",
        "ALLGATHER, bruck, 0 7 5",
        "ALLGATHER, 2dmesh, 0 2 3 5",
        "REDUCE_SCATTER, mpich_pair, 2 3 4 5 6 7 0",
        "REDUCE_SCATTER, mpich_noncomm, 0 3 5",
        "REDUCE_SCATTER, ompi_basic_recursivehalving, 5 3 0"
    })
    void destinationsOfRankOneAmongEight(Collective collective, String name, String destinations) {
        assertThat(peers(sends(name, ModelCall.of(collective, 8, 8)), 1)).isEqualTo(destinations);
    }

    @ParameterizedTest
    @EnumSource(names = {"BARRIER", "BCAST", "REDUCE", "ALLREDUCE", "ALLGATHER", "ALLTOALLV"})
    void onlyLeadersSendMessagesInANodeAwareCall(Collective collective) {
        assertThat(sends("node_aware", call(collective, Topology.cliques(11, 3, false), 64)))
                .isNotEmpty()
                .allMatch(send -> send.rank() < 3 && send.peer() < 3);
    }

    @Test
    void aRingInPiecesCutsLargeBlocksAlone() {
        ModelCall uneven = ModelCall.of(Collective.ALLGATHERV, 8, 0).withSizes(new Sizes(100, 8, Sizes.Spread.RANDOM));
        long limit = Math.max(256, uneven.facts().smallestBlock);

        assertThat(sends("mpich_ring:segment=256", uneven))
                .hasSizeGreaterThan(8 * 7)
                .allMatch(send -> send.ranges().bytes() <= limit && send.peer() == (send.rank() + 1) % 8);
    }

    private static Subject subject(Collective collective, String name) {
        Map<String, String> stages = Map.of("barrier.algorithm", "ompi_bruck");
        return new Subject(Catalogue.of(List.of()), collective, name, stages);
    }

    private static ModelCall call(Collective collective, Topology topology, long blockBytes) {
        Sizes sizes = Sizes.ofBytes(blockBytes, Sizes.Spread.UNIFORM);
        return new ModelCall(collective, topology, 0, sizes, OpKind.BUILT_IN, false);
    }

    private static void run(String name, ModelCall call, Observer observer) {
        Subject subject = subject(call.collective(), name);
        World.of(call.topology(), subject.chooser(), observer).run(subject.recipe(call), call, 0);
    }

    private static List<PostedTransfer> sends(String name, ModelCall call) {
        List<PostedTransfer> posts = new ArrayList<>();
        Observer observer = new Observer() {
            @Override
            public void posted(PostedTransfer post) {
                posts.add(post);
            }
        };
        run(name, call, observer);
        return posts.stream().filter(PostedTransfer::isSend).toList();
    }

    private static String peers(List<PostedTransfer> sends, int rank) {
        return sends.stream()
                .filter(send -> send.rank() == rank)
                .map(send -> Integer.toString(send.peer()))
                .collect(Collectors.joining(" "));
    }
}
