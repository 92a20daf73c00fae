package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Slice;

/**
 * Brings P ranks down to Q for a butterfly. The first 2(P - Q) merge in adjacent pairs, which keeps rank order, and one
 * of each pair survives.
 */
final class PowerOfTwoGroup {
    private final Planner plan;
    private final int pairs;
    private final int[] survivors;

    /** The odd rank of each pair survives, or else the even one; a call's root always does. */
    PowerOfTwoGroup(Planner plan, boolean oddSurvives) {
        this.plan = plan;
        int count = Integer.highestOneBit(plan.size());
        int pairs = plan.size() - count;
        this.pairs = pairs;
        survivors = Primitives.ranks(count, index -> index < pairs ? 2 * index + (oddSurvives ? 1 : 0) : index + pairs);
        if (plan.collective().isRooted()) {
            survivors[indexOf(plan.root())] = plan.root();
        }
    }

    boolean isPaired() {
        return plan.rank() < 2 * pairs;
    }

    boolean survives() {
        return survivors[indexOf(plan.rank())] == plan.rank();
    }

    /** A planner for the survivors, of which this rank must be one. */
    Planner amongSurvivors(Slice input, Slice output) {
        return plan.stage(plan.collective(), survivors, indexOf(plan.root()), input, output);
    }

    /** A row of one block per rank as one block per survivor, who has its partner's too. */
    Area perSurvivor(Area blocks) {
        return plan.join(
                survivors.length, index -> index < pairs ? blocks.blocks(2 * index, 2) : blocks.block(index + pairs));
    }

    /**
     * Merges each pair's inputs in its survivor's {@code sum}. Gives the slice that stands for this rank from now on.
     */
    Area merge(Area sum) {
        if (!isPaired()) {
            return plan.input();
        }
        int partner = plan.rank() ^ 1;
        if (survives()) {
            Area theirs = plan.scratchLike(plan.input());
            plan.receive(partner, theirs).await();
            Primitives.combine(plan, partner, plan.input(), theirs, sum);
        } else {
            plan.send(partner, plan.input()).await();
        }
        return sum;
    }

    /** The same, but each rank of a pair reduces one half before the survivor takes both. */
    Area mergeByHalves(Area sum) {
        if (!isPaired()) {
            return plan.input();
        }
        int partner = plan.rank() ^ 1;
        Area own = plan.input().split(2);
        Area sums = sum.split(2);
        Area theirs = plan.scratchLike(own.block(plan.rank()));
        Primitives.swap(plan, partner, own.block(partner), theirs);
        Primitives.combine(plan, partner, own.block(plan.rank()), theirs, sums.block(plan.rank()));
        (survives() ? plan.receive(partner, sums.block(partner)) : plan.send(partner, sums.block(plan.rank()))).await();
        return sum;
    }

    /** Each survivor of a pair sends its partner's result, which becomes the partner's output. */
    void returnResult(Slice result) {
        if (isPaired() && survives()) {
            plan.send(plan.rank() ^ 1, result);
        } else if (isPaired()) {
            plan.receive(plan.rank() ^ 1, plan.output());
        }
    }

    private int indexOf(int rank) {
        return rank < 2 * pairs ? rank / 2 : rank - pairs;
    }
}
