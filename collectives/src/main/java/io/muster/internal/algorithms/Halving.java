package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Recursive halving among Q ranks and Q chunks: each round gives half of the live chunks to the partner r xor d and
 * reduces the other half. Retraced, it gathers. Either way a rank moves less than m bytes (Rabenseifner, 2004).
 */
final class Halving {
    /** One round: {@code width} chunks from {@code kept} on stay, and as many from {@code given} on go. */
    private record Level(int partner, int kept, int given, int width) {}

    private final Planner plan;
    private final List<Level> levels = new ArrayList<>();

    /** With the nearest partner first, rank order is kept and a rank ends with the chunk of its bit-reversed number. */
    private Halving(Planner plan, boolean nearestFirst) {
        this.plan = plan;
        int first = 0;
        for (int width = plan.size() / 2; width > 0; width /= 2) {
            int partner = plan.rank() ^ (nearestFirst ? plan.size() / 2 / width : width);
            int kept = plan.rank() < partner ? first : first + width;
            levels.add(new Level(partner, kept, kept ^ width, width));
            first = kept;
        }
    }

    /** How a pair of a {@link PowerOfTwoGroup} merges. */
    enum Merge {
        INTO_ODD,
        INTO_EVEN,
        BY_HALVES
    }

    /** Halving, then doubling. */
    static void allreduce(Planner plan, Merge merge) {
        mergeAndHalve(plan, merge, plan.output(), Halving::allgather).returnResult(plan.output());
    }

    /** Recursive doubling where there are fewer elements than chunks. */
    static void allreduceUnlessShort(Planner plan) {
        Area vector = plan.input();
        long chunks = Integer.highestOneBit(plan.size());
        plan.when(() -> vector.length() < chunks * vector.unitBytes(), () -> Doubling.allreduce(plan));
        plan.when(() -> vector.length() >= chunks * vector.unitBytes(), () -> allreduce(plan, Merge.INTO_ODD));
    }

    /** Halving, then a binomial gather. */
    static void reduce(Planner plan, Merge merge) {
        Primitives.endAt(plan, plan.root(), sum -> mergeAndHalve(plan, merge, sum, Halving::gather));
    }

    private static PowerOfTwoGroup mergeAndHalve(
            Planner plan, Merge merge, Area sum, BiConsumer<Halving, Area> collect) {
        PowerOfTwoGroup group = new PowerOfTwoGroup(plan, merge == Merge.INTO_ODD);
        Area own = merge == Merge.BY_HALVES ? group.mergeByHalves(sum) : group.merge(sum);
        if (group.survives()) {
            Planner core = group.amongSurvivors(own, sum);
            Halving halving = new Halving(core, true);
            Area sums = sum.split(core.size());
            halving.reduce(own.split(core.size()), sums);
            collect.accept(halving, sums);
        }
        return group;
    }

    /** Leaves chunk r of the sums complete on rank r. P must be a power of two. */
    static void reduceChunks(Planner plan, Area own, Area sums) {
        new Halving(plan, false).reduce(own, sums);
    }

    static void reduceScatter(Planner plan) {
        PowerOfTwoGroup group = new PowerOfTwoGroup(plan, true);
        Area sums = plan.scratchLike(plan.input());
        Area own = group.merge(sums);
        if (group.survives()) {
            reduceChunks(group.amongSurvivors(own, sums), group.perSurvivor(own), group.perSurvivor(sums));
            plan.copy(sums.block(plan.rank()), plan.output());
        }
        group.returnResult(sums.block(plan.rank() ^ 1));
    }

    /** Keeps rank order by taking the blocks in bit-reversed order (Träff, 2005). P must be a power of two. */
    static void reduceScatterInOrder(Planner plan) {
        Area own = plan.input().select(plan.size(), index -> reversed(plan, index));
        Area sums = plan.scratchLike(own);
        new Halving(plan, true).reduce(own, sums);
        plan.copy(sums.block(reversed(plan, plan.rank())), plan.output());
    }

    /** The distance halves as the data doubles, so the largest messages go to the nearest partner. */
    static void allgatherFarthestFirst(Planner plan) {
        Area blocks = Primitives.placeOwnBlock(plan);
        int mirror = reversed(plan, plan.rank());
        if (mirror != plan.rank()) {
            Primitives.swap(plan, mirror, blocks.block(plan.rank()), blocks.block(mirror));
        }
        new Halving(plan, true).allgather(blocks);
    }

    private void reduce(Area own, Area sums) {
        Area partial = own;
        for (Level level : levels) {
            Area kept = partial.blocks(level.kept, level.width);
            Area theirs = Primitives.scratchFor(plan, 1, kept);
            Primitives.swap(plan, level.partner, partial.blocks(level.given, level.width), theirs);
            Primitives.combine(plan, level.partner, kept, theirs, sums.blocks(level.kept, level.width));
            partial = sums;
        }
        if (levels.isEmpty()) {
            plan.copy(own, sums);
        }
    }

    private void allgather(Area chunks) {
        for (int index = levels.size() - 1; index >= 0; index--) {
            Level level = levels.get(index);
            Primitives.swap(
                    plan,
                    level.partner,
                    chunks.blocks(level.kept, level.width),
                    chunks.blocks(level.given, level.width));
        }
    }

    private void gather(Area chunks) {
        for (int index = levels.size() - 1; index >= 0; index--) {
            Level level = levels.get(index);
            if ((level.partner ^ plan.root()) < (plan.rank() ^ plan.root())) {
                plan.send(level.partner, chunks.blocks(level.kept, level.width));
                return;
            }
            plan.receive(level.partner, chunks.blocks(level.given, level.width)).await();
        }
    }

    private static int reversed(Planner plan, int rank) {
        return plan.size() == 1 ? 0 : Integer.reverse(rank) >>> (Integer.numberOfLeadingZeros(plan.size()) + 1);
    }
}
