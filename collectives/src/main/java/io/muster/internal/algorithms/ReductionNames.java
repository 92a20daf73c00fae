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
final class ReductionNames {
    private static final String COMMUTATIVE = "commutative";
    private static final Parameter FOLD_SEGMENT = Parameter.segment(Composed.FOLD_SEGMENT);

    private ReductionNames() {}

    static void reduce(Table table) {
        table.add(
                        "default",
                        LINEAR,
                        FOLD_SEGMENT,
                        Linear::reduce,
                        "The root receives from all at once and folds in rank order.")
                .foldsLeft();
        table.add(
                "flat_tree",
                LINEAR,
                Linear::reduceInTurn,
                "The root receives from one rank after another, the last first.");
        table.aliases("ompi_basic_linear");
        table.add(
                "binomial",
                TREE,
                Trees::binomialReduce,
                "A binomial tree; by way of rank 0 if the op is not commutative.");
        tree(table, "NTSL", Shape.CHAIN, 8 << 10, "A pipelined chain.");
        table.add("ompi_pipeline", TREE, BySize::pipelinedReduce, "A pipelined chain, with segments of 1 to 64 KiB.")
                .needs(COMMUTATIVE);
        tree(table, "ompi_chain", Shape.CHAINS, 64 << 10, "Up to 32 pipelined chains that end at the root.");
        tree(table, "ompi_binary", Shape.INTERLEAVED_BINARY, 32 << 10, "A pipelined binary tree.");
        table.add(
                        "ompi_binomial",
                        TREE,
                        BySize::binomialReduce,
                        "A binomial tree, pipelined for middling sizes on many ranks.")
                .needs(COMMUTATIVE);
        table.add(
                "ompi_in_order_binary",
                TREE,
                Trees::inOrderReduce,
                "A binary tree that keeps rank order, by way of the last rank.");
        table.add(
                        "mvapich2_knomial",
                        TREE,
                        plan -> Trees.reduce(plan, Shape.FOUR_NOMIAL, Trees.WHOLE),
                        "A 4-nomial tree.")
                .needs(COMMUTATIVE);
        table.add(
                        "scatter_gather",
                        BUTTERFLY,
                        plan -> Halving.reduce(plan, Merge.INTO_EVEN),
                        "Recursive halving, then a binomial gather.")
                .needs(COMMUTATIVE);
        table.add(
                        "rab",
                        BUTTERFLY,
                        plan -> Halving.reduce(plan, Merge.BY_HALVES),
                        "As scatter_gather; ranks beyond a power of two share the first reduction.")
                .needs("builtin_op");
        table.add(
                        "arrival_pattern_aware",
                        ARRIVAL,
                        Parameter.segment(8 << 10),
                        Arrival::chainReduce,
                        "The ranks that have turned up reduce along a chain to rank 0. Rounding varies with timing.")
                .needs(COMMUTATIVE, "ranks<=1024");
        table.add(
                        "mvapich2_two_level",
                        TWO_LEVEL,
                        BySize::mvapichReduce,
                        "mpich in each node, then among the leaders. A flat or 4-nomial tree on one node.")
                .needs(COMMUTATIVE);
        table.onOneNode(
                "release_gather", Boards::fold, "All publish their vectors in shared memory, and the root folds them.");
        sliced(table);
        table.nodeAware(NodeAware::reduce, "Shared memory in each node, a binomial tree over the leaders.")
                .needs(COMMUTATIVE);
    }

    static void allreduce(Table table) {
        table.add(
                        "default",
                        COMPOSED,
                        FOLD_SEGMENT,
                        Composed::foldThenBcast,
                        "Rank 0 folds in rank order, then a binomial bcast.")
                .foldsLeft();
        table.add("redbcast", COMPOSED, Composed::reduceThenBcast, "The configured reduce, then the configured bcast.");
        table.add(
                        "lr",
                        RING,
                        Ring::allreduceEqualChunks,
                        "A ring reduce-scatter and allgather of equal chunks; the configured allreduce for the rest.")
                .needs(COMMUTATIVE);
        table.add(
                        "ompi_ring_segmented",
                        RING,
                        Parameter.segment(1 << 20),
                        Ring::allreduceInSegments,
                        "A ring reduce-scatter for each segment of the chunks, then a ring allgather.")
                .needs(COMMUTATIVE);
        table.add("rdb", BUTTERFLY, Doubling::allreduce, "Recursive doubling of whole vectors.");
        table.add(
                        "rab_rdb",
                        BUTTERFLY,
                        plan -> Halving.allreduce(plan, Merge.INTO_ODD),
                        "Recursive halving, then recursive doubling.")
                .needs(COMMUTATIVE);
        table.add(
                        "mvapich2_rs",
                        BUTTERFLY,
                        Halving::allreduceUnlessShort,
                        "rab_rdb, or rdb if there are fewer elements than chunks.")
                .needs(COMMUTATIVE);
        table.add(
                        "rab",
                        BUTTERFLY,
                        plan -> Halving.allreduce(plan, Merge.BY_HALVES),
                        "As rab_rdb; ranks beyond a power of two share the first reduction.")
                .needs("builtin_op");
        table.add("rab1", COMPOSED, Composed::halvingThenAllgather, "Recursive halving, then the configured allgather.")
                .needs("pow2", COMMUTATIVE);
        table.add(
                        "rab2",
                        COMPOSED,
                        Composed::alltoallThenAllgather,
                        "The configured alltoall, a fold of one chunk on each rank, then the configured allgather.")
                .foldsLeft();
        twoLevel(
                table,
                "smp_binomial",
                TwoLevel::allreduceByTrees,
                "Binomial trees up and down, in each node and over the leaders.");
        table.add(
                        "smp_binomial_pipeline",
                        TWO_LEVEL,
                        Parameter.segment(4 << 10),
                        TwoLevel::allreduceByTrees,
                        "The four stages of smp_binomial as a pipeline.")
                .needs(COMMUTATIVE);
        twoLevel(
                table,
                "smp_rdb",
                plan -> TwoLevel.allreduce(plan, Doubling::allreduce),
                "Binomial trees in each node, rdb among the leaders.");
        twoLevel(
                table,
                "smp_rsag",
                plan -> TwoLevel.allreduce(plan, Ring::allreduce),
                "Binomial trees in each node, a ring among the leaders.");
        table.aliases("smp_rsag_lr");
        twoLevel(
                table,
                "smp_rsag_rab",
                plan -> TwoLevel.allreduce(plan, leaders -> Halving.allreduce(leaders, Merge.INTO_ODD)),
                "Binomial trees in each node, rab_rdb among the leaders.");
        twoLevel(
                table,
                "mvapich2_two_level",
                TwoLevel::allreduceLikeMvapich,
                "mpich in each node, rdb among the leaders, then the configured bcast.");
        table.onOneNode(
                "release_gather", Boards::fold, "All publish their vectors in shared memory, and all fold them.");
        sliced(table);
        table.nodeAware(
                        NodeAware::allreduce,
                        "Shared memory in each node; rdb among the leaders, or a ring from "
                                + NodeAware.LONG_VECTOR_BYTES / 1024 + " KiB on.")
                .needs(COMMUTATIVE);
    }

    static void reduceScatter(Table table) {
        table.add(
                        "default",
                        COMPOSED,
                        FOLD_SEGMENT,
                        Composed::foldThenScatter,
                        "Rank 0 folds in rank order, then a flat scatter.")
                .foldsLeft();
        table.add(
                        "ompi_basic_recursivehalving",
                        BUTTERFLY,
                        Halving::reduceScatter,
                        "Recursive halving, farthest partner first.")
                .needs(COMMUTATIVE);
        table.add("ompi_ring", RING, Ring::reduceScatter, "Each block's sum grows as it goes round a ring.")
                .needs(COMMUTATIVE);
        table.add("mpich_pair", PAIRWISE, Pairwise::reduceScatter, "Step i sends block r + i straight to its owner.")
                .needs(COMMUTATIVE);
        table.add(
                "mpich_rdb",
                BUTTERFLY,
                Doubling::reduceScatter,
                "Recursive doubling of all blocks that are still needed elsewhere.");
        table.add("mpich_noncomm", BUTTERFLY, Halving::reduceScatterInOrder, "Recursive halving that keeps rank order.")
                .needs("pow2", "equal_blocks");
        table.onOneNode(
                        "slots",
                        Boards::reduceScatter,
                        "All publish their blocks in shared memory, and each rank folds its own.")
                .needs("ranks<=" + Boards.MOST_STRIPED_RANKS);
    }

    static void scan(Table table, Consumer<Planner> chain) {
        table.add("linear", LINEAR, chain, "The fold so far passes from each rank to the next.")
                .foldsLeft();
        table.aliases("default");
        table.add(
                "recursive_doubling",
                BUTTERFLY,
                Doubling::scan,
                "Ranks swap the totals of groups that double each round.");
        table.onOneNode(
                "slots",
                Boards::scan,
                "All publish their vectors in shared memory, and each rank folds those it needs.");
    }

    private static void tree(Table table, String name, Shape shape, int segmentBytes, String description) {
        table.add(
                        name,
                        TREE,
                        Parameter.segment(segmentBytes),
                        (plan, segment) -> Trees.reduce(plan, shape, segment),
                        description)
                .needs(COMMUTATIVE);
    }

    private static void twoLevel(Table table, String name, Consumer<Planner> body, String description) {
        table.add(name, TWO_LEVEL, body, description).needs(COMMUTATIVE);
    }

    private static void sliced(Table table) {
        Table.onOneNode(table.add(
                "sliced",
                SHARED_MEMORY,
                Boards.SEGMENT,
                Boards::foldInSlices,
                "In shared memory, each rank folds a slice of every segment and publishes it."));
    }
}
