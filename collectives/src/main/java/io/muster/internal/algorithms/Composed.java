package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Collectives made of other collectives, one after another. */
final class Composed {
    /** The default segment of the left fold at one rank. */
    static final int FOLD_SEGMENT = 1 << 20;

    private Composed() {}

    /** The configured barrier. */
    static void barrier(Planner plan) {
        plan.stage(Collective.BARRIER, 0, plan.nothing(), plan.nothing()).followConfigured();
    }

    /** An allgather: a gather to rank 0, then the configured bcast of the blocks, without any gaps between them. */
    static void gatherThenBcast(Planner plan, Collective gather, Consumer<Planner> gathering) {
        gathering.accept(plan.stage(gather, 0, plan.input(), plan.output()));
        plan.await();
        bcastOfOutput(plan).followConfigured();
    }

    /** An allreduce: the left fold at rank 0, then a binomial bcast. */
    static void foldThenBcast(Planner plan, int segmentBytes) {
        Linear.reduce(plan.stage(Collective.REDUCE, 0, plan.input(), plan.output()), segmentBytes);
        plan.await();
        Trees.binomialBcast(bcastOfOutput(plan));
    }

    /** An allreduce: the configured reduce, then the configured bcast. */
    static void reduceThenBcast(Planner plan) {
        plan.stage(Collective.REDUCE, 0, plan.input(), plan.output()).followConfigured();
        bcastOfOutput(plan).followConfigured();
    }

    /** A reduce-scatter: the left fold at rank 0, then a flat scatter. */
    static void foldThenScatter(Planner plan, int segmentBytes) {
        Area sums = plan.scratchLike(plan.input());
        Linear.reduce(plan.stage(Collective.REDUCE, 0, plan.join(plan.input()), plan.join(sums)), segmentBytes);
        Linear.scatter(plan.stage(Collective.SCATTERV, 0, sums, plan.output()));
    }

    /** An allreduce: recursive halving, then the configured allgather. */
    static void halvingThenAllgather(Planner plan) {
        allreduceOfEqualChunks(plan, (own, sums) -> Halving.reduceChunks(plan, own, sums));
    }

    /** An allreduce: the configured alltoall, a left fold of one chunk on each rank, then the configured allgather. */
    static void alltoallThenAllgather(Planner plan) {
        allreduceOfEqualChunks(plan, (own, sums) -> {
            Area pieces = plan.scratchLike(own);
            plan.stage(Collective.ALLTOALL, 0, own, pieces).followConfigured();
            Primitives.foldLeft(plan, pieces::block, sums.block(plan.rank()));
        });
    }

    /** Pads the vector to a multiple of P with copies of its first element, so that an op never meets stray bytes. */
    private static void allreduceOfEqualChunks(Planner plan, BiConsumer<Area, Area> reduceScatter) {
        Area input = plan.input();
        int missing = Math.floorMod(-Primitives.count(input), plan.size());
        Area padding = plan.scratch(1, block -> (long) missing * input.unitBytes());
        plan.copy(input.range(() -> 0, input::unitBytes).blocks(0, missing), padding);
        Area sums = plan.join(plan.output(), plan.scratchLike(padding)).split(plan.size());
        reduceScatter.accept(plan.join(input, padding).split(plan.size()), sums);
        plan.stage(Collective.ALLGATHER, 0, sums.block(plan.rank()), sums).followConfigured();
    }

    private static Planner bcastOfOutput(Planner plan) {
        Area all = plan.join(plan.output());
        return plan.stage(Collective.BCAST, 0, all, all);
    }
}
