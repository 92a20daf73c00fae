package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import java.util.List;

/** ceil(log P) rounds at distances 1, 2, 4 and so on, for any P (Bruck, Ho, Kipnis, Upfal and Weathersby, 1997). */
final class Bruck {
    private Bruck() {}

    /** The dissemination barrier (Hensgen, Finkel and Manber, 1988). */
    static void barrier(Planner plan) {
        Area signal = plan.nothing();
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            Primitives.sendReceive(plan, plan.rank() + distance, signal, plan.rank() - distance, signal);
        }
    }

    /** Each round doubles the run of blocks from r on. They land in their final places, so nothing is rotated. */
    static void allgather(Planner plan) {
        int rank = plan.rank();
        Area blocks = Primitives.placeOwnBlock(plan);
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            int count = Math.min(distance, plan.size() - distance);
            Primitives.sendReceive(
                    plan,
                    rank - distance,
                    blocks.blocks(rank, count),
                    rank + distance,
                    blocks.blocks(rank + distance, count));
        }
    }

    /**
     * Slot i starts as the block for r + i and ends as the block from r - i. At radix 2 a rank sends log P messages of
     * P / 2 blocks; a higher radix sends more messages and fewer blocks.
     */
    static void alltoall(Planner plan, int radix) {
        int rank = plan.rank();
        Area slots = plan.output().select(plan.size(), offset -> rank - offset);
        plan.copy(plan.input().blocks(rank, plan.size()), slots);
        Area packed = plan.scratchLike(slots);
        for (List<BruckDigit> place : BruckDigit.byPlace(plan.size(), radix)) {
            int used = 0;
            for (BruckDigit digit : place) {
                Area message = packed.blocks(used, digit.count());
                used += digit.count();
                plan.copy(digit.in(slots), message);
                plan.send(rank + digit.distance(), message);
                plan.receive(rank - digit.distance(), digit.in(slots));
            }
            plan.await();
        }
    }
}
