package io.muster.internal.plan;

import io.muster.internal.os.IoVec;
import io.muster.spi.Collective;

/** Where a call's data lies: one piece per block, as {@link Collective} describes them, empty where unused. */
public final class Operands {
    private final IoVec input = new IoVec();
    private final IoVec output = new IoVec();
    private int unitBytes = 1;

    public static boolean hasInputPerRank(Collective collective) {
        return switch (collective) {
            case SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> true;
            default -> false;
        };
    }

    public static boolean hasOutputPerRank(Collective collective) {
        return switch (collective) {
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> true;
            default -> false;
        };
    }

    /** Unused by a bcast, whose data is its output. */
    public IoVec input() {
        return input;
    }

    public IoVec output() {
        return output;
    }

    /** The size of what must not be cut: a record of the op, or else an element. */
    public int unitBytes() {
        return unitBytes;
    }

    public void unitBytes(int bytes) {
        unitBytes = bytes;
    }
}
