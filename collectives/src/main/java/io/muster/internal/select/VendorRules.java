package io.muster.internal.select;

import io.muster.spi.Collective;

/** The choices of four MPI libraries, as SimGrid 3.25 models them, in the form of {@link Rule#parseAll}. */
final class VendorRules {
    private VendorRules() {}

    static String mpich(Collective collective) {
        return switch (collective) {
            case BARRIER -> "-> ompi_bruck";
            case BCAST -> """
                !subgroup equal_nodes -> SMP_binomial
                bytes<12288 -> binomial_tree
                ranks<=8 -> binomial_tree
                bytes<512K even -> scatter_rdb_allgather
                -> scatter_LR_allgather
                """;
            case REDUCE -> """
                !subgroup commutative -> mvapich2_two_level
                bytes>=2K count_ge_pow2 commutative -> scatter_gather
                -> binomial
                """;
            case ALLREDUCE -> """
                !subgroup commutative -> mvapich2_two_level
                bytes>2K count_ge_pow2 commutative -> rab_rdb
                -> rdb
                """;
            case GATHER, SCATTER -> "-> ompi_binomial";
            case ALLGATHER -> """
                pow2 total_bytes<512K -> rdb
                total_bytes<=80K -> bruck
                -> ring
                """;
            case ALLGATHERV -> """
                pow2 count<512K -> mpich_rdb
                count<=80K -> ompi_bruck
                -> mpich_ring
                """;
            case ALLTOALL -> """
                bytes<256 ranks>=8 -> bruck
                bytes<32K -> mvapich2_scatter_dest
                -> ring
                """;
            case ALLTOALLV -> "-> scattered";
            case REDUCE_SCATTER -> """
                commutative count>512K -> mpich_pair
                !commutative pow2 equal_blocks -> mpich_noncomm
                -> mpich_rdb
                """;
            default -> "";
        };
    }

    static String ompi(Collective collective) {
        return switch (collective) {
            case BARRIER -> """
                ranks=2 -> ompi_two_procs
                pow2 -> ompi_recursivedoubling
                -> ompi_bruck
                """;
            case BCAST -> """
                bytes<2K -> binomial_tree
                count<=1 -> binomial_tree
                bytes<370728 -> ompi_split_bintree
                ranks<1.6134e-6*bytes+2.1102 -> ompi_pipeline
                ranks<13 -> ompi_split_bintree
                ranks<2.3679e-6*bytes+1.1787 -> ompi_pipeline
                ranks<3.2118e-6*bytes+8.7936 -> ompi_pipeline
                -> flattree_pipeline
                """;
            case REDUCE -> """
                !commutative:
                    ranks<12 bytes<2K -> ompi_basic_linear
                    -> ompi_in_order_binary
                ranks<8 bytes<512 -> ompi_basic_linear
                ranks<8 bytes<20K -> ompi_binomial
                bytes<2K -> ompi_binomial
                count<=1 -> ompi_binomial
                ranks>5.875e-4*bytes+1.3496 -> ompi_binomial
                ranks>4.00390625e-5*bytes+9.7128 -> ompi_pipeline
                ranks>4.12109375e-5*bytes+1.1614 -> ompi_binary
                -> ompi_pipeline
                """;
            case ALLREDUCE -> """
                bytes<10000 -> rdb
                commutative count>ranks:
                    bytes<=1M*ranks -> lr
                    -> ompi_ring_segmented
                -> redbcast
                """;
            case GATHER -> """
                bytes>6000 -> ompi_linear_sync
                ranks>60 -> ompi_binomial
                ranks>10 bytes<1K -> ompi_binomial
                -> ompi_basic_linear
                """;
            case SCATTER -> """
                ranks>10 bytes<300 -> ompi_binomial
                -> ompi_basic_linear
                """;
            case ALLGATHER -> """
                ranks=2 -> pair
                total_bytes<50000:
                    pow2 -> rdb
                    -> bruck
                even -> ompi_neighborexchange
                -> ring
                """;
            case ALLGATHERV -> """
                ranks=2 -> pair
                total_bytes<50000 -> ompi_bruck
                even -> ompi_neighborexchange
                -> ring
                """;
            case ALLTOALL -> """
                bytes<200 ranks>12 -> bruck
                bytes<3000 -> basic_linear
                -> ring
                """;
            case ALLTOALLV -> "-> ring";
            case REDUCE_SCATTER -> """
                commutative smallest_block>0:
                    total_bytes<=12K -> ompi_basic_recursivehalving
                    pow2 total_bytes<=256K -> ompi_basic_recursivehalving
                    ranks>=0.0012*total_bytes+8 -> ompi_basic_recursivehalving
                    -> ompi_ring
                -> default
                """;
            default -> "";
        };
    }

    /**
     * From the tables for up to 16 ranks; more ranks get the choices for 16. Scatter and allgather have tables of their
     * own for equal nodes of 2 and of 16 ranks. So has alltoall, but SimGrid never consults them.
     */
    static String mvapich2(Collective collective) {
        return switch (collective) {
            case BARRIER -> "-> mvapich2_pair";
            case BCAST -> """
                ranks_per_node>1 -> mvapich2_inter_node
                bytes<=8K -> mpich
                bytes<=16K -> binomial_tree
                bytes<=64K -> mpich
                bytes<=256K -> scatter_LR_allgather
                bytes<=512K -> scatter_rdb_allgather
                -> scatter_LR_allgather
                """;
            case REDUCE -> """
                bytes<=256K commutative -> mvapich2_two_level
                bytes>1M count_ge_pow2 commutative -> scatter_gather
                -> binomial
                """;
            case ALLREDUCE -> """
                commutative:
                    bytes<=1K -> mvapich2_two_level
                    -> mvapich2_rs
                -> rdb
                """;
            case GATHER -> """
                consecutive bytes<=512K -> ompi_basic_linear
                -> ompi_binomial
                """;
            case SCATTER -> """
                equal_nodes ranks_per_node=2:
                    ranks<=4 bytes<=4K -> ompi_binomial
                    ranks<=8 bytes>512 -> ompi_basic_linear
                    bytes>2K -> ompi_basic_linear
                    consecutive -> mvapich2_two_level_direct
                    -> ompi_binomial
                equal_nodes ranks_per_node=16 bytes<=256 -> ompi_binomial
                nodes=2 ranks=2 -> ompi_binomial
                -> ompi_basic_linear
                """;
            case ALLGATHER -> """
                equal_nodes ranks_per_node=2:
                    ranks<=4 bytes<=512K -> rdb
                    ranks<=4 -> ring
                    ranks<=8 bytes<=32K -> rdb
                    bytes<=16K -> rdb
                    consecutive -> mvapich2_smp
                    -> mpich
                equal_nodes ranks_per_node=16 bytes>1K -> ring
                ranks<=2 -> ring
                ranks<=4 bytes<=256K -> rdb
                bytes<=128K -> rdb
                -> ring
                """;
            case ALLGATHERV -> """
                total_bytes<=512*ranks:
                    pow2 -> mpich_rdb
                    -> ompi_bruck
                -> mpich_ring
                """;
            case ALLTOALL -> """
                ranks<=2 -> pair
                ranks<=4:
                    bytes<=256K -> mvapich2_scatter_dest
                    -> pair
                ranks<=8:
                    bytes<=8 -> rdb
                    -> mvapich2_scatter_dest
                bytes<=64 -> rdb
                bytes<=512 -> bruck
                -> mvapich2_scatter_dest
                """;
            case ALLTOALLV -> """
                in_place -> ompi_basic_linear
                -> ring
                """;
            case REDUCE_SCATTER -> """
                !commutative -> mpich_rdb
                total_bytes<=64 -> default
                total_bytes<=64K -> ompi_basic_recursivehalving
                -> mpich_pair
                """;
            default -> "";
        };
    }

    /** From the tables for one node of 2, 4 and 8 ranks; other groups get the nearest. */
    static String impi(Collective collective) {
        return switch (collective) {
            case BARRIER -> """
                ranks>2 ranks<=5 -> ompi_recursivedoubling
                -> ompi_basic_linear
                """;
            case BCAST -> """
                ranks<=2:
                    bytes<806 -> SMP_binomial
                    bytes<18093 -> mvapich2
                    bytes<51366 -> SMP_linear
                    bytes<182526 -> SMP_binomial
                    bytes<618390 -> binomial_tree
                ranks>2 ranks<=5:
                    bytes<256 -> SMP_binomial
                    bytes<17181 -> binomial_tree
                ranks>5:
                    bytes<3 -> binomial_tree
                    bytes>=318 bytes<1505 -> binomial_tree
                -> mvapich2
                """;
            case REDUCE, GATHER -> "-> mvapich2";
            case ALLREDUCE -> """
                ranks<=2:
                    bytes<2084 -> ompi_ring_segmented
                    bytes<15216 -> rdb
                    bytes<99715 -> ompi_ring_segmented
                    bytes<168666 -> redbcast
                    bytes<363889 -> rab1
                    -> ompi_ring_segmented
                ranks>2 ranks<=5:
                    bytes<5738 -> rdb
                    bytes<197433 -> rab1
                    bytes<593742 -> ompi_ring_segmented
                    -> rab1
                ranks>5:
                    bytes<2560 -> rdb
                    bytes<114230 -> mvapich2_two_level
                    bytes<288510 -> ompi_ring_segmented
                    bytes<664038 -> rab1
                    -> mvapich2_two_level
                """;
            case SCATTER -> """
                ranks>5 bytes<2102 -> ompi_binomial
                -> mvapich2
                """;
            case ALLGATHER -> """
                ranks<=2:
                    bytes<490 -> rdb
                    bytes<558 -> bruck
                    bytes<2319 -> rdb
                    bytes<46227 -> ring
                    bytes<2215101 -> rdb
                ranks>2 ranks<=5 bytes<2861 -> rdb
                ranks>5:
                    bytes<66 -> rdb
                    bytes<213 -> GB
                    bytes<514 -> rdb
                -> ring
                """;
            case ALLGATHERV -> """
                ranks<=2:
                    total_bytes<3147 -> mpich_rdb
                    total_bytes<5622 -> ompi_bruck
                ranks>2 ranks<=5 total_bytes<2554 -> mpich_rdb
                ranks>5:
                    total_bytes<55 -> mpich_rdb
                    total_bytes<514 -> ompi_bruck
                -> ring
                """;
            case ALLTOALL -> """
                ranks<=2 bytes>=1 bytes<75 -> pair
                ranks>2 ranks<=5 bytes<512 -> bruck
                ranks>5:
                    bytes<973 -> bruck
                    bytes<5126 -> mvapich2
                    bytes>=16898 bytes<65456 -> mvapich2
                -> mvapich2_scatter_dest
                """;
            case ALLTOALLV -> "-> ompi_basic_linear";
            case REDUCE_SCATTER -> """
                ranks<=2 total_bytes<6:
                    commutative -> ompi_basic_recursivehalving
                    -> mvapich2
                ranks>2 ranks<=5:
                    total_bytes<27 -> default
                    total_bytes<49 -> mpich_rdb
                    total_bytes<187 commutative -> ompi_basic_recursivehalving
                    total_bytes<187 -> mvapich2
                    total_bytes<405673 -> mpich_rdb
                    total_bytes<594687 -> default
                ranks>5:
                    total_bytes<5 -> default
                    total_bytes<494 commutative -> ompi_basic_recursivehalving
                    total_bytes<494 -> mvapich2
                    total_bytes<97739 -> mpich_rdb
                    total_bytes<522836 -> mpich_pair
                    total_bytes<554174 -> default
                -> mpich_pair
                """;
            default -> "";
        };
    }
}
