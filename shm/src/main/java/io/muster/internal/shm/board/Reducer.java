package io.muster.internal.shm.board;

import org.jspecify.annotations.Nullable;

/** A reduction operator on raw memory. */
public interface Reducer {
    /** The size of one operand. Every range that {@link #combine} gets is a whole number of them. */
    int recordBytes();

    /** Sets {@code target = left op right}, record by record. The target is one of the two, or overlaps neither. */
    void combine(
            @Nullable Object leftBase,
            long left,
            @Nullable Object rightBase,
            long right,
            @Nullable Object targetBase,
            long target,
            long bytes);
}
