package io.muster.internal.algorithms;

import static io.muster.internal.algorithms.Family.ARRIVAL;
import static io.muster.internal.algorithms.Family.BUTTERFLY;
import static io.muster.internal.algorithms.Family.COMPOSED;
import static io.muster.internal.algorithms.Family.LINEAR;
import static io.muster.internal.algorithms.Family.PAIRWISE;
import static io.muster.internal.algorithms.Family.RING;
import static io.muster.internal.algorithms.Family.SHARED_MEMORY;
import static io.muster.internal.algorithms.Family.TREE;
import static io.muster.internal.algorithms.Family.TWO_LEVEL;

import io.muster.internal.algorithms.Halving.Merge;
import io.muster.internal.plan.Planner;
import java.util.function.Consumer;

/** The names of the collectives that have an op. */
final class ReductionEntries {
    private static final String COMMUTATIVE = "commutative";
    private static final Parameter FOLD_SEGMENT = Parameter.segment(Composed.FOLD_SEGMENT);

    private ReductionEntries() {}

    static void reduce(EntryTable table) {
        table.add("default", LINEAR, FOLD_SEGMENT, Linear::reduce)
                .foldsLeft()
                .doc("The root receives from all at once and folds in rank order.");
        table.add("flat_tree", LINEAR, Linear::reduceInTurn)
                .doc("The root receives from one rank after another, the last first.");
        table.aliases("ompi_basic_linear");
        table.add("binomial", TREE, Trees::binomialReduce)
                .doc("A binomial tree; by way of rank 0 if the op is not commutative.");
        tree(table, "NTSL", Shape.CHAIN, 8 << 10, "A pipelined chain.");
        table.add("ompi_pipeline", TREE, BySize::pipelinedReduce)
                .needs(COMMUTATIVE)
                .doc("A pipelined chain, with segments of 1 to 64 KiB.");
        tree(table, "ompi_chain", Shape.CHAINS, 64 << 10, "Up to 32 pipelined chains that end at the root.");
        tree(table, "ompi_binary", Shape.INTERLEAVED_BINARY, 32 << 10, "A pipelined binary tree.");
        table.add("ompi_binomial", TREE, BySize::binomialReduce)
                .needs(COMMUTATIVE)
                .doc("A binomial tree, pipelined for middling sizes on many ranks.");
        table.add("ompi_in_order_binary", TREE, Trees::inOrderReduce)
                .doc("A binary tree that keeps rank order, by way of the last rank.");
        table.add("mvapich2_knomial", TREE, plan -> Trees.reduce(plan, Shape.FOUR_NOMIAL, Trees.WHOLE))
                .needs(COMMUTATIVE)
                .doc("A 4-nomial tree.");
        table.add("scatter_gather", BUTTERFLY, plan -> Halving.reduce(plan, Merge.INTO_EVEN))
                .needs(COMMUTATIVE)
                .doc("Recursive halving, then a binomial gather.");
        table.add("rab", BUTTERFLY, plan -> Halving.reduce(plan, Merge.BY_HALVES))
                .needs("builtin_op")
                .doc("As scatter_gather; ranks beyond a power of two share the first reduction.");
        table.add("arrival_pattern_aware", ARRIVAL, Parameter.segment(8 << 10), Arrival::chainReduce)
                .needs(COMMUTATIVE, "ranks<=1024")
                .doc("The ranks that have turned up reduce along a chain to rank 0. Rounding varies with timing.");
        table.add("mvapich2_two_level", TWO_LEVEL, BySize::mvapichReduce)
                .needs(COMMUTATIVE)
                .doc("mpich in each node, then among the leaders. A flat or 4-nomial tree on one node.");
        table.releaseGather(ReleaseGather::reduce)
                .doc("Each rank of a tree folds its children's vectors in shared memory, and publishes the sum.");
        sliced(table);
        table.nodeAware(NodeAware::reduce)
                .needs(COMMUTATIVE)
                .doc("Shared memory in each node, a binomial tree over the leaders.");
    }

    static void allreduce(EntryTable table) {
        table.add("default", COMPOSED, FOLD_SEGMENT, Composed::foldThenBcast)
                .foldsLeft()
                .doc("Rank 0 folds in rank order, then a binomial bcast.");
        table.add("redbcast", COMPOSED, Composed::reduceThenBcast)
                .doc("The configured reduce, then the configured bcast.");
        table.add("lr", RING, Ring::allreduceEqualChunks)
                .needs(COMMUTATIVE)
                .doc("A ring reduce-scatter and allgather of equal chunks; the configured allreduce for the rest.");
        table.add("ompi_ring_segmented", RING, Parameter.segment(1 << 20), Ring::allreduceInSegments)
                .needs(COMMUTATIVE)
                .doc("A ring reduce-scatter for each segment of the chunks, then a ring allgather.");
        table.add("rdb", BUTTERFLY, Doubling::allreduce).doc("Recursive doubling of whole vectors.");
        table.add("rab_rdb", BUTTERFLY, plan -> Halving.allreduce(plan, Merge.INTO_ODD))
                .needs(COMMUTATIVE)
                .doc("Recursive halving, then recursive doubling.");
        table.add("mvapich2_rs", BUTTERFLY, Halving::allreduceUnlessShort)
                .needs(COMMUTATIVE)
                .doc("rab_rdb, or rdb if there are fewer elements than chunks.");
        table.add("rab", BUTTERFLY, plan -> Halving.allreduce(plan, Merge.BY_HALVES))
                .needs("builtin_op")
                .doc("As rab_rdb; ranks beyond a power of two share the first reduction.");
        table.add("rab1", COMPOSED, Composed::halvingThenAllgather)
                .needs("pow2", COMMUTATIVE)
                .doc("Recursive halving, then the configured allgather.");
        table.add("rab2", COMPOSED, Composed::alltoallThenAllgather)
                .foldsLeft()
                .doc("The configured alltoall, a fold of one chunk on each rank, then the configured allgather.");
        table.add("smp_binomial", TWO_LEVEL, TwoLevel::allreduceByTrees)
                .needs(COMMUTATIVE)
                .doc("Binomial trees up and down, in each node and over the leaders.");
        table.add("smp_binomial_pipeline", TWO_LEVEL, Parameter.segment(4 << 10), TwoLevel::allreduceByTrees)
                .needs(COMMUTATIVE)
                .doc("The four stages of smp_binomial as a pipeline.");
        table.add("smp_rdb", TWO_LEVEL, plan -> TwoLevel.allreduce(plan, Doubling::allreduce))
                .needs(COMMUTATIVE)
                .doc("Binomial trees in each node, rdb among the leaders.");
        table.add("smp_rsag", TWO_LEVEL, plan -> TwoLevel.allreduce(plan, Ring::allreduce))
                .needs(COMMUTATIVE)
                .doc("Binomial trees in each node, a ring among the leaders.");
        table.aliases("smp_rsag_lr");
        table.add(
                        "smp_rsag_rab",
                        TWO_LEVEL,
                        plan -> TwoLevel.allreduce(plan, leaders -> Halving.allreduce(leaders, Merge.INTO_ODD)))
                .needs(COMMUTATIVE)
                .doc("Binomial trees in each node, rab_rdb among the leaders.");
        table.add("mvapich2_two_level", TWO_LEVEL, TwoLevel::allreduceLikeMvapich)
                .needs(COMMUTATIVE)
                .doc("mpich in each node, rdb among the leaders, then the configured bcast.");
        table.releaseGather(ReleaseGather::allreduce)
                .doc("A reduce and a bcast along a tree in shared memory. If it is flat, all fold all vectors.");
        sliced(table);
        table.nodeAware(NodeAware::allreduce)
                .needs(COMMUTATIVE)
                .doc("Shared memory in each node; rdb among the leaders, or a ring from "
                        + NodeAware.LONG_VECTOR_BYTES / 1024 + " KiB on.");
    }

    static void reduceScatter(EntryTable table) {
        table.add("default", COMPOSED, FOLD_SEGMENT, Composed::foldThenScatter)
                .foldsLeft()
                .doc("Rank 0 folds in rank order, then a flat scatter.");
        table.add("ompi_basic_recursivehalving", BUTTERFLY, Halving::reduceScatter)
                .needs(COMMUTATIVE)
                .doc("Recursive halving, farthest partner first.");
        table.add("ompi_ring", RING, Ring::reduceScatter)
                .needs(COMMUTATIVE)
                .doc("Each block's sum grows as it goes round a ring.");
        table.add("mpich_pair", PAIRWISE, Pairwise::reduceScatter)
                .needs(COMMUTATIVE)
                .doc("Step i sends block r + i straight to its owner.");
        table.add("mpich_rdb", BUTTERFLY, Doubling::reduceScatter)
                .doc("Recursive doubling of all blocks that are still needed elsewhere.");
        table.add("mpich_noncomm", BUTTERFLY, Halving::reduceScatterInOrder)
                .needs("pow2", "equal_blocks")
                .doc("Recursive halving that keeps rank order.");
        table.onOneNode("slots", SharedMemory::reduceScatter)
                .needs("ranks<=" + SharedMemory.MOST_STRIPED_RANKS)
                .doc("All publish their blocks in shared memory, and each rank folds its own.");
    }

    static void scan(EntryTable table, Consumer<Planner> chain) {
        table.add("linear", LINEAR, chain).foldsLeft().doc("The fold so far passes from each rank to the next.");
        table.aliases("default");
        table.add("recursive_doubling", BUTTERFLY, Doubling::scan)
                .doc("Ranks swap the totals of groups that double each round.");
        table.onOneNode("slots", SharedMemory::scan)
                .doc("All publish their vectors in shared memory, and each rank folds those it needs.");
    }

    private static void tree(EntryTable table, String name, Shape shape, int segmentBytes, String description) {
        table.add(name, TREE, Parameter.segment(segmentBytes), (plan, segment) -> Trees.reduce(plan, shape, segment))
                .needs(COMMUTATIVE)
                .doc(description);
    }

    private static void sliced(EntryTable table) {
        table.add("sliced", SHARED_MEMORY, SharedMemory.SEGMENT, SharedMemory::foldInSlices)
                .onOneNode()
                .doc("In shared memory, each rank folds a slice of every segment and publishes it.");
    }
}
