package io.muster.internal.algorithms;

import static io.muster.internal.algorithms.Family.ARRIVAL;
import static io.muster.internal.algorithms.Family.BRUCK;
import static io.muster.internal.algorithms.Family.BUTTERFLY;
import static io.muster.internal.algorithms.Family.LINEAR;
import static io.muster.internal.algorithms.Family.RING;
import static io.muster.internal.algorithms.Family.SELECTOR;
import static io.muster.internal.algorithms.Family.TREE;
import static io.muster.internal.algorithms.Family.TWO_LEVEL;

/** The names of barrier and bcast. */
final class BcastEntries {
    private static final Parameter SEGMENT = Parameter.segment(8 << 10);

    private BcastEntries() {}

    static void barrier(EntryTable table) {
        table.add("ompi_basic_linear", LINEAR, plan -> Trees.barrier(plan, Shape.FLAT))
                .doc("All signal rank 0, which then releases all.");
        table.aliases("default");
        table.add("ompi_two_procs", BUTTERFLY, Doubling::barrier)
                .needs("ranks=2")
                .doc("Two ranks signal each other.");
        table.add("ompi_tree", TREE, plan -> Trees.barrier(plan, Shape.BINOMIAL))
                .doc("Signals go up a binomial tree and down again.");
        table.add("ompi_bruck", BRUCK, Bruck::barrier).doc("Dissemination: signals at distances 1, 2, 4 and so on.");
        table.add("ompi_recursivedoubling", BUTTERFLY, Doubling::barrier)
                .doc("Recursive doubling; ranks beyond a power of two report first and leave last.");
        table.aliases("mvapich2_pair");
        table.add("ompi_doublering", RING, Ring::barrier).doc("A token goes round the ring twice.");
        table.add("mpich_smp", TWO_LEVEL, TwoLevel::barrier)
                .doc("Dissemination in each node and among the leaders, then a release in each node.");
        table.releaseGather(ReleaseGather::barrier)
                .doc("Flags in shared memory go up a tree to rank 0, and down again.");
        table.onOneNode("slots", SharedMemory::barrier).doc("Each rank raises a flag and reads all the others.");
        table.nodeAware(NodeAware::barrier).doc("Flags in each node, dissemination among the leaders.");
    }

    static void bcast(EntryTable table) {
        table.add("binomial_tree", TREE, Trees::binomialBcast).doc("A binomial tree, farthest child first.");
        table.aliases("default", "binomial");
        table.add("flattree", LINEAR, plan -> Trees.bcast(plan, Shape.FLAT, Trees.WHOLE))
                .doc("The root sends to all at once.");
        table.add("flattree_pipeline", LINEAR, SEGMENT, Linear::bcast)
                .doc("The root sends all segments to one rank after another.");
        table.add(
                        "NTSB",
                        TREE,
                        SEGMENT,
                        (plan, segment) -> Trees.bcastFromZero(plan, Tree.rootedAt(plan, 0, Shape.HEAP), segment))
                .doc("A pipelined binary tree from rank 0.");
        table.add(
                        "NTSL",
                        TREE,
                        SEGMENT,
                        (plan, segment) -> Trees.bcastFromZero(plan, Tree.rootedAt(plan, 0, Shape.CHAIN), segment))
                .doc("A pipelined chain from rank 0.");
        table.aliases("NTSL_Isend");
        table.add("ompi_pipeline", TREE, BySize::pipelinedBcast)
                .doc("A pipelined chain from the root, with segments of 16 to 128 KiB.");
        table.add("ompi_split_bintree", TREE, BySize::splitBcast)
                .doc("Each half flows down one side of a binary tree, then the sides swap. SMP_linear below 2 KiB.");
        table.add("scatter_LR_allgather", RING, plan -> Trees.scatterThenAllgather(plan, Ring::allgather))
                .doc("A binomial scatter, then a ring allgather.");
        table.aliases("scatter_ring_allgather");
        table.add("scatter_rdb_allgather", BUTTERFLY, plan -> Trees.scatterThenAllgather(plan, Doubling::allgather))
                .doc("A binomial scatter, then an allgather by recursive doubling.");
        table.add(
                        "SMP_binary",
                        TWO_LEVEL,
                        SEGMENT,
                        (plan, segment) -> Trees.bcastFromZero(plan, Tree.twoLevel(plan, Shape.HEAP), segment))
                .doc("Pipelined binary trees from rank 0, over the leaders and in each node.");
        table.add(
                        "SMP_binomial",
                        TWO_LEVEL,
                        plan -> Trees.bcastFromZero(plan, Tree.twoLevel(plan, Shape.BINOMIAL), Trees.WHOLE))
                .doc("Binomial trees from rank 0, over the leaders and in each node.");
        table.add("SMP_linear", TWO_LEVEL, SEGMENT, TwoLevel::bcastByChains)
                .doc("Pipelined chains from rank 0, over the leaders and in each node. binomial_tree on one node.");
        table.add(
                        "arrival_pattern_aware",
                        ARRIVAL,
                        SEGMENT,
                        (plan, segment) -> Arrival.chainBcast(plan, false, segment))
                .needs("ranks<=1024")
                .doc("Rank 0 feeds a chain of the ranks that have turned up, or else the lowest rank left.");
        table.add(
                        "arrival_pattern_aware_wait",
                        ARRIVAL,
                        SEGMENT,
                        (plan, segment) -> Arrival.chainBcast(plan, true, segment))
                .needs("ranks<=128")
                .doc("Rank 0 feeds a chain of the ranks that have turned up, and waits if there are none.");
        table.add("arrival_scatter", ARRIVAL, Arrival::scatterBcast)
                .needs("ranks<=128")
                .doc("Rank 0 scatters over the ranks that have turned up, which finish with a ring.");
        table.add("mvapich2_knomial_intra_node", TREE, plan -> Trees.bcast(plan, Shape.FOUR_NOMIAL, Trees.WHOLE))
                .doc("A 4-nomial tree over all ranks.");
        table.add("mvapich2_inter_node", TWO_LEVEL, plan -> TwoLevel.bcast(plan, TwoLevel::likeMpich))
                .doc("A hop to the root's leader, then mpich among the leaders and in each node.");
        table.add("mvapich2_intra_node", SELECTOR, BySize::mvapichBcast)
                .doc("binomial_tree, two levels or scatter_LR_allgather, by size.");
        table.releaseGather(ReleaseGather::bcast)
                .doc("Each rank of a tree publishes the data in shared memory, and its children read it.");
        table.add("node_aware", TWO_LEVEL, Parameter.segment(1 << 20), NodeAware::bcast)
                .onEachNode()
                .doc("A pipelined binomial tree over the leaders, shared memory in each node.");
    }
}
