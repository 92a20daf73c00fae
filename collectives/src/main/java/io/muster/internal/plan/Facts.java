package io.muster.internal.plan;

import io.muster.spi.Collective;
import java.util.function.IntToLongFunction;

/** What all ranks of a call know alike, and so all that may decide its algorithm. Mutable, so that calls reuse it. */
public final class Facts {
    /** The {@link #bytes} of a call whose sizes differ from rank to rank. */
    public static final long UNKNOWN = -1;

    public Collective collective = Collective.BARRIER;
    public Topology topology;

    /** The vector, or one block where blocks are equal; the total of an allgatherv or reduce_scatter; else unknown. */
    public long bytes;

    /** See {@link Operands#unitBytes}. */
    public int unitBytes = 1;

    /** The smallest and largest block of an allgatherv or reduce_scatter; elsewhere not set. */
    public long smallestBlock;

    public long largestBlock;

    /** False for rooted calls, where only the root would know. */
    public boolean inPlace;

    /** True for calls without an op, as is {@link #builtInOp}. */
    public boolean commutative = true;

    public boolean builtInOp = true;

    /** The op's name in capitals, USER for the user's own, or empty. */
    public String op = "";

    /** Whether the result must be the left fold in rank order: floating point under {@code reproducible}. */
    public boolean leftFold;

    /** The number of this call on its communicator, from 1. */
    public long call = 1;

    /** Whether the communicator came from a split or dup, not from a join. */
    public boolean derived;

    /** Whether this is a stage among ranks picked from the communicator, such as a node's. */
    public boolean subgroup;

    /** Whether the communicator has a board, or may yet get one. */
    public boolean board;

    public Facts(Topology topology) {
        this.topology = topology;
    }

    public Facts copy() {
        Facts copy = new Facts(topology);
        copy.collective = collective;
        copy.bytes = bytes;
        copy.unitBytes = unitBytes;
        copy.smallestBlock = smallestBlock;
        copy.largestBlock = largestBlock;
        copy.inPlace = inPlace;
        copy.commutative = commutative;
        copy.builtInOp = builtInOp;
        copy.op = op;
        copy.leftFold = leftFold;
        copy.call = call;
        copy.derived = derived;
        copy.subgroup = subgroup;
        copy.board = board;
        return copy;
    }

    /** Sets the sizes from the operands of any one rank. */
    public void measure(long inputBytes, long outputBytes, int blocks, IntToLongFunction blockBytes) {
        bytes = switch (collective) {
            case BARRIER -> 0;
            case BCAST, SCATTER -> outputBytes;
            case REDUCE, ALLREDUCE, SCAN, EXSCAN, GATHER, ALLGATHER -> inputBytes;
            case ALLTOALL, REDUCE_SCATTER_BLOCK -> inputBytes / blocks;
            case ALLGATHERV -> outputBytes;
            case REDUCE_SCATTER -> inputBytes;
            case GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW -> UNKNOWN;
        };
        if (Shapes.hasKnownUnequalBlocks(collective)) {
            measureBlocks(blocks, blockBytes);
        }
    }

    private void measureBlocks(int blocks, IntToLongFunction blockBytes) {
        smallestBlock = Long.MAX_VALUE;
        largestBlock = 0;
        for (int block = 0; block < blocks; block++) {
            smallestBlock = Math.min(smallestBlock, blockBytes.applyAsLong(block));
            largestBlock = Math.max(largestBlock, blockBytes.applyAsLong(block));
        }
    }
}
