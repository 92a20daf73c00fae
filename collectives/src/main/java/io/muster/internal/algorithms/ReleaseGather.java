package io.muster.internal.algorithms;

import static io.muster.spi.SharedMemorySteps.ALL;

import io.muster.internal.plan.Planner;
import io.muster.internal.shm.Layout;
import io.muster.spi.SharedMemorySteps;
import io.muster.spi.Slice;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Barrier, bcast, reduce and allreduce on one node, as a gather up a tree and a release down it (Jain and others,
 * 2018). Data travels beside the flags, so a rank reads from its parent and its children alone.
 *
 * <p>A flat tree has no rank between root and leaves. Each pass is then a plain board step, which needs no segments,
 * and the two passes of an allreduce become one in which all ranks fold.
 */
record ReleaseGather(FlagTree.Kind kind, int radix) {
    private static final Parameter TREE = Parameter.oneOf("tree", FlagTree.Kind.values());
    private static final Parameter RADIX = Parameter.radix(8);
    static final List<Parameter> PARAMETERS = List.of(TREE, RADIX);

    private static final ReleaseGather FLAT = new ReleaseGather(FlagTree.Kind.FLAT, RADIX.defaultValue());
    private static final ReleaseGather TOPOLOGY = new ReleaseGather(FlagTree.Kind.TOPOLOGY, RADIX.defaultValue());

    /** Up to this many ranks, the simulator finds reading all the others cheaper than one more level of a tree. */
    private static final int MOST_FLAT_RANKS = 16;

    private static final long SHORT_BYTES_PER_RANK = 32;

    /** A rank passes a segment on once it has all of it. Several fit in its slots, so the levels work at once. */
    private static final int SEGMENT_BYTES = Layout.SLOTS_BYTES / 8;

    /** The tree is flat unless one is named, or a radix is, which alone means k-ary. */
    static ReleaseGather of(Map<String, Integer> given) {
        FlagTree.Kind unnamed = given.containsKey(RADIX.name()) ? FlagTree.Kind.KARY : FlagTree.Kind.FLAT;
        return new ReleaseGather(
                FlagTree.Kind.values()[given.getOrDefault(TREE.name(), unnamed.ordinal())], RADIX.valueIn(given));
    }

    /**
     * For the stage of a barrier or a reduction that an algorithm has within a node. The rules cannot choose it: they
     * name whole collectives, and following one would await the leader's messages, which should go on meanwhile.
     */
    static ReleaseGather within(Planner node) {
        return node.size() <= MOST_FLAT_RANKS ? FLAT : TOPOLOGY;
    }

    /** The stage of a bcast. Each level of a tree copies the data, which pays only if it is short or changes caches. */
    static void bcastWithin(Planner node) {
        if (node.topology().mostCachesPerNode() > 1) {
            TOPOLOGY.bcast(node);
        } else if (node.size() <= MOST_FLAT_RANKS) {
            FLAT.bcast(node);
        } else {
            BooleanSupplier isShort = () -> node.output().length() <= SHORT_BYTES_PER_RANK * node.size();
            node.when(isShort, () -> TOPOLOGY.bcast(node));
            node.when(() -> !isShort.getAsBoolean(), () -> FLAT.bcast(node));
        }
    }

    void barrier(Planner plan) {
        gatherFlags(plan);
        releaseFlags(plan);
    }

    void gatherFlags(Planner plan) {
        if (isFlat()) {
            plan.sharedMemory().signal(ALL, plan.root());
        } else {
            FlagTree tree = treeOf(plan);
            plan.sharedMemory().gather(tree.parentOf(plan.rank()), tree.childrenOf(plan.rank()));
        }
    }

    void releaseFlags(Planner plan) {
        release(plan, plan.nothing());
    }

    void bcast(Planner plan) {
        release(plan, plan.output());
    }

    void reduce(Planner plan) {
        gather(plan, plan.rank() == plan.root());
    }

    /** The root's result goes to all, so all get the same bits. */
    void allreduce(Planner plan) {
        if (isFlat()) {
            plan.sharedMemory().fold(ALL, plan.input(), plan.output());
        } else {
            gather(plan, true);
            release(plan, plan.output());
        }
    }

    private void release(Planner plan, Slice data) {
        SharedMemorySteps shared = plan.sharedMemory();
        if (isFlat()) {
            shared.copy(plan.root(), ALL, data, data);
            return;
        }
        FlagTree tree = treeOf(plan);
        plan.forEachSegment(
                data,
                SEGMENT_BYTES,
                segment -> shared.release(tree.parentOf(plan.rank()), tree.childrenOf(plan.rank()), segment));
    }

    /** Leaves the result in the root's output. Other ranks keep their partial sums in theirs, if they have one. */
    private void gather(Planner plan, boolean hasOutput) {
        SharedMemorySteps shared = plan.sharedMemory();
        if (isFlat()) {
            shared.fold(plan.root(), plan.input(), plan.output());
            return;
        }
        FlagTree tree = treeOf(plan);
        if (plan.needsLeftFold() || !(plan.isCommutative() || tree.keepsRankOrder())) {
            // The tree would group or order the operands otherwise, so it carries the flags only.
            gatherFlags(plan);
            shared.fold(plan.root(), plan.input(), plan.output());
            return;
        }
        plan.forEachSegment(plan.input(), SEGMENT_BYTES, segment -> {
            Slice sum = hasOutput ? segment.in(plan.output()) : plan.scratchLike(segment);
            shared.gather(tree.parentOf(plan.rank()), tree.childrenOf(plan.rank()), segment, sum);
        });
    }

    private boolean isFlat() {
        return kind == FlagTree.Kind.FLAT;
    }

    private FlagTree treeOf(Planner plan) {
        return new FlagTree(plan.topology(), plan.root(), kind, radix);
    }
}
