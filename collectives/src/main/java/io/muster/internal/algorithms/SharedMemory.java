package io.muster.internal.algorithms;

import static io.muster.internal.plan.BoardStep.ALL;

import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Planner;
import io.muster.internal.shm.Layout;
import io.muster.spi.Collective;
import io.muster.spi.Slice;

/**
 * The algorithms slots and sliced, as steps on a node's board. A step streams data of any size by itself, and one that
 * is a whole plan names the call's own input and output, which is the engine's fast path.
 */
final class SharedMemory {
    static final Parameter SEGMENT =
            new Parameter("segment", Layout.LARGEST_PERSONAL_FOLD, 1, Layout.LARGEST_PERSONAL_FOLD);

    /** With no more ranks than this, a stripe of one record per rank fits a personal fold. */
    static final int MOST_STRIPED_RANKS = Layout.LARGEST_PERSONAL_FOLD / BoardStep.LARGEST_RECORD;

    private SharedMemory() {}

    /** Every rank signals every other. */
    static void barrier(Planner plan) {
        plan.sharedMemory().signal(ALL, ALL);
    }

    static void gather(Planner plan) {
        plan.sharedMemory().copy(ALL, plan.root(), plan.input(), plan.output());
    }

    static void scatter(Planner plan) {
        plan.sharedMemory().copyBlocks(plan.root(), ALL, plan.input(), plan.output());
    }

    static void allgather(Planner plan) {
        plan.sharedMemory().copy(ALL, ALL, plan.input(), plan.output());
    }

    static void alltoall(Planner plan) {
        plan.sharedMemory().copyBlocks(ALL, ALL, plan.input(), plan.output());
    }

    /** A reduce or allreduce in which each rank folds a P-th of every segment, and then publishes that part. */
    static void foldInSlices(Planner plan, int segmentBytes) {
        int reader = plan.collective().isRooted() ? plan.root() : ALL;
        plan.forEachSegment(plan.input(), segmentBytes, segment -> {
            Slice slices = segment.split(plan.size());
            Slice results = segment.in(plan.output()).split(plan.size());
            Slice part = reader == ALL || reader == plan.rank()
                    ? results.block(plan.rank())
                    : plan.scratchLike(slices.block(plan.rank()));
            plan.sharedMemory().foldBlocks(slices, part);
            plan.sharedMemory().copy(ALL, reader, part, results);
        });
    }

    /** Each rank folds its own block, in stripes across all blocks that are small enough for one step. */
    static void reduceScatter(Planner plan) {
        plan.pipeline(
                () -> Primitives.largestBlock(plan.input()),
                Layout.LARGEST_PERSONAL_FOLD / plan.size(),
                pipeline ->
                        plan.sharedMemory().foldBlocks(pipeline.stripe(plan.input()), pipeline.window(plan.output())));
    }

    static void scan(Planner plan) {
        plan.sharedMemory().scan(plan.collective() == Collective.SCAN, plan.input(), plan.output());
    }
}
