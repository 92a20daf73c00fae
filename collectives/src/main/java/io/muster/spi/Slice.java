package io.muster.spi;

/**
 * A row of blocks that a plan names without knowing where they lie or how large they are. In a transfer, copy or
 * reduction it stands for its blocks' bytes, back to back.
 */
public interface Slice {
    /** The number of blocks. */
    int blockCount();

    /** One block. The index counts round, so {@code block(rank - 1)} is right on rank 0 too. */
    Slice block(int index);

    /** A run of blocks, counting round. */
    Slice blocks(int first, int count);

    /** The blocks at these indices, in this order, counting round. */
    Slice select(int... indices);

    /** The same bytes as blocks whose sizes differ by at most one element, or one record of the op. */
    Slice split(int blocks);

    /** The size in the current call. Asking while planning, rather than in a step, ties the plan to these sizes. */
    long bytes();
}
