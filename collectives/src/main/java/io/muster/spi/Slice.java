package io.muster.spi;

/**
 * A sequence of blocks that a plan refers to without knowing their addresses or sizes. In a transfer, copy or reduction
 * it stands for the bytes of its blocks, one after another.
 */
public interface Slice {
    /** The number of blocks. */
    int blockCount();

    /** One block. Indices are modulo {@link #blockCount}, so {@code block(rank - 1)} is right on rank 0 too. */
    Slice block(int index);

    /** Consecutive blocks. Indices are modulo {@link #blockCount}. */
    Slice blocks(int first, int count);

    /** The blocks at these indices, in this order. Indices are modulo {@link #blockCount}. */
    Slice select(int... indices);

    /** The same bytes as blocks whose sizes differ by at most one element, or one record of the op. */
    Slice split(int blocks);

    /**
     * The size in bytes in the current call. If this is called while planning, rather than in a step, the plan is
     * reused only for calls of the same sizes.
     */
    long bytes();
}
