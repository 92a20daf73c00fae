package io.muster.internal.algorithms;

import static io.muster.internal.algorithms.Family.BRUCK;
import static io.muster.internal.algorithms.Family.BUTTERFLY;
import static io.muster.internal.algorithms.Family.LINEAR;
import static io.muster.internal.algorithms.Family.MESH;
import static io.muster.internal.algorithms.Family.PAIRWISE;

import io.muster.internal.algorithms.Pairwise.Sync;

/** The names of alltoall, alltoallv and alltoallw. Alltoall's {@code default} is a selector, and listed with those. */
final class AlltoallEntries {
    private static final String ALL_AT_ONCE = "All receives and sends at once.";
    private static final String IN_BATCHES = "Direct transfers, in batches of a window of peers.";

    private AlltoallEntries() {}

    static void alltoall(EntryTable table) {
        table.add("basic_linear", LINEAR, plan -> Linear.exchangeSpread(plan, -1))
                .doc(ALL_AT_ONCE);
        table.add("mvapich2_scatter_dest", LINEAR, Parameter.window(4), Linear::exchangeInBatches)
                .doc(IN_BATCHES);
        table.add("bruck", BRUCK, Parameter.radix(2), Bruck::alltoall)
                .doc("Blocks are forwarded by the digits of their distance: few messages, more bytes.");
        table.add("2dmesh", MESH, plan -> MeshShape.alltoall(plan, MeshShape.twoAxes(plan.size())))
                .needs("mesh2d")
                .doc("Rows of a grid share their whole inputs, then blocks go along the columns.");
        table.add("3dmesh", MESH, plan -> MeshShape.alltoall(plan, MeshShape.threeAxes(plan.size())))
                .needs("mesh3d")
                .doc("Square planes share their whole inputs, then blocks go across the planes.");
        table.add("rdb", BUTTERFLY, plan -> MeshShape.alltoallByAllgather(plan, plan.size(), Doubling::allgather))
                .doc("All ranks gather all inputs by recursive doubling, and keep their own blocks.");
        table.add("pair_rma", PAIRWISE, Pairwise::exchangeBetweenFences)
                .needs("pow2")
                .doc("The transfers of pair, all at once between two barriers.");
        table.add("ring", PAIRWISE, Pairwise.SHIFT::exchange)
                .doc("Step i sends to rank r + i and receives from r - i; nothing is forwarded.");
        pairwise(table);
        slots(table);
    }

    static void alltoallv(EntryTable table) {
        table.add("default", LINEAR, Linear::exchange).doc(ALL_AT_ONCE);
        table.aliases("ompi_basic_linear");
        windowed(table);
        table.add("bruck2phase", BRUCK, Parameter.radix(2), UnevenBruck::twoPhase)
                .doc("Bruck's forwarding; each round sends the lengths, then the blocks.");
        table.aliases("bruck");
        table.add("bruck_padded", BRUCK, UnevenBruck::padded)
                .doc("Bruck's forwarding, with every block padded to the largest.");
        table.add("hybrid", BRUCK, UnevenBruck::hybrid)
                .doc("Bruck's forwarding for small blocks, one message a round; large blocks go direct.");
        table.add("ring", PAIRWISE, plan -> Pairwise.suiting(plan).exchange(plan))
                .doc("Step i sends to rank r + i and receives from r - i; pair for a power of two.");
        pairwise(table);
        slots(table);
        table.nodeAware(NodeAware::alltoallv)
                .doc("Shared memory in each node; the leaders exchange all that goes between nodes.");
    }

    static void alltoallw(EntryTable table) {
        table.add("default", LINEAR, Linear::exchange).doc(ALL_AT_ONCE);
        windowed(table);
        slots(table);
    }

    private static void windowed(EntryTable table) {
        table.add("scattered", LINEAR, Parameter.window(4), Linear::exchangeInBatches)
                .doc(IN_BATCHES);
        table.add("pairwise", PAIRWISE, Parameter.window(32), Linear::exchangeSliding)
                .doc("Direct transfers, with a sliding window of peers.");
    }

    private static void pairwise(EntryTable table) {
        table.add("pair", PAIRWISE, Pairwise.XOR::exchange).needs("pow2").doc("Step i swaps blocks with rank r xor i.");
        synchronised(table, "light_barrier", Sync.TOKEN, "with a signal to the next partner between steps.");
        synchronised(table, "mpi_barrier", Sync.BARRIER_EACH_STEP, "with the configured barrier before each step.");
        synchronised(table, "one_barrier", Sync.BARRIER_FIRST, "after the configured barrier.");
    }

    private static void synchronised(EntryTable table, String suffix, Sync sync, String how) {
        table.add("pair_" + suffix, PAIRWISE, plan -> Pairwise.XOR.exchange(plan, sync))
                .needs("pow2")
                .doc("Step i swaps with rank r xor i, " + how);
        table.add("ring_" + suffix, PAIRWISE, plan -> Pairwise.SHIFT.exchange(plan, sync))
                .doc("Step i sends to rank r + i, " + how);
    }

    private static void slots(EntryTable table) {
        table.onOneNode("slots", SharedMemory::alltoall)
                .doc("All publish their blocks in shared memory, and each rank reads its own.");
    }
}
