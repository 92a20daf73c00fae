package io.muster.internal.select;

import io.muster.spi.Collective;

/**
 * Muster's own rules, in the form of {@link Rule#parseAll}. A rule whose algorithm cannot run is passed over, so each
 * list ends in one that has no restriction and asks the rules for no stage.
 *
 * <p>The rules for more than 8 ranks on a node, or for several caches, come from the simulator, to which {@code
 * TreeRulesTest} holds them.
 */
final class TunedRules {
    private TunedRules() {}

    static String of(Collective collective) {
        return switch (collective) {
            case BARRIER -> """
                one_node shared_memory:
                    ranks<=16 -> slots
                    -> release_gather:tree=topology
                nodes>1 ranks_per_node>1 -> node_aware
                pow2 -> ompi_recursivedoubling
                -> ompi_bruck
                """;
            case BCAST -> """
                one_node shared_memory:
                    caches>8 bytes>1K -> release_gather:tree=topology:radix=4
                    caches>1 ranks>2 bytes>256 -> release_gather:tree=topology
                    ranks>24 bytes<=32*ranks -> release_gather:tree=topology
                    -> release_gather
                nodes>1 ranks_per_node>1 -> node_aware
                ranks>=8 bytes>12K:
                    pow2 bytes<=512K -> scatter_rdb_allgather
                    -> scatter_LR_allgather
                -> binomial_tree
                """;
            case REDUCE -> """
                one_node shared_memory:
                    ranks>8 bytes<=32*ranks commutative !left_fold -> release_gather:tree=knomial:radix=4
                    ranks>8 bytes>256 -> sliced
                    ranks>2 bytes>4K -> sliced
                    -> release_gather
                nodes>1 ranks_per_node>1 -> node_aware
                ranks>2 bytes>32K count_ge_pow2 -> scatter_gather
                -> binomial
                -> default
                """;
            case ALLREDUCE -> """
                one_node shared_memory:
                    ranks>24 bytes<=256 -> release_gather:tree=topology
                    ranks>8 bytes>64 bytes<=16*ranks !left_fold -> release_gather:tree=knomial:radix=4
                    ranks>8 bytes>256 -> sliced
                    ranks>2 bytes>4K -> sliced
                    bytes>=128K -> sliced
                    -> release_gather
                nodes>1 ranks_per_node>1 -> node_aware
                bytes>16K count_ge_ranks:
                    !pow2 bytes>=64K*ranks -> ompi_ring_segmented
                    -> rab_rdb
                -> rdb
                ranks>2 bytes>16K -> rab2
                -> default
                """;
            case GATHER, SCATTER -> """
                one_node shared_memory -> slots
                ranks>10 bytes<1K -> ompi_binomial
                -> default
                """;
            case ALLGATHER -> """
                one_node shared_memory -> slots
                nodes>1 ranks_per_node>1 -> node_aware
                pow2 total_bytes<512K -> rdb
                total_bytes<=80K -> bruck
                -> NTSLR
                """;
            case ALLGATHERV -> """
                one_node shared_memory -> slots
                total_bytes<=80K -> ompi_bruck
                -> ring
                """;
            case ALLTOALL -> """
                one_node shared_memory -> slots
                ranks>=8 bytes<=256 -> bruck
                ranks<=32 bytes<=32K -> basic_linear
                bytes<=32K -> mvapich2_scatter_dest
                -> ring
                """;
            case ALLTOALLV -> """
                one_node shared_memory -> slots
                nodes>1 ranks_per_node>=16 -> node_aware
                ranks<=32 -> default
                -> scattered
                """;
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> """
                one_node shared_memory -> slots
                total_bytes<=512K -> ompi_basic_recursivehalving
                -> mpich_pair
                -> mpich_rdb
                -> default
                """;
            case SCAN, EXSCAN -> """
                one_node shared_memory -> slots
                -> recursive_doubling
                -> linear
                """;
            case GATHERV, SCATTERV, ALLTOALLW -> """
                one_node shared_memory -> slots
                -> default
                """;
        };
    }
}
