package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import io.muster.spi.Slice;

/** Data flowing down or up a tree: P - 1 messages a segment, in depth + segments - 1 steps. */
final class Trees {
    /** In place of a segment size: no segments. */
    static final int WHOLE = 0;

    private Trees() {}

    /** Passes data down, to the farthest child first. The sends are left under way. */
    static void down(Planner plan, Tree tree, Slice data) {
        if (!tree.isRoot()) {
            plan.receive(tree.parent(), data).await();
        }
        for (int child : tree.farthestFirst()) {
            plan.send(child, data);
        }
    }

    /** Reduces upwards, nearest child first. Ranks with children work in {@code sum}; the root's holds the result. */
    static void up(Planner plan, Tree tree, Slice own, Slice sum) {
        Slice theirs = plan.scratchLike(own);
        Slice partial = own;
        for (int child : tree.children()) {
            plan.receive(child, theirs).await();
            Primitives.combine(plan, child, partial, theirs, sum);
            partial = sum;
        }
        if (tree.isRoot()) {
            plan.copy(partial, sum);
        } else {
            plan.send(tree.parent(), partial);
        }
    }

    static void barrier(Planner plan, Shape shape) {
        Tree tree = Tree.of(plan, shape);
        for (int child : tree.children()) {
            plan.receive(child, plan.nothing());
        }
        plan.await();
        if (!tree.isRoot()) {
            plan.send(tree.parent(), plan.nothing());
        }
        down(plan, tree, plan.nothing());
    }

    static void binomialBcast(Planner plan) {
        bcast(plan, Shape.BINOMIAL, WHOLE);
    }

    static void bcast(Planner plan, Shape shape, int segmentBytes) {
        bcast(plan, Tree.of(plan, shape), plan.output(), segmentBytes);
    }

    /** The root hands the data to rank 0, where the tree is rooted whatever the call's root. */
    static void bcastFromZero(Planner plan, Tree tree, int segmentBytes) {
        bcast(plan, tree, Primitives.startAt(plan, 0), segmentBytes);
    }

    private static void bcast(Planner plan, Tree tree, Area data, int segmentBytes) {
        if (segmentBytes == WHOLE) {
            down(plan, tree, data);
        } else {
            plan.forEachSegment(data, segmentBytes, segment -> down(plan, tree, segment));
        }
    }

    /** Each half of the data flows down one side of a binary tree; then ranks on opposite sides swap halves. */
    static void splitBcast(Planner plan, int segmentBytes) {
        Tree tree = Tree.of(plan, Shape.INTERLEAVED_BINARY);
        Area halves = plan.output().split(2);
        int last = plan.size() - 1;
        int position = Math.floorMod(plan.rank() - plan.root(), plan.size());
        plan.forEachSegment(halves.block(0), segmentBytes, segment -> {
            if (tree.isRoot()) {
                for (int side = 0; side < tree.children().length; side++) {
                    plan.send(tree.children()[side], segment.in(halves.block(side)));
                }
            } else {
                down(plan, tree, segment.in(halves.block(position + 1)));
            }
        });
        if (last % 2 == 1 && (position == 0 || position == last)) {
            Primitives.hop(plan, plan.root(), (plan.root() + last) % plan.size(), halves.block(1));
        } else if (position > 0) {
            int partner = plan.rank() + (position % 2 == 1 ? 1 : -1);
            Primitives.swap(plan, partner, halves.block(position + 1), halves.block(position));
        }
    }

    /** A binomial tree keeps rank order only if it is rooted at 0, so that is where an op that needs the order goes. */
    static void binomialReduce(Planner plan) {
        int top = plan.isCommutative() ? plan.root() : 0;
        reduce(plan, Tree.rootedAt(plan, top, Shape.BINOMIAL), top, WHOLE);
    }

    static void inOrderReduce(Planner plan) {
        reduce(plan, Tree.inOrder(plan), plan.size() - 1, WHOLE);
    }

    static void reduce(Planner plan, Shape shape, int segmentBytes) {
        reduce(plan, Tree.of(plan, shape), plan.root(), segmentBytes);
    }

    static void reduce(Planner plan, Tree tree, int top, int segmentBytes) {
        Primitives.endAt(plan, top, sum -> {
            if (segmentBytes == WHOLE) {
                up(plan, tree, plan.input(), sum);
            } else {
                plan.forEachSegment(plan.input(), segmentBytes, segment -> up(plan, tree, segment, segment.in(sum)));
            }
        });
    }

    /** Each rank collects the blocks of its binomial subtree and sends them up as one message. */
    static void gather(Planner plan) {
        Tree tree = Tree.of(plan, Shape.BINOMIAL);
        Area subtree = subtreeBlocks(plan, tree, plan.output(), plan.input());
        for (int child : tree.children()) {
            plan.receive(child, partOf(plan, subtree, child));
        }
        plan.copy(plan.input(), subtree.block(0));
        if (!tree.isRoot()) {
            plan.await();
            plan.send(tree.parent(), subtree);
        }
    }

    /** Each rank gets the blocks of its binomial subtree as one message and passes on its children's parts. */
    static void scatter(Planner plan) {
        Tree tree = Tree.of(plan, Shape.BINOMIAL);
        Area subtree = subtreeBlocks(plan, tree, plan.input(), plan.output());
        scatter(plan, tree, tree.children(), subtree);
        plan.copy(subtree.block(0), plan.output());
    }

    /**
     * Van de Geijn's bcast: a binomial scatter of P pieces, then an allgather. It moves about 2m bytes per rank,
     * whatever P is. The root takes part in the allgather but receives into scratch memory.
     */
    static void scatterThenAllgather(Planner plan, Allgather allgather) {
        Tree tree = Tree.of(plan, Shape.BINOMIAL);
        Area pieces = plan.output().split(plan.size());
        int position = Math.floorMod(plan.rank() - plan.root(), plan.size());
        scatter(plan, tree, tree.farthestFirst(), pieces.blocks(position, subtreeSize(plan, plan.rank())));
        plan.await();
        int[] fromRoot = Primitives.ranks(plan.size(), index -> (plan.root() + index) % plan.size());
        Planner stage = plan.stage(Collective.ALLGATHERV, fromRoot, 0, pieces.block(position), pieces);
        allgather.run(stage, pieces, tree.isRoot() ? plan.scratchLike(pieces) : pieces);
    }

    /** An allgather that sends from one row of P blocks and receives into another, usually the same. */
    interface Allgather {
        void run(Planner plan, Area from, Area into);
    }

    private static void scatter(Planner plan, Tree tree, int[] children, Area subtree) {
        if (!tree.isRoot()) {
            plan.receive(tree.parent(), subtree).await();
        }
        for (int child : children) {
            plan.send(child, partOf(plan, subtree, child));
        }
    }

    /** Where this rank keeps its subtree's blocks, its own first. */
    private static Area subtreeBlocks(Planner plan, Tree tree, Area all, Area own) {
        if (tree.isRoot()) {
            return all.blocks(plan.root(), plan.size());
        }
        return tree.children().length == 0 ? own : Primitives.scratchFor(plan, subtreeSize(plan, plan.rank()), own);
    }

    private static Area partOf(Planner plan, Area subtree, int child) {
        return subtree.blocks(Math.floorMod(child - plan.rank(), plan.size()), subtreeSize(plan, child));
    }

    private static int subtreeSize(Planner plan, int rank) {
        int position = Math.floorMod(rank - plan.root(), plan.size());
        return position == 0 ? plan.size() : Math.min(Integer.lowestOneBit(position), plan.size() - position);
    }
}
