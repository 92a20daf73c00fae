package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;

/** Recursive doubling: log P rounds with the partner r xor d, for d = 1, 2, 4 and so on. */
final class Doubling {
    private Doubling() {}

    /** The ranks from Q on report to r - Q first and are released last. */
    static void barrier(Planner plan) {
        int rank = plan.rank();
        int core = Integer.highestOneBit(plan.size());
        Area signal = plan.nothing();
        if (rank >= core) {
            Primitives.swap(plan, rank - core, signal, signal);
            return;
        }
        boolean hasExtra = rank + core < plan.size();
        if (hasExtra) {
            plan.receive(rank + core, signal).await();
        }
        for (int distance = 1; distance < core; distance *= 2) {
            Primitives.swap(plan, rank ^ distance, signal, signal);
        }
        if (hasExtra) {
            plan.send(rank + core, signal);
        }
    }

    /** Swaps and combines whole vectors: log Q messages of m bytes, the fewest steps for a short vector. */
    static void allreduce(Planner plan) {
        PowerOfTwoGroup group = new PowerOfTwoGroup(plan, true);
        Area sum = plan.output();
        Area partial = group.merge(sum);
        if (group.survives()) {
            Planner core = group.amongSurvivors(partial, sum);
            Area theirs = plan.scratchLike(sum);
            for (int distance = 1; distance < core.size(); distance *= 2) {
                int partner = core.rank() ^ distance;
                Primitives.swap(core, partner, partial, theirs);
                Primitives.combine(core, partner, partial, theirs, sum);
                partial = sum;
            }
            plan.copy(partial, sum);
        }
        group.returnResult(sum);
    }

    /** Ranks swap the totals of their groups; a total from a lower group joins the result too. */
    static void scan(Planner plan) {
        Area total = plan.scratchLike(plan.input());
        Area theirs = plan.scratchLike(plan.input());
        plan.copy(plan.input(), total);
        boolean hasResult = plan.collective() == Collective.SCAN;
        if (hasResult) {
            plan.copy(plan.input(), plan.output());
        }
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            int partner = plan.rank() ^ distance;
            if (partner >= plan.size()) {
                continue;
            }
            Primitives.swap(plan, partner, total, theirs);
            if (2 * distance < plan.size()) {
                Primitives.combine(plan, partner, total, theirs, total);
            }
            if (partner < plan.rank() && hasResult) {
                plan.reduce(theirs, plan.output(), plan.output());
            } else if (partner < plan.rank()) {
                plan.copy(theirs, plan.output());
                hasResult = true;
            }
        }
    }

    static void allgather(Planner plan) {
        allgather(plan, Primitives.placeOwnBlock(plan), plan.output());
    }

    /** Each round swaps all the blocks that a rank holds. */
    static void allgather(Planner plan, Area from, Area into) {
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            int partner = plan.rank() ^ distance;
            if ((partner & -distance) < plan.size()) {
                swapGroups(plan, distance, inGroup(from, plan.rank(), distance), inGroup(into, partner, distance));
            }
        }
    }

    /** Each round swaps the sums for all blocks outside a rank's own group. It keeps rank order, for any P. */
    static void reduceScatter(Planner plan) {
        int rank = plan.rank();
        Area sums = plan.scratchLike(plan.input());
        Area theirs = plan.scratchLike(plan.input());
        plan.copy(plan.input(), sums);
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            int partner = rank ^ distance;
            if ((partner & -distance) < plan.size()) {
                swapGroups(plan, distance, outsideGroup(sums, rank, distance), outsideGroup(theirs, partner, distance));
                Area live = plan.join(sums.block(rank), outsideGroup(sums, rank, 2 * distance));
                Area arrived = plan.join(theirs.block(rank), outsideGroup(theirs, rank, 2 * distance));
                Primitives.combine(plan, partner, live, arrived, live);
            }
        }
        plan.copy(sums.block(rank), plan.output());
    }

    /**
     * One round between two aligned groups of {@code width} ranks. If the upper group is short of ranks, those of the
     * lower group that had a partner pass on what they got, at halving distances, to those that had none.
     */
    private static void swapGroups(Planner plan, int width, Area outgoing, Area incoming) {
        int rank = plan.rank();
        if ((rank ^ width) < plan.size()) {
            Primitives.swap(plan, rank ^ width, outgoing, incoming);
        }
        int served = plan.size() - ((rank ^ width) & -width);
        for (int distance = width / 2; distance > 0 && served < width; distance /= 2) {
            int below = rank & (distance - 1);
            if (below < served && below + distance >= served) {
                Primitives.hop(plan, rank & ~distance, rank | distance, incoming);
            }
        }
    }

    private static Area inGroup(Area blocks, int member, int width) {
        int first = member & -width;
        return blocks.blocks(first, Math.min(width, blocks.blockCount() - first));
    }

    private static Area outsideGroup(Area blocks, int member, int width) {
        int inside = inGroup(blocks, member, width).blockCount();
        return blocks.blocks((member & -width) + inside, blocks.blockCount() - inside);
    }
}
