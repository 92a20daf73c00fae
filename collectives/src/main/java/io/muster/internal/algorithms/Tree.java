package io.muster.internal.algorithms;

import io.muster.internal.plan.Planner;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One rank's place in a tree. The children come nearest first. */
record Tree(int parent, int[] children) {
    private static final int NONE = -1;

    /** A tree over all ranks, counted round from the plan's root. */
    static Tree of(Planner plan, Shape shape) {
        return rootedAt(plan, plan.root(), shape);
    }

    static Tree rootedAt(Planner plan, int root, Shape shape) {
        int size = plan.size();
        return at(Math.floorMod(plan.rank() - root, size), size, shape, position -> (position + root) % size);
    }

    /** A tree over some ranks, rooted at the first. Any other rank has neither parent nor children in it. */
    static Tree over(Planner plan, int[] ranks, Shape shape) {
        for (int position = 0; position < ranks.length; position++) {
            if (ranks[position] == plan.rank()) {
                return at(position, ranks.length, shape, index -> ranks[index]);
            }
        }
        return new Tree(NONE, new int[0]);
    }

    /** A tree over the leaders, rooted at rank 0, with a tree over its node under each of them. */
    static Tree twoLevel(Planner plan, Shape shape) {
        Nodes nodes = new Nodes(plan);
        Tree inside = over(plan, nodes.localRanks(), shape);
        Tree between = over(plan, nodes.leaders(), shape);
        int[] children = IntStream.concat(Arrays.stream(inside.children), Arrays.stream(between.children))
                .toArray();
        return new Tree(inside.isRoot() ? between.parent : inside.parent, children);
    }

    /** A binary tree in which each subtree is a range of ranks, rooted at its highest. */
    static Tree inOrder(Planner plan) {
        int parent = NONE;
        int low = 0;
        int top = plan.size() - 1;
        while (true) {
            int upperHalf = low + (top - low + 1) / 2;
            if (top == plan.rank()) {
                int lowest = low;
                return new Tree(
                        parent,
                        IntStream.of(top - 1, upperHalf - 1)
                                .filter(child -> child >= lowest)
                                .distinct()
                                .toArray());
            }
            parent = top;
            low = plan.rank() < upperHalf ? low : upperHalf;
            top = plan.rank() < upperHalf ? upperHalf - 1 : top - 1;
        }
    }

    private static Tree at(int position, int size, Shape shape, IntUnaryOperator rankOf) {
        int[] children = IntStream.range(position + 1, size)
                .filter(other -> shape.parent(other, size) == position)
                .map(rankOf)
                .toArray();
        return new Tree(position == 0 ? NONE : rankOf.applyAsInt(shape.parent(position, size)), children);
    }

    boolean isRoot() {
        return parent == NONE;
    }

    int[] farthestFirst() {
        return Primitives.ranks(children.length, index -> children[children.length - 1 - index]);
    }
}
