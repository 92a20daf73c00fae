package io.muster;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A span cut into one block per rank. Counts and offsets are in elements. The arrays are not copied: every call reads
 * and checks them as it starts, so one {@code Blocks} serves calls of changing sizes.
 */
public final class Blocks {
    /** What the other ranks pass for an operand that only the root uses. */
    public static final Blocks EMPTY = new Blocks(Span.EMPTY, new long[0], null);

    final Span span;
    final long[] counts;
    final long @Nullable [] offsets;

    private Blocks(Span span, long[] counts, long @Nullable [] offsets) {
        this.span = Objects.requireNonNull(span, "span");
        this.counts = Objects.requireNonNull(counts, "counts");
        this.offsets = offsets;
    }

    /** Blocks that follow one another from the start of the span, in rank order. */
    public static Blocks of(Span span, long[] counts) {
        return new Blocks(span, counts, null);
    }

    /** Blocks anywhere in the span. Those that a call writes must not overlap. */
    public static Blocks of(Span span, long[] counts, long[] offsets) {
        return new Blocks(span, counts, Objects.requireNonNull(offsets, "offsets"));
    }

    Blocks in(Span other) {
        return new Blocks(other, counts, offsets);
    }

    /** The span that holds the blocks. */
    public Span span() {
        return span;
    }

    /** The number of elements in a rank's block. */
    public long count(int rank) {
        return counts[rank];
    }

    /** Where in the span a rank's block starts. */
    public long offset(int rank) {
        if (offsets != null) {
            return offsets[rank];
        }
        Objects.checkIndex(rank, counts.length);
        long offset = 0;
        for (int before = 0; before < rank; before++) {
            offset += counts[before];
        }
        return offset;
    }

    /** A rank's block, as a slice of the span. */
    public Span block(int rank) {
        return span.slice(offset(rank), count(rank));
    }
}
