package io.muster.internal.algorithms;

import static io.muster.internal.algorithms.Family.BRUCK;
import static io.muster.internal.algorithms.Family.BUTTERFLY;
import static io.muster.internal.algorithms.Family.LINEAR;
import static io.muster.internal.algorithms.Family.MESH;
import static io.muster.internal.algorithms.Family.PAIRWISE;

import io.muster.internal.algorithms.Pairwise.Sync;

/** The names of alltoall, alltoallv and alltoallw. Alltoall's {@code default} is a selector, and listed with those. */
final class AlltoallNames {
    private static final String ALL_AT_ONCE = "All receives and sends at once.";
    private static final String IN_BATCHES = "Direct transfers, in batches of a window of peers.";

    private AlltoallNames() {}

    static void alltoall(Table table) {
        table.add("basic_linear", LINEAR, plan -> Linear.exchangeSpread(plan, -1), ALL_AT_ONCE);
        table.add("mvapich2_scatter_dest", LINEAR, Parameter.window(4), Linear::exchangeInBatches, IN_BATCHES);
        table.add(
                "bruck",
                BRUCK,
                Parameter.radix(2),
                Bruck::alltoall,
                "Blocks are forwarded by the digits of their distance: few messages, more bytes.");
        table.add(
                        "2dmesh",
                        MESH,
                        plan -> Mesh.alltoall(plan, Mesh.twoAxes(plan.size())),
                        "Rows of a grid share their whole inputs, then blocks go along the columns.")
                .needs("mesh2d");
        table.add(
                        "3dmesh",
                        MESH,
                        plan -> Mesh.alltoall(plan, Mesh.threeAxes(plan.size())),
                        "Square planes share their whole inputs, then blocks go across the planes.")
                .needs("mesh3d");
        table.add(
                "rdb",
                BUTTERFLY,
                plan -> Mesh.alltoallByAllgather(plan, plan.size(), Doubling::allgather),
                "All ranks gather all inputs by recursive doubling, and keep their own blocks.");
        table.add(
                        "pair_rma",
                        PAIRWISE,
                        Pairwise::exchangeBetweenFences,
                        "The transfers of pair, all at once between two barriers.")
                .needs("pow2");
        table.add(
                "ring",
                PAIRWISE,
                Pairwise.SHIFT::exchange,
                "Step i sends to rank r + i and receives from r - i; nothing is forwarded.");
        pairwise(table);
        slots(table);
    }

    static void alltoallv(Table table) {
        table.add("default", LINEAR, Linear::exchange, ALL_AT_ONCE);
        table.aliases("ompi_basic_linear");
        windowed(table);
        table.add(
                "bruck2phase",
                BRUCK,
                Parameter.radix(2),
                UnevenBruck::twoPhase,
                "Bruck's forwarding; each round sends the lengths, then the blocks.");
        table.aliases("bruck");
        table.add(
                "bruck_padded",
                BRUCK,
                UnevenBruck::padded,
                "Bruck's forwarding, with every block padded to the largest.");
        table.add(
                "hybrid",
                BRUCK,
                UnevenBruck::hybrid,
                "Bruck's forwarding for small blocks, one message a round; large blocks go direct.");
        table.add(
                "ring",
                PAIRWISE,
                plan -> Pairwise.suiting(plan).exchange(plan),
                "Step i sends to rank r + i and receives from r - i; pair for a power of two.");
        pairwise(table);
        slots(table);
        table.nodeAware(
                NodeAware::alltoallv, "Shared memory in each node; the leaders exchange all that goes between nodes.");
    }

    static void alltoallw(Table table) {
        table.add("default", LINEAR, Linear::exchange, ALL_AT_ONCE);
        windowed(table);
        slots(table);
    }

    private static void windowed(Table table) {
        table.add("scattered", LINEAR, Parameter.window(4), Linear::exchangeInBatches, IN_BATCHES);
        table.add(
                "pairwise",
                PAIRWISE,
                Parameter.window(32),
                Linear::exchangeSliding,
                "Direct transfers, with a sliding window of peers.");
    }

    private static void pairwise(Table table) {
        table.add("pair", PAIRWISE, Pairwise.XOR::exchange, "Step i swaps blocks with rank r xor i.")
                .needs("pow2");
        synchronised(table, "light_barrier", Sync.TOKEN, "with a signal to the next partner between steps.");
        synchronised(table, "mpi_barrier", Sync.BARRIER_EACH_STEP, "with the configured barrier before each step.");
        synchronised(table, "one_barrier", Sync.BARRIER_FIRST, "after the configured barrier.");
    }

    private static void synchronised(Table table, String suffix, Sync sync, String how) {
        table.add(
                        "pair_" + suffix,
                        PAIRWISE,
                        plan -> Pairwise.XOR.exchange(plan, sync),
                        "Step i swaps with rank r xor i, " + how)
                .needs("pow2");
        table.add(
                "ring_" + suffix,
                PAIRWISE,
                plan -> Pairwise.SHIFT.exchange(plan, sync),
                "Step i sends to rank r + i, " + how);
    }

    private static void slots(Table table) {
        table.onOneNode(
                "slots", Boards::alltoall, "All publish their blocks in shared memory, and each rank reads its own.");
    }
}
