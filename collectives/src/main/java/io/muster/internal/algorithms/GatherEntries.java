package io.muster.internal.algorithms;

import static io.muster.internal.algorithms.Family.BRUCK;
import static io.muster.internal.algorithms.Family.BUTTERFLY;
import static io.muster.internal.algorithms.Family.COMPOSED;
import static io.muster.internal.algorithms.Family.LINEAR;
import static io.muster.internal.algorithms.Family.MESH;
import static io.muster.internal.algorithms.Family.PAIRWISE;
import static io.muster.internal.algorithms.Family.RING;
import static io.muster.internal.algorithms.Family.TREE;
import static io.muster.internal.algorithms.Family.TWO_LEVEL;

import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;

/** The names of gather, scatter, allgather and their variants with counts. */
final class GatherEntries {
    private GatherEntries() {}

    static void gatherv(EntryTable table) {
        table.add("default", LINEAR, Linear::gather).doc("The root receives from all at once.");
        table.onOneNode("slots", SharedMemory::gather)
                .doc("All publish their blocks in shared memory, and the root reads them.");
    }

    static void gather(EntryTable table) {
        gatherv(table);
        table.add("ompi_basic_linear", LINEAR, Linear::gatherInTurn)
                .doc("The root receives from one rank after another.");
        table.add("ompi_binomial", TREE, Trees::gather)
                .doc("Each rank sends the blocks of its binomial subtree as one message.");
        table.add("ompi_linear_sync", LINEAR, Linear::gatherOnRequest)
                .doc("The root asks each rank in turn, and moves on once a first piece is in.");
        table.add("mvapich2_two_level", TWO_LEVEL, TwoLevel::gather)
                .doc("A binomial tree in each node, then flat among the leaders.");
    }

    static void scatterv(EntryTable table) {
        table.add("default", LINEAR, Linear::scatter).doc("The root sends to all at once.");
        table.onOneNode("slots", SharedMemory::scatter)
                .doc("The root publishes the blocks in shared memory, and each rank reads its own.");
    }

    static void scatter(EntryTable table) {
        scatterv(table);
        table.add("ompi_basic_linear", LINEAR, Linear::scatterInTurn).doc("The root sends to one rank after another.");
        table.add("ompi_binomial", TREE, Trees::scatter)
                .doc("Each rank gets the blocks of its binomial subtree as one message.");
        table.add("mvapich2_two_level_direct", TWO_LEVEL, plan -> TwoLevel.scatter(plan, false))
                .doc("Flat among the leaders, then a binomial tree in each node. ompi_basic_linear on one node.");
        table.add("mvapich2_two_level_binomial", TWO_LEVEL, plan -> TwoLevel.scatter(plan, true))
                .doc("As mvapich2_two_level_direct, with a binomial tree among the leaders of equal nodes.");
    }

    private static void anyAllgather(EntryTable table) {
        table.add("default", LINEAR, Linear::exchange).doc("Each rank sends its block to all at once, in rank order.");
        table.add("pair", PAIRWISE, Pairwise.XOR::exchange)
                .needs("pow2")
                .doc("Step i swaps own blocks with rank r xor i.");
        table.add("ring", PAIRWISE, Pairwise.SHIFT::exchange)
                .doc("Step i sends the own block straight to rank r + i; nothing is forwarded.");
        table.add("ompi_neighborexchange", RING, Ring::neighbourExchange)
                .doc("Two blocks at a time, with alternating neighbours. ring for an odd number of ranks.");
        table.onOneNode("slots", SharedMemory::allgather)
                .doc("All publish their blocks in shared memory, and all read them.");
    }

    static void allgather(EntryTable table) {
        anyAllgather(table);
        table.add("spreading_simple", LINEAR, plan -> Linear.exchangeSpread(plan, 1))
                .doc("Each rank sends its block to all at once, from rank r + 1 on.");
        table.add("2dmesh", MESH, plan -> MeshShape.allgather(plan, MeshShape.twoAxes(plan.size())))
                .needs("mesh2d")
                .doc("Along the rows of a grid, then along its columns.");
        table.add("3dmesh", MESH, plan -> MeshShape.allgather(plan, MeshShape.threeAxes(plan.size())))
                .needs("mesh3d")
                .doc("Along the rows and columns of square planes, then across the planes.");
        table.add("bruck", BRUCK, Bruck::allgather).doc("Each round doubles the run of blocks that a rank holds.");
        table.add("GB", COMPOSED, plan -> Composed.gatherThenBcast(plan, Collective.GATHER, Planner::followConfigured))
                .doc("The configured gather, then the configured bcast.");
        table.add("loosely_lr", TWO_LEVEL, TwoLevel::allgatherByParallelRings)
                .needs("equal_nodes")
                .doc("Rings across the nodes, one for each place in a node, share their blocks in each node.");
        table.add("NTSLR", RING, Ring::allgather).doc("A true ring: each step passes on the block that came last.");
        table.aliases("NTSLR_NB");
        table.add("rdb", BUTTERFLY, Doubling::allgather).doc("Recursive doubling.");
        table.add("rhv", BUTTERFLY, Halving::allgatherFarthestFirst)
                .needs("pow2")
                .doc("The data doubles as the distance halves.");
        table.add("SMP_NTS", TWO_LEVEL, TwoLevel::allgatherByRingAndChains)
                .doc("A ring of the leaders feeds a chain in each node. default on one node.");
        table.add("smp_simple", TWO_LEVEL, TwoLevel::allgatherDirectly)
                .doc("Direct exchanges in each node and among the leaders, who send the result to their nodes.");
        table.add("mvapich2_smp", TWO_LEVEL, TwoLevel::allgatherLikeMvapich)
                .needs("equal_nodes")
                .doc("The configured gather in each node, mpich among the leaders, then the configured bcast.");
        table.nodeAware(NodeAware::allgather).doc("Shared memory in each node, bruck among the leaders.");
    }

    static void allgatherv(EntryTable table) {
        anyAllgather(table);
        table.add("GB", COMPOSED, plan -> Composed.gatherThenBcast(plan, Collective.GATHERV, Linear::gather))
                .doc("A flat gather, then the configured bcast.");
        table.add("ompi_bruck", BRUCK, Bruck::allgather).doc("Each round doubles the run of blocks that a rank holds.");
        table.add("mpich_rdb", BUTTERFLY, Doubling::allgather).doc("Recursive doubling.");
        table.add("mpich_ring", RING, Parameter.segment(256 << 10), Ring::allgatherInPieces)
                .doc("A true ring, in pieces no larger than a segment or the smallest block.");
    }
}
