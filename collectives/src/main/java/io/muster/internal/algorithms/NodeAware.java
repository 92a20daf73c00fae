package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import io.muster.spi.Notes;
import io.muster.spi.Slice;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Board steps inside each node, and messages among the leaders alone. Nodes may be of any size and hold any ranks. */
final class NodeAware {
    /** From this size on, the leaders of an allreduce save bytes, not steps. */
    static final int LONG_VECTOR_BYTES = 32 << 10;

    private NodeAware() {}

    static void barrier(Planner plan) {
        Nodes nodes = new Nodes(plan);
        Area signal = plan.nothing();
        Planner node = nodes.inside(Collective.BARRIER, signal, signal);
        ReleaseGather.within(node).gatherFlags(node);
        nodes.between(Collective.BARRIER, signal, signal, Bruck::barrier);
        ReleaseGather.within(node).releaseFlags(node);
    }

    /** Segments flow down a binomial tree of the leaders, each of which publishes one while it passes it on. */
    static void bcast(Planner plan, int segmentBytes) {
        Nodes nodes = Nodes.ledByRoot(plan);
        int[] fromRoot =
                Primitives.ranks(nodes.count(), index -> nodes.leaders()[(nodes.rootNode() + index) % nodes.count()]);
        Tree tree = Tree.over(plan, fromRoot, Shape.BINOMIAL);
        plan.forEachSegment(plan.output(), segmentBytes, segment -> {
            Trees.down(plan, tree, segment);
            ReleaseGather.bcastWithin(nodes.inside(Collective.BCAST, segment, segment));
        });
    }

    static void reduce(Planner plan) {
        Nodes nodes = Nodes.ledByRoot(plan);
        Primitives.endAt(plan, plan.root(), sum -> {
            Area nodeSum = foldInNode(plan, nodes, sum);
            nodes.between(Collective.REDUCE, nodeSum, sum, Trees::binomialReduce);
        });
    }

    static void allreduce(Planner plan) {
        Nodes nodes = new Nodes(plan);
        Area sum = plan.output();
        nodes.between(Collective.ALLREDUCE, foldInNode(plan, nodes, sum), sum, leaders -> {
            plan.when(() -> sum.length() < LONG_VECTOR_BYTES, () -> Doubling.allreduce(leaders));
            plan.when(() -> sum.length() >= LONG_VECTOR_BYTES, () -> Ring.allreduce(leaders));
        });
        nodes.bcastInside(sum, ReleaseGather::bcastWithin);
    }

    /** Gives the slice in which a leader then has its node's sum. */
    private static Area foldInNode(Planner plan, Nodes nodes, Area sum) {
        if (nodes.localRanks().length == 1) {
            return plan.input();
        }
        Planner node = nodes.inside(Collective.REDUCE, plan.input(), sum);
        ReleaseGather.within(node).reduce(node);
        return sum;
    }

    static void allgather(Planner plan) {
        TwoLevel.allgather(plan, Collective.GATHER, SharedMemory::gather, Bruck::allgather, ReleaseGather::bcastWithin);
    }

    /**
     * Blocks for the own node go over the board. The others go through the leaders, with two messages for each pair of
     * nodes: the lengths, then the blocks.
     */
    static void alltoallv(Planner plan) {
        Nodes nodes = new Nodes(plan);
        int here = nodes.here();
        SharedMemory.alltoall(
                nodes.inside(Collective.ALLTOALLV, nodes.of(here, plan.input()), nodes.of(here, plan.output())));
        if (nodes.count() > 1) {
            new Relay(plan, nodes).plan();
        }
    }

    /**
     * The blocks of an alltoallv that leave a node. A rank has a row of them, one per remote rank, node by node. Its
     * leader has a table of all its local ranks' rows.
     */
    private static final class Relay {
        private final Planner plan;
        private final Nodes nodes;
        private final int[] remote;
        private final int rows;

        Relay(Planner plan, Nodes nodes) {
            this.plan = plan;
            this.nodes = nodes;
            remote = IntStream.range(1, nodes.count())
                    .flatMap(step -> Arrays.stream(nodes.members(nodes.here() + step)))
                    .toArray();
            rows = nodes.localRanks().length;
        }

        void plan() {
            int cells = nodes.isLeader() ? rows * remote.length : 0;
            Notes leavingLengths = plan.notes(cells);
            Notes arrivingLengths = plan.notes(cells);
            Area leaving = plan.scratch(cells, leavingLengths::get);
            Area arriving = plan.scratch(cells, arrivingLengths::get);
            collect(leavingLengths, leaving);
            if (nodes.isLeader()) {
                exchange(Area.of(leavingLengths), Area.of(arrivingLengths));
                exchange(leaving, arriving);
            }
            distribute(arrivingLengths, arriving);
        }

        private void collect(Notes tableOfLengths, Area table) {
            Area blocks = plan.input().select(remote);
            Notes lengths = plan.notes(remote.length);
            Area packed = Primitives.scratchFor(plan, 1, blocks);
            plan.compute(() -> {
                for (int column = 0; column < remote.length; column++) {
                    lengths.set(column, blocks.length(column));
                }
            });
            plan.copy(blocks, packed);
            SharedMemory.gather(nodes.inside(Collective.GATHER, plan.join(lengths), byRow(tableOfLengths)));
            SharedMemory.gather(nodes.inside(Collective.GATHERV, packed, byRow(table)));
        }

        /** A message holds its cells by sender, and for each sender by receiver. */
        private void exchange(Area outgoing, Area incoming) {
            int width = remote.length;
            int column = 0;
            while (column < width) {
                int first = column;
                int[] theirs = nodes.members(plan.topology().nodeOf(remote[first]));
                int cells = rows * theirs.length;
                plan.receive(theirs[0], incoming.select(cells, cell -> cell % rows * width + first + cell / rows));
                plan.send(
                        theirs[0],
                        outgoing.select(cells, cell -> cell / theirs.length * width + first + cell % theirs.length));
                column += theirs.length;
            }
            plan.await();
        }

        /** Copies block by block at the end, which fails the call where a sender's length is not the one expected. */
        private void distribute(Notes tableOfLengths, Area table) {
            Notes lengths = plan.notes(remote.length);
            Area blocks = plan.scratch(remote.length, lengths::get);
            SharedMemory.scatter(nodes.inside(Collective.SCATTER, byRow(tableOfLengths), plan.join(lengths)));
            SharedMemory.scatter(nodes.inside(Collective.SCATTERV, byRow(table), plan.join(blocks)));
            PlanLoop.each(
                    plan,
                    0,
                    remote.length,
                    column -> plan.copy(
                            Primitives.block(blocks, column::index),
                            Primitives.block(plan.output(), () -> remote[column.index()])));
        }

        private Area byRow(Slice table) {
            int width = table.blockCount() / rows;
            return plan.join(rows, row -> table.blocks(row * width, width));
        }
    }
}
