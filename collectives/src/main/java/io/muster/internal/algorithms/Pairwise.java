package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import java.util.function.IntSupplier;

/** P - 1 steps of one direct exchange each (Thakur, Rabenseifner and Gropp, 2005). It serves the allgathers too. */
enum Pairwise {
    /** Step i swaps with r xor i. P must be a power of two. */
    XOR,
    /** Step i sends to r + i and receives from r - i. */
    SHIFT;

    /** What keeps the ranks in step. */
    enum Sync {
        NONE,
        /** Between steps, a rank tells its next source that it is ready. */
        TOKEN,
        BARRIER_EACH_STEP,
        BARRIER_FIRST
    }

    static Pairwise suiting(Planner plan) {
        return Integer.bitCount(plan.size()) == 1 ? XOR : SHIFT;
    }

    void exchange(Planner plan) {
        exchange(plan, Sync.NONE);
    }

    void exchange(Planner plan, Sync sync) {
        if (sync == Sync.BARRIER_FIRST || sync == Sync.BARRIER_EACH_STEP) {
            Composed.barrier(plan);
        }
        Linear.copyOwnBlock(plan);
        PlanLoop.each(plan, 1, plan.size(), step -> {
            IntSupplier to = () -> this == XOR ? plan.rank() ^ step.index() : plan.rank() + step.index();
            IntSupplier from = () -> this == XOR ? plan.rank() ^ step.index() : plan.rank() - step.index();
            if (sync == Sync.BARRIER_EACH_STEP) {
                Composed.barrier(plan);
            } else if (sync == Sync.TOKEN) {
                plan.when(() -> step.index() > 1, () -> {
                    plan.send(from, plan.nothing());
                    plan.receive(to, plan.nothing());
                    plan.await();
                });
            }
            plan.send(to, Primitives.block(plan.input(), to));
            plan.receive(from, Primitives.block(plan.output(), from));
            plan.await();
        });
    }

    /** The shape of one-sided puts between two fences: no rank waits between its transfers. */
    static void exchangeBetweenFences(Planner plan) {
        int[] partners = Primitives.ranks(plan.size() - 1, index -> plan.rank() ^ (index + 1));
        Bruck.barrier(plan);
        Linear.exchange(plan, partners, partners);
        plan.await();
        Bruck.barrier(plan);
    }

    /** Step i sends block r + i to its owner and takes in the piece from r - i. */
    static void reduceScatter(Planner plan) {
        Area theirs = plan.scratchLike(plan.output());
        plan.copy(plan.input().block(plan.rank()), plan.output());
        PlanLoop.each(plan, 1, plan.size(), step -> {
            IntSupplier to = () -> plan.rank() + step.index();
            plan.send(to, Primitives.block(plan.input(), to));
            plan.receive(() -> plan.rank() - step.index(), theirs);
            plan.await();
            plan.reduce(theirs, plan.output(), plan.output());
        });
    }
}
