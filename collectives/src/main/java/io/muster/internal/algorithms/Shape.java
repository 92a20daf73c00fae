package io.muster.internal.algorithms;

/** The shape of a tree over the positions 0 to size - 1, with its root at 0. */
enum Shape {
    FLAT,
    CHAIN,
    /** The children of v are 2v + 1 and 2v + 2. */
    HEAP,
    /** The parent is v with its lowest set bit cleared. */
    BINOMIAL,
    /** The parent is v with its lowest non-zero digit in base 4 cleared. */
    FOUR_NOMIAL,
    /** Open MPI's binary tree: odd positions lie under 1 and even ones under 2. */
    INTERLEAVED_BINARY,
    /** Up to 32 chains hang off the root, one for every two positions, the longer ones first. */
    CHAINS;

    /** In a tree in which the children of v are kv + 1 to kv + k. */
    static int karyParent(int position, int radix) {
        return (position - 1) / radix;
    }

    /** The position with its lowest non-zero digit in base k cleared. It must not be 0. */
    static int knomialParent(int position, int radix) {
        int unit = 1;
        while (position / unit % radix == 0) {
            unit *= radix;
        }
        return position - position / unit % radix * unit;
    }

    /** The parent of a position other than 0. */
    int parent(int position, int size) {
        return switch (this) {
            case FLAT -> 0;
            case CHAIN -> position - 1;
            case HEAP -> karyParent(position, 2);
            case BINOMIAL -> position & (position - 1);
            case FOUR_NOMIAL -> knomialParent(position, 4);
            case INTERLEAVED_BINARY -> {
                int width = Integer.highestOneBit(position + 1);
                yield position - width / 2 < width - 1 ? position - width / 2 : position - width;
            }
            case CHAINS -> {
                int chains = Math.min(32, size / 2);
                int shorter = (size - 1) / chains;
                int inLonger = (size - 1) % chains * (shorter + 1);
                int index = position - 1;
                int depth = index < inLonger ? index % (shorter + 1) : (index - inLonger) % shorter;
                yield depth == 0 ? 0 : position - 1;
            }
        };
    }
}
