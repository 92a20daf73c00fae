package io.muster.internal.plan;

import static io.muster.spi.Collective.ALLGATHER;
import static io.muster.spi.Collective.ALLGATHERV;
import static io.muster.spi.Collective.ALLTOALL;
import static io.muster.spi.Collective.ALLTOALLV;
import static io.muster.spi.Collective.ALLTOALLW;
import static io.muster.spi.Collective.GATHER;
import static io.muster.spi.Collective.GATHERV;
import static io.muster.spi.Collective.REDUCE_SCATTER;
import static io.muster.spi.Collective.REDUCE_SCATTER_BLOCK;
import static io.muster.spi.Collective.SCATTER;
import static io.muster.spi.Collective.SCATTERV;

import io.muster.spi.Collective;

/** What the operands of each collective hold. Every call asks, so each answer is one bit of a constant. */
public final class Shapes {
    private static final int INPUT_PER_RANK =
            setOf(SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK);
    private static final int OUTPUT_PER_RANK =
            setOf(GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW);
    private static final int VARYING_COUNTS = setOf(GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW);
    private static final int KNOWN_UNEQUAL_BLOCKS = setOf(ALLGATHERV, REDUCE_SCATTER);

    private Shapes() {}

    public static boolean hasInputPerRank(Collective collective) {
        return contains(INPUT_PER_RANK, collective);
    }

    public static boolean hasOutputPerRank(Collective collective) {
        return contains(OUTPUT_PER_RANK, collective);
    }

    /** Whether a rank may have nothing to move though others do. */
    public static boolean hasVaryingCounts(Collective collective) {
        return contains(VARYING_COUNTS, collective);
    }

    /** Whether blocks may differ in size, and yet all ranks know all sizes. */
    public static boolean hasKnownUnequalBlocks(Collective collective) {
        return contains(KNOWN_UNEQUAL_BLOCKS, collective);
    }

    /** Whether all blocks of all ranks have one size. */
    public static boolean hasEqualBlocks(Collective collective) {
        return !contains(VARYING_COUNTS | KNOWN_UNEQUAL_BLOCKS, collective);
    }

    private static boolean contains(int set, Collective collective) {
        return (set & (1 << collective.ordinal())) != 0;
    }

    private static int setOf(Collective... collectives) {
        int set = 0;
        for (Collective collective : collectives) {
            set |= 1 << collective.ordinal();
        }
        return set;
    }
}
