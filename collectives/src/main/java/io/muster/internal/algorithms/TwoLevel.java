package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Point-to-point stages inside nodes and among their leaders. Nodes may be of any size and hold any ranks. */
final class TwoLevel {
    private static final int STAGES = 4;

    private TwoLevel() {}

    /** A stage that does what the {@code mpich} selector picks. */
    static void likeMpich(Planner stage) {
        stage.followSelector("mpich");
    }

    static void barrier(Planner plan) {
        Nodes nodes = new Nodes(plan);
        Area signal = plan.nothing();
        nodes.inside(Collective.BARRIER, signal, signal, Bruck::barrier);
        nodes.between(Collective.BARRIER, signal, signal, Bruck::barrier);
        nodes.bcastInside(signal, Trees::binomialBcast);
    }

    /** The root hands the data to its leader; then a bcast among the leaders, and one in each node. */
    static void bcast(Planner plan, Consumer<Planner> inNode) {
        Nodes nodes = new Nodes(plan);
        Area data = Primitives.startAt(plan, nodes.rootLeader());
        nodes.between(Collective.BCAST, data, data, TwoLevel::likeMpich);
        nodes.bcastInside(data, inNode);
    }

    /** A chain of leaders, each feeding a chain in its node; on one node, a binomial tree. */
    static void bcastByChains(Planner plan, int segmentBytes) {
        if (plan.topology().nodes() == 1) {
            Trees.binomialBcast(plan);
        } else {
            Trees.bcastFromZero(plan, Tree.twoLevel(plan, Shape.CHAIN), segmentBytes);
        }
    }

    static void reduce(Planner plan) {
        Nodes nodes = new Nodes(plan);
        Primitives.endAt(plan, nodes.rootLeader(), sum -> {
            nodes.inside(Collective.REDUCE, plan.input(), sum, TwoLevel::likeMpich);
            nodes.between(Collective.REDUCE, sum, sum, TwoLevel::likeMpich);
        });
    }

    /** A binomial reduce in each node, an allreduce among the leaders, and a binomial bcast in each node. */
    static void allreduce(Planner plan, Consumer<Planner> amongLeaders) {
        Nodes nodes = new Nodes(plan);
        nodes.inside(Collective.REDUCE, plan.input(), plan.output(), Trees::binomialReduce);
        nodes.between(Collective.ALLREDUCE, plan.output(), plan.output(), amongLeaders);
        nodes.bcastInside(plan.output(), Trees::binomialBcast);
    }

    static void allreduceLikeMvapich(Planner plan) {
        Nodes nodes = new Nodes(plan);
        nodes.inside(Collective.ALLREDUCE, plan.input(), plan.output(), TwoLevel::likeMpich);
        nodes.between(Collective.ALLREDUCE, plan.output(), plan.output(), Doubling::allreduce);
        nodes.bcastInside(plan.output(), Planner::followConfigured);
    }

    static void allreduceByTrees(Planner plan) {
        Tree tree = Tree.twoLevel(plan, Shape.BINOMIAL);
        Trees.up(plan, tree, plan.input(), plan.output());
        plan.await();
        Trees.down(plan, tree, plan.output());
    }

    /** Up the node, up the leaders, down the leaders and down the node, each one segment behind the stage before. */
    static void allreduceByTrees(Planner plan, int segmentBytes) {
        Nodes nodes = new Nodes(plan);
        Tree inside = Tree.over(plan, nodes.localRanks(), Shape.BINOMIAL);
        Tree between = Tree.over(plan, nodes.leaders(), Shape.BINOMIAL);
        Area sum = plan.output();
        LongSupplier stride = () -> Math.max(1, segmentBytes / sum.unitBytes()) * (long) sum.unitBytes();
        IntSupplier segments = () -> Math.toIntExact(Math.max(0, sum.length() - 1) / stride.getAsLong() + 1);
        PlanLoop.each(plan, 0, () -> segments.getAsInt() + STAGES - 1, round -> {
            for (int stage = 0; stage < STAGES; stage++) {
                int lag = stage;
                LongSupplier from = () -> (round.index() - lag) * stride.getAsLong();
                LongSupplier to = () -> from.getAsLong() + stride.getAsLong();
                Area segment = sum.range(from, to);
                plan.when(() -> round.index() >= lag && round.index() - lag < segments.getAsInt(), () -> {
                    switch (lag) {
                        case 0 -> Trees.up(plan, inside, plan.input().range(from, to), segment);
                        case 1 -> {
                            if (nodes.isLeader()) {
                                Trees.up(plan, between, segment, segment);
                            }
                        }
                        case 2 -> Trees.down(plan, between, segment);
                        default -> Trees.down(plan, inside, segment);
                    }
                });
            }
            plan.await();
        });
    }

    /** A binomial gather in each node, a flat one among the leaders, and a hop from the root's leader to the root. */
    static void gather(Planner plan) {
        Nodes nodes = new Nodes(plan);
        Area all = plan.rank() == plan.root() ? plan.output() : Primitives.scratchFor(plan, plan.size(), plan.input());
        Area bundle = Primitives.scratchFor(plan, nodes.localRanks().length, plan.input());
        nodes.inside(Collective.GATHER, plan.input(), bundle, Trees::gather);
        nodes.between(Collective.GATHERV, plan.join(bundle), nodes.bundles(all), Linear::gather);
        Primitives.hop(plan, nodes.rootLeader(), plan.root(), all);
    }

    /** The reverse of {@link #gather}. A binomial tree among the leaders needs equal nodes. */
    static void scatter(Planner plan, boolean binomial) {
        Nodes nodes = new Nodes(plan);
        if (nodes.count() == 1) {
            Linear.scatterInTurn(plan);
            return;
        }
        Area all = plan.rank() == plan.root() ? plan.input() : Primitives.scratchFor(plan, plan.size(), plan.output());
        Area bundle = Primitives.scratchFor(plan, nodes.localRanks().length, plan.output());
        Primitives.hop(plan, plan.root(), nodes.rootLeader(), all);
        nodes.between(
                Collective.SCATTERV,
                nodes.bundles(all),
                plan.join(bundle),
                binomial && plan.topology().hasEqualNodes() ? Trees::scatter : Linear::scatter);
        nodes.inside(Collective.SCATTER, bundle, plan.output(), Trees::scatter);
    }

    /** An allgather of the ranks' blocks in each node, one of the nodes' bundles, and a bcast of all in each node. */
    static void allgather(
            Planner plan,
            Collective first,
            Consumer<Planner> inNode,
            Consumer<Planner> amongLeaders,
            Consumer<Planner> bcast) {
        Nodes nodes = new Nodes(plan);
        Area bundles = nodes.bundles(plan.output());
        nodes.inside(first, plan.input(), nodes.of(nodes.here(), plan.output()), inNode);
        nodes.between(Collective.ALLGATHER, bundles.block(nodes.here()), bundles, amongLeaders);
        nodes.bcastInside(plan.output(), bcast);
    }

    static void allgatherDirectly(Planner plan) {
        allgather(
                plan,
                Collective.ALLGATHER,
                Pairwise.SHIFT::exchange,
                Linear::exchange,
                node -> Trees.bcast(node, Shape.FLAT, Trees.WHOLE));
    }

    static void allgatherLikeMvapich(Planner plan) {
        allgather(plan, Collective.GATHER, Planner::followConfigured, TwoLevel::likeMpich, Planner::followConfigured);
    }

    /** The leaders pass the bundles round a ring, and each bundle that arrives flows down a chain in the node. */
    static void allgatherByRingAndChains(Planner plan) {
        Nodes nodes = new Nodes(plan);
        if (nodes.count() == 1) {
            Linear.exchange(plan);
            return;
        }
        int here = nodes.here();
        Tree chain = Tree.over(plan, nodes.localRanks(), Shape.CHAIN);
        nodes.inside(Collective.ALLGATHER, plan.input(), nodes.of(here, plan.output()), Pairwise.SHIFT::exchange);
        for (int step = 1; step < nodes.count(); step++) {
            Area arriving = nodes.of(here - step, plan.output());
            if (nodes.isLeader()) {
                plan.send(nodes.members(here + 1)[0], nodes.of(here - step + 1, plan.output()));
                plan.receive(nodes.members(here - 1)[0], arriving).await();
            }
            Trees.down(plan, chain, arriving);
        }
    }

    /** Ranks at the same place in their equal nodes form a ring, and give each block that passes to their nodes. */
    static void allgatherByParallelRings(Planner plan) {
        Nodes nodes = new Nodes(plan);
        int here = nodes.here();
        int[] localRanks = nodes.localRanks();
        int place = Arrays.binarySearch(localRanks, plan.rank());
        Primitives.placeOwnBlock(plan);
        for (int step = 0; step < nodes.count(); step++) {
            Area passing = nodes.of(here - step, plan.output());
            if (step < nodes.count() - 1) {
                plan.send(nodes.members(here + 1)[place], passing.block(place));
                plan.receive(
                        nodes.members(here - 1)[place],
                        nodes.of(here - step - 1, plan.output()).block(place));
            }
            nodes.inside(Collective.ALLGATHER, passing.block(place), passing, Linear::exchange);
        }
    }
}
