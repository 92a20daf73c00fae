package io.muster.internal.algorithms;

import static io.muster.internal.plan.BoardStep.ALL;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.BoardStep.Pattern;
import io.muster.internal.plan.BoardStep.Reading;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import io.muster.spi.Slice;

/**
 * The collectives of one node, as steps on its board. A step streams data of any size by itself, and one that is a
 * whole plan names the call's own input and output, which is the engine's fast path.
 */
final class SharedMemory {
    static final Parameter SEGMENT =
            new Parameter("segment", BoardStep.LARGEST_PERSONAL_FOLD, 1, BoardStep.LARGEST_PERSONAL_FOLD);

    /** With no more ranks than this, a stripe of one record per rank fits a personal fold. */
    static final int MOST_STRIPED_RANKS = BoardStep.LARGEST_PERSONAL_FOLD / BoardStep.LARGEST_RECORD;

    private SharedMemory() {}

    /** Every rank signals every other. */
    static void barrier(Planner plan) {
        signal(plan, ALL, ALL);
    }

    /** All signal rank 0, which then releases all (Jain and others, 2018). */
    static void gatherAndRelease(Planner plan) {
        signal(plan, ALL, 0);
        signal(plan, 0, ALL);
    }

    static void signal(Planner plan, int writer, int reader) {
        Area signal = plan.nothing();
        step(
                plan,
                new Pattern(writer, reader, false, Reading.COPY),
                signal,
                signal.blocks(0, writer == ALL ? plan.size() : 1));
    }

    static void bcast(Planner plan) {
        step(plan, new Pattern(plan.root(), ALL, false, Reading.COPY));
    }

    static void gather(Planner plan) {
        step(plan, new Pattern(ALL, plan.root(), false, Reading.COPY));
    }

    static void scatter(Planner plan) {
        step(plan, new Pattern(plan.root(), ALL, true, Reading.COPY));
    }

    static void allgather(Planner plan) {
        step(plan, new Pattern(ALL, ALL, false, Reading.COPY));
    }

    static void alltoall(Planner plan) {
        step(plan, new Pattern(ALL, ALL, true, Reading.COPY));
    }

    /** A reduce or allreduce in one step, in which each reader folds the whole of all vectors. */
    static void fold(Planner plan) {
        step(plan, new Pattern(ALL, reader(plan), false, Reading.FOLD));
    }

    /** A reduce or allreduce in which each rank folds a P-th of every segment, and then publishes that part. */
    static void foldInSlices(Planner plan, int segmentBytes) {
        int reader = reader(plan);
        plan.forEachSegment(plan.input(), segmentBytes, segment -> {
            Slice slices = segment.split(plan.size());
            Slice results = segment.in(plan.output()).split(plan.size());
            Slice part = reader == ALL || reader == plan.rank()
                    ? results.block(plan.rank())
                    : plan.scratchLike(slices.block(plan.rank()));
            step(plan, new Pattern(ALL, ALL, true, Reading.FOLD), slices, part);
            step(plan, new Pattern(ALL, reader, false, Reading.COPY), part, results);
        });
    }

    /** Each rank folds its own block, in stripes across all blocks that are small enough for one step. */
    static void reduceScatter(Planner plan) {
        plan.pipeline(
                () -> Primitives.largestBlock(plan.input()),
                BoardStep.LARGEST_PERSONAL_FOLD / plan.size(),
                pipeline -> step(
                        plan,
                        new Pattern(ALL, ALL, true, Reading.FOLD),
                        pipeline.stripe(plan.input()),
                        pipeline.window(plan.output())));
    }

    static void scan(Planner plan) {
        step(plan, new Pattern(ALL, ALL, false, plan.collective() == Collective.SCAN ? Reading.SCAN : Reading.EXSCAN));
    }

    private static int reader(Planner plan) {
        return plan.collective().isRooted() ? plan.root() : ALL;
    }

    private static void step(Planner plan, Pattern pattern) {
        step(plan, pattern, plan.input(), plan.output());
    }

    /** A rank that is alone on its node needs no board. */
    private static void step(Planner plan, Pattern pattern, Slice source, Slice target) {
        if (plan.size() > 1) {
            plan.board(pattern, source, target);
        } else if (pattern.reading() != Reading.EXSCAN) {
            plan.copy(source, target);
        }
    }
}
