package io.muster.internal.algorithms;

import io.muster.internal.plan.Planner;

/** Names whose pattern or segment depends on the size of the call, by the limits of Open MPI and MVAPICH2. */
final class BySize {
    private static final int KIB = 1024;

    private BySize() {}

    static void pipelinedBcast(Planner plan) {
        double bytes = (double) plan.output().bytes();
        int ranks = plan.size();
        int segment = 128 * KIB;
        if (ranks >= 1.6134e-6 * bytes + 2.1102) {
            if (ranks < 2.3679e-6 * bytes + 1.1787) {
                segment = 64 * KIB;
            } else if (ranks < 3.2118e-6 * bytes + 8.7936) {
                segment = 16 * KIB;
            }
        }
        Trees.bcast(plan, Shape.CHAIN, segment);
    }

    static void splitBcast(Planner plan) {
        long bytes = plan.output().bytes();
        int segment = bytes >= 370_728 ? 8 * KIB : KIB;
        if (bytes / 2 < segment) {
            TwoLevel.bcastByChains(plan, 8 * KIB);
        } else {
            Trees.splitBcast(plan, segment);
        }
    }

    static void mvapichBcast(Planner plan) {
        long bytes = plan.output().bytes();
        if (plan.size() <= 64 && bytes <= 16 * KIB) {
            Trees.binomialBcast(plan);
        } else if (plan.size() <= 64 && bytes >= 512 * KIB) {
            Trees.scatterThenAllgather(plan, Ring::allgather);
        } else if (bytes <= 128 * KIB) {
            TwoLevel.bcast(plan, TwoLevel::likeMpich);
        } else {
            TwoLevel.bcast(plan, node -> Trees.bcast(node, Shape.FOUR_NOMIAL, Trees.WHOLE));
        }
    }

    static void pipelinedReduce(Planner plan) {
        double kib = plan.input().bytes() / 1024.0;
        int ranks = plan.size();
        int segment = ranks > 0.0410 * kib + 9.7128 ? KIB : ranks > 0.0033 * kib + 1.6761 ? 32 * KIB : 64 * KIB;
        Trees.reduce(plan, Shape.CHAIN, segment);
    }

    static void binomialReduce(Planner plan) {
        long bytes = plan.input().bytes();
        boolean small = bytes < (plan.size() < 8 ? 20 * KIB : 2 * KIB) || Primitives.count(plan.input()) <= 1;
        boolean manyRanks = plan.size() > 0.6016 * (bytes / 1024.0) + 1.3496;
        Trees.reduce(plan, Shape.BINOMIAL, manyRanks && !small ? KIB : Trees.WHOLE);
    }

    static void mvapichReduce(Planner plan) {
        if (plan.topology().nodes() > 1) {
            TwoLevel.reduce(plan);
        } else if (plan.input().bytes() <= 2 * KIB) {
            Trees.reduce(plan, Tree.rootedAt(plan, 0, Shape.FLAT), 0, Trees.WHOLE);
        } else {
            Trees.reduce(plan, Shape.FOUR_NOMIAL, Trees.WHOLE);
        }
    }
}
