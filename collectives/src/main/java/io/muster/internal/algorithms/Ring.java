package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/** P - 1 steps, always to r + 1 and from r - 1. Each rank moves (P - 1) / P of the data, the least possible. */
final class Ring {
    private Ring() {}

    /** A token goes round twice: once to find all ranks there, once to release them. */
    static void barrier(Planner plan) {
        for (int lap = 0; lap < 2 && plan.size() > 1; lap++) {
            if (plan.rank() > 0) {
                plan.receive(plan.rank() - 1, plan.nothing()).await();
            }
            plan.send(plan.rank() + 1, plan.nothing());
            if (plan.rank() == 0) {
                plan.receive(-1, plan.nothing()).await();
            }
        }
    }

    static void allgather(Planner plan) {
        allgather(plan, Primitives.placeOwnBlock(plan), plan.output());
    }

    /** Step i passes on block r - i and receives block r - i - 1. */
    static void allgather(Planner plan, Area from, Area into) {
        int rank = plan.rank();
        PlanLoop.each(
                plan,
                0,
                plan.size() - 1,
                step -> Primitives.sendReceive(
                        plan,
                        rank + 1,
                        Primitives.block(from, () -> rank - step.index()),
                        rank - 1,
                        Primitives.block(into, () -> rank - step.index() - 1)));
    }

    /** Cuts large blocks into pieces, so that one of them does not hold up the whole ring (Träff and others, 2008). */
    static void allgatherInPieces(Planner plan, int segmentBytes) {
        long limit = Math.max(segmentBytes, plan.facts().smallestBlock);
        Area blocks = Primitives.placeOwnBlock(plan);
        List<Area> outgoing = pieces(blocks, plan.rank(), limit);
        List<Area> incoming = pieces(blocks, plan.rank() - 1, limit);
        for (int step = 0; step < Math.max(outgoing.size(), incoming.size()); step++) {
            if (step < outgoing.size()) {
                plan.send(plan.rank() + 1, outgoing.get(step));
            }
            if (step < incoming.size()) {
                plan.receive(plan.rank() - 1, incoming.get(step));
            }
            plan.await();
        }
    }

    /** The pieces that a rank sends, in order. An empty block is one piece. */
    private static List<Area> pieces(Area blocks, int sender, long limit) {
        List<Area> pieces = new ArrayList<>();
        for (int back = 0; back < blocks.blockCount() - 1; back++) {
            Area block = blocks.block(sender - back);
            Area cut = block.split(Math.toIntExact(Math.max(1, (block.bytes() + limit - 1) / limit)));
            for (int piece = 0; piece < cut.blockCount(); piece++) {
                pieces.add(cut.block(piece));
            }
        }
        return pieces;
    }

    /** P / 2 steps with alternating neighbours, two blocks at a time (Chen and others, 2005). Odd P shifts instead. */
    static void neighbourExchange(Planner plan) {
        if (plan.size() % 2 == 1) {
            Pairwise.SHIFT.exchange(plan);
            return;
        }
        int rank = plan.rank();
        Area blocks = Primitives.placeOwnBlock(plan);
        Primitives.swap(plan, rank ^ 1, blocks.block(rank), blocks.block(rank ^ 1));
        Area latest = blocks.blocks(rank & ~1, 2);
        for (int step = 1; step < plan.size() / 2; step++) {
            int direction = (rank + step) % 2 == 0 ? 1 : -1;
            Area next = blocks.blocks((rank & ~1) + 2 * direction * ((step + 1) / 2), 2);
            Primitives.swap(plan, rank + direction, latest, next);
            latest = next;
        }
    }

    static void reduceScatter(Planner plan) {
        Area sums = plan.scratchLike(plan.input());
        reduceScatter(plan, plan.input(), sums);
        plan.copy(sums.block(plan.rank()), plan.output());
    }

    /** Step i passes on the sum for block r - i and adds to that for r - i - 1. Block r of the sums ends complete. */
    private static void reduceScatter(Planner plan, Area own, Area sums) {
        int rank = plan.rank();
        plan.copy(own.block(rank - 1), sums.block(rank - 1));
        PlanLoop.each(plan, 1, plan.size(), step -> {
            IntSupplier arriving = () -> rank - step.index() - 1;
            Area theirs = plan.scratchLike(Primitives.block(own, arriving));
            Primitives.sendReceive(plan, rank + 1, Primitives.block(sums, () -> rank - step.index()), rank - 1, theirs);
            plan.reduce(theirs, Primitives.block(own, arriving), Primitives.block(sums, arriving));
        });
    }

    /** A reduce-scatter and an allgather of P chunks (Patarasuk and Yuan, 2009). */
    static void allreduce(Planner plan) {
        Area sums = plan.output().split(plan.size());
        reduceScatter(plan, plan.input().split(plan.size()), sums);
        allgather(plan, sums, sums);
    }

    /** The same with one reduce-scatter for each segment of the chunks. */
    static void allreduceInSegments(Planner plan, int segmentBytes) {
        Area own = plan.input().split(plan.size());
        Area sums = plan.output().split(plan.size());
        plan.pipeline(
                own.block(0)::length,
                segmentBytes,
                pipeline -> reduceScatter(plan, pipeline.stripe(own), pipeline.stripe(sums)));
        allgather(plan, sums, sums);
    }

    /** The ring takes equal chunks only, and the configured allreduce takes what is left over. */
    static void allreduceEqualChunks(Planner plan) {
        long count = Primitives.count(plan.input());
        if (count < plan.size()) {
            Composed.foldThenBcast(plan, Composed.FOLD_SEGMENT);
            return;
        }
        long all = plan.input().bytes();
        long even = (count - count % plan.size()) * plan.input().unitBytes();
        allreduce(allreduceOfRange(plan, 0, even));
        if (even < all) {
            allreduceOfRange(plan, even, all).followConfigured();
        }
    }

    private static Planner allreduceOfRange(Planner plan, long from, long to) {
        return plan.stage(
                Collective.ALLREDUCE,
                0,
                plan.input().range(() -> from, () -> to),
                plan.output().range(() -> from, () -> to));
    }
}
