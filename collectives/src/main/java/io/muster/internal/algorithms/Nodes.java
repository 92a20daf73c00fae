package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.internal.plan.Topology;
import io.muster.spi.Collective;
import io.muster.spi.Slice;
import java.util.Arrays;
import java.util.function.Consumer;

/** A plan's ranks as nodes, each with a leader, for algorithms that have stages inside nodes and between them. */
final class Nodes {
    private final Planner plan;
    private final Topology topology;
    private final int[] leaders;

    /** A node's leader is its lowest rank. */
    Nodes(Planner plan) {
        this.plan = plan;
        topology = plan.topology();
        leaders = topology.leaders();
    }

    /** The same, except that the call's root leads its node, which saves a hop. */
    static Nodes ledByRoot(Planner plan) {
        Nodes nodes = new Nodes(plan);
        nodes.leaders[nodes.rootNode()] = plan.root();
        return nodes;
    }

    int count() {
        return leaders.length;
    }

    /** The number of this rank's node. */
    int here() {
        return topology.nodeOf(plan.rank());
    }

    int rootNode() {
        return topology.nodeOf(plan.root());
    }

    /** The ranks of a node, whose number counts round. */
    int[] members(int node) {
        return topology.members(Math.floorMod(node, count()));
    }

    /** The ranks of this rank's node, itself included. */
    int[] localRanks() {
        return members(here());
    }

    int[] leaders() {
        return leaders;
    }

    int rootLeader() {
        return leaders[rootNode()];
    }

    boolean isLeader() {
        return leaders[here()] == plan.rank();
    }

    /** A row of one block per rank as one block per node. */
    Area bundles(Area blocks) {
        return plan.join(count(), node -> of(node, blocks));
    }

    /** The blocks of one node's ranks. */
    Area of(int node, Area blocks) {
        int[] ranks = members(node);
        return blocks.select(ranks.length, index -> ranks[index]);
    }

    /** Runs a stage inside every node, rooted at its leader, and waits for it. */
    void inside(Collective collective, Slice input, Slice output, Consumer<Planner> stage) {
        stage.accept(inside(collective, input, output));
        plan.await();
    }

    /** A planner for this rank's node, rooted at its leader. */
    Planner inside(Collective collective, Slice input, Slice output) {
        return plan.stage(collective, localRanks(), Arrays.binarySearch(localRanks(), leaders[here()]), input, output);
    }

    /** Runs a stage among the leaders, rooted at that of the root's node, and waits for it. */
    void between(Collective collective, Slice input, Slice output, Consumer<Planner> stage) {
        if (isLeader()) {
            stage.accept(plan.stage(collective, leaders, rootNode(), input, output));
            plan.await();
        }
    }

    /** Runs a bcast inside every node, from its leader. */
    void bcastInside(Slice data, Consumer<Planner> bcast) {
        Area whole = plan.join(data);
        inside(Collective.BCAST, whole, whole, bcast);
    }
}
