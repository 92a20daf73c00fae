package io.muster.internal.reduce;

/** A built-in op on one type. */
abstract class Kernel implements Reduction {
    private final Operator operator;
    private final int recordBytes;

    Kernel(Operator operator, int recordBytes) {
        this.operator = operator;
        this.recordBytes = recordBytes;
    }

    @Override
    public final Operator operator() {
        return operator;
    }

    @Override
    public final boolean isCommutative() {
        return true;
    }

    @Override
    public final int recordBytes() {
        return recordBytes;
    }
}
