package io.muster.internal.reduce;

import io.muster.internal.shm.board.Reducer;

/** An op bound to an element type. An instance may hold working arrays, so it serves one thread at a time. */
public abstract class Reduction implements Reducer {
    private final Operator operator;
    private final int recordBytes;
    private final boolean commutative;

    /** All built-in ops commute. */
    Reduction(Operator operator, int recordBytes) {
        this(operator, recordBytes, true);
    }

    protected Reduction(Operator operator, int recordBytes, boolean commutative) {
        this.operator = operator;
        this.recordBytes = recordBytes;
        this.commutative = commutative;
    }

    public final Operator operator() {
        return operator;
    }

    public final boolean isCommutative() {
        return commutative;
    }

    @Override
    public final int recordBytes() {
        return recordBytes;
    }

    /** A user's algorithm may get this wrong, and a kernel would then write past the end. */
    public final void checkWholeRecords(long bytes) {
        if (bytes % recordBytes != 0) {
            throw new IllegalStateException("an algorithm reduces " + bytes + " bytes, but a record has " + recordBytes
                    + ". Check it with muster verify.");
        }
    }
}
