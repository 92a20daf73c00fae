package io.muster.spi;

import io.muster.internal.shm.Layout;

/**
 * The steps of a plan that go through the memory which the ranks of a node share. Muster's own {@code release_gather},
 * {@code slots} and {@code sliced} are made of them.
 *
 * <p>Every rank takes every such step, in the same order, even if it neither writes nor reads in it. A step has ended
 * for a rank when the plan goes on, so there is nothing to await. Data of any size streams through by itself. Each
 * block must be contiguous in memory, and a fold's must hold whole records. A rank's source and target must not
 * overlap, except that the block which it writes for itself may be the very block that it reads that into.
 *
 * <p>In a tree, a rank must be among the children of the rank that it names as its parent. Run {@code muster verify}:
 * a running job does not notice a wrong tree or an overlap, and can give wrong results.
 */
public interface SharedMemorySteps {
    /** In place of a writer or a reader: every rank. */
    int ALL = -1;

    /** The parent of a tree's root. */
    int NO_PARENT = -1;

    /** The most that all blocks of one rank's source may total in {@link #foldBlocks}: 256 KiB. */
    int MOST_FOLDED_BLOCK_BYTES = Layout.LARGEST_PERSONAL_FOLD;

    /** A number that is equal for ranks bound to the same last-level cache, or -1 for a rank that is bound to none. */
    int cacheOf(int rank);

    /** The NUMA node to which a rank is bound, or -1. */
    int numaNodeOf(int rank);

    /** The writer raises a flag, and the reader waits for it. Either may be {@link #ALL}. */
    void signal(int writer, int reader);

    /**
     * The writer publishes its source, which is one block, and the reader copies it. Either may be {@link #ALL}.
     *
     * @param target a block for each rank if all write; otherwise one block
     */
    void copy(int writer, int reader, Slice source, Slice target);

    /** As {@link #copy}, but the source has a block for each rank, and a reader takes the one meant for it. */
    void copyBlocks(int writer, int reader, Slice source, Slice target);

    /**
     * All publish their sources, and the reader, or {@link #ALL}, reduces them from left to right in rank order. The
     * target may be the source. The op's records may have up to 1,024 bytes.
     */
    void fold(int reader, Slice source, Slice target);

    /** As {@link #fold}, but a source has a block for each rank, and each rank reduces those meant for it. */
    void foldBlocks(Slice source, Slice target);

    /** Flags go up a tree: this rank waits for those of its children, and then raises its own for its parent. */
    void gather(int parent, int[] children);

    /**
     * A reduction goes up a tree. This rank reduces its own operand and its children's sums, from left to right in the
     * order of their ranks, and publishes that for its parent. The two slices may be the same.
     *
     * @param sum is written on the root, and on every rank that has children
     */
    void gather(int parent, int[] children, Slice own, Slice sum);

    /** Flags go down a tree: this rank waits for that of its parent, and then raises its own for its children. */
    void release(int parent, int[] children);

    /** The root's data goes down a tree: this rank copies it from its parent, and publishes it for its children. */
    void release(int parent, int[] children, Slice data);
}
