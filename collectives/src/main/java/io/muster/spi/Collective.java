package io.muster.spi;

import java.util.Locale;

/** The collectives, and what their input and output hold. P is the number of ranks. A later release may add more. */
public enum Collective {
    /** No data. */
    BARRIER,
    /** Input and output are the same single block. */
    BCAST,
    /** One block in; one block out, at the root. */
    REDUCE,
    /** One block in and out. */
    ALLREDUCE,
    /** One block in; P equal blocks out, at the root. */
    GATHER,
    /** As gather, with any sizes. Only the root knows them all. */
    GATHERV,
    /** P equal blocks in, at the root; one block out. */
    SCATTER,
    /** As scatter, with any sizes. Only the root knows them all. */
    SCATTERV,
    /** One block in; P equal blocks out. */
    ALLGATHER,
    /** As allgather, with any sizes. */
    ALLGATHERV,
    /** P equal blocks in and out. */
    ALLTOALL,
    /** P blocks in and out, each of a size that only its sender and receiver know. */
    ALLTOALLV,
    /** As alltoallv, with a span and type per block. */
    ALLTOALLW,
    /** P blocks of any sizes in; this rank's block of the result out. */
    REDUCE_SCATTER,
    /** As reduce_scatter, with equal blocks. */
    REDUCE_SCATTER_BLOCK,
    /** One block in; one block out, the reduction over the ranks up to and including this one. */
    SCAN,
    /** One block in; one block out, the reduction over the ranks before this one. Rank 0's output is not written. */
    EXSCAN;

    private static final int ROOTED =
            BCAST.bit() | REDUCE.bit() | GATHER.bit() | GATHERV.bit() | SCATTER.bit() | SCATTERV.bit();
    private static final int REDUCING = REDUCE.bit()
            | ALLREDUCE.bit()
            | REDUCE_SCATTER.bit()
            | REDUCE_SCATTER_BLOCK.bit()
            | SCAN.bit()
            | EXSCAN.bit();

    /** Whether a call names a root. */
    public boolean isRooted() {
        return (ROOTED & bit()) != 0;
    }

    /** Whether a call names an op. */
    public boolean reduces() {
        return (REDUCING & bit()) != 0;
    }

    /** The name in settings, rules and messages, such as {@code reduce_scatter}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private int bit() {
        return 1 << ordinal();
    }
}
