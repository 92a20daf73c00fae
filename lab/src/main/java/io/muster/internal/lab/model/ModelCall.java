package io.muster.internal.lab.model;

import io.muster.internal.bootstrap.NodeLayout;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Shapes;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One call of a collective as all ranks make it. What does not apply to the collective is ignored.
 *
 * @param builtInName the name that rules see, if the op is a built-in one
 */
public record ModelCall(
        Collective collective,
        Topology topology,
        int root,
        Sizes sizes,
        OpKind op,
        boolean inPlace,
        String builtInName) {
    /** A call number that is late enough for the rules to pick any algorithm. */
    public static final long LATE = 1_000_000;

    private static final int LONGEST_NODE_LIST = 32;

    public ModelCall {
        root = collective.isRooted() ? root : 0;
        op = collective.reduces() ? op : OpKind.BUILT_IN;
        inPlace &= collective != Collective.BARRIER && collective != Collective.BCAST;
        if (root < 0 || root >= topology.ranks()) {
            throw new IllegalArgumentException(
                    "the root is " + root + ", but the ranks are 0 to " + (topology.ranks() - 1) + ".");
        }
        if (collective == Collective.BARRIER) {
            sizes = Sizes.uniform(0, 1);
        } else if (!hasUnevenBlocks(collective)) {
            sizes = Sizes.uniform(sizes.units(), sizes.unitBytes());
        }
    }

    public ModelCall(Collective collective, Topology topology, int root, Sizes sizes, OpKind op, boolean inPlace) {
        this(collective, topology, root, sizes, op, inPlace, "SUM");
    }

    /** A call on one node from root 0, with a built-in op and equal blocks. */
    public static ModelCall of(Collective collective, int ranks, long blockBytes) {
        Sizes sizes = Sizes.ofBytes(blockBytes, Sizes.Spread.UNIFORM);
        return new ModelCall(collective, Topology.oneNode(ranks), 0, sizes, OpKind.BUILT_IN, false);
    }

    /** The nodes that the settings make of one machine. */
    public static Topology layout(int ranks, Settings settings) {
        return NodeLayout.of(Topology.oneNode(ranks), settings);
    }

    private static boolean hasUnevenBlocks(Collective collective) {
        return switch (collective) {
            case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER -> true;
            default -> false;
        };
    }

    public ModelCall withSizes(Sizes others) {
        return new ModelCall(collective, topology, root, others, op, inPlace, builtInName);
    }

    public int ranks() {
        return topology.ranks();
    }

    public Facts facts() {
        Facts facts = new Facts(topology);
        facts.collective = collective;
        facts.unitBytes = sizes.unitBytes();
        facts.inPlace = inPlace && !collective.isRooted();
        facts.commutative = op != OpKind.NON_COMMUTATIVE;
        facts.builtInOp = op.isBuiltIn();
        facts.op = !collective.reduces() ? "" : op.isBuiltIn() ? builtInName : "USER";
        facts.leftFold = op == OpKind.LEFT_FOLD;
        facts.call = LATE;
        facts.board = true;
        Operands operands = new Operands();
        lay(root, operands);
        IoVec blocks = Shapes.hasInputPerRank(collective) ? operands.input() : operands.output();
        facts.measure(operands.input().bytes(), operands.output().bytes(), ranks(), blocks::length);
        return facts;
    }

    boolean isInPlaceOn(int rank) {
        return inPlace && (rank == root || !collective.isRooted());
    }

    /** Gives a rank's operands their made-up addresses. */
    void lay(int rank, Operands operands) {
        operands.unitBytes(sizes.unitBytes());
        boolean manyIn = Shapes.hasInputPerRank(collective);
        boolean manyOut = Shapes.hasOutputPerRank(collective);
        boolean offRoot = collective.isRooted() && rank != root;
        boolean noInput = collective == Collective.BCAST || (offRoot && manyIn);
        boolean noOutput = offRoot && !manyIn && collective != Collective.BCAST;
        lay(operands.input(), ModelMemory.INPUT, manyIn, to -> noInput ? 0 : blockBytes(rank, to));
        lay(operands.output(), ModelMemory.OUTPUT, manyOut, from -> noOutput ? 0 : blockBytes(from, rank));
        if (isInPlaceOn(rank)) {
            IoVec whole = manyIn && !manyOut ? operands.input() : operands.output();
            IoVec part = (whole == operands.input() ? operands.output() : operands.input()).clear();
            for (int block = 0; block < whole.count(); block++) {
                if (manyIn == manyOut || block == rank) {
                    part.add(null, whole.address(block), whole.length(block));
                }
            }
        }
    }

    /** Blocks that differ also get gaps between them, as the caller's offsets may leave. */
    private void lay(IoVec ioVec, long start, boolean perRank, IntToLongFunction bytesOfBlock) {
        boolean gaps = sizes.spread() != Sizes.Spread.UNIFORM;
        ioVec.clear();
        for (int block = 0; block < (perRank ? ranks() : 1); block++) {
            long address = start + ioVec.bytes() + (gaps ? (long) block * sizes.unitBytes() : 0);
            ioVec.add(null, address, bytesOfBlock.applyAsLong(block));
        }
    }

    private long blockBytes(int from, int to) {
        return switch (collective) {
            case GATHERV, ALLGATHERV -> sizes.bytes(from, 0, ranks());
            case SCATTERV, REDUCE_SCATTER -> sizes.bytes(0, to, ranks());
            default ->
                inPlace ? sizes.bytes(Math.min(from, to), Math.max(from, to), ranks()) : sizes.bytes(from, to, ranks());
        };
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        text.add(Plurals.count(ranks(), "rank") + " on " + Plurals.count(topology.nodes(), "node") + nodeList());
        if (topology.mostCachesPerNode() > 1) {
            text.add("bound to " + topology.mostCachesPerNode() + " caches");
        }
        if (collective.isRooted()) {
            text.add("root " + root);
        }
        if (collective != Collective.BARRIER) {
            text.add(sizes.toString());
        }
        if (collective.reduces()) {
            text.add(op.description());
        }
        return inPlace ? text + ", in place" : text.toString();
    }

    private String nodeList() {
        if (topology.nodes() == 1 || ranks() > LONGEST_NODE_LIST) {
            return "";
        }
        return IntStream.range(0, topology.nodes())
                .mapToObj(node -> Arrays.toString(topology.members(node)).replace(",", ""))
                .collect(Collectors.joining("", " ", ""));
    }
}
