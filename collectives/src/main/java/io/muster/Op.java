package io.muster;

import io.muster.internal.reduce.Operator;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction combines the ranks' elements. Every op must be associative. One that is not commutative is applied
 * in rank order. Integer arithmetic wraps around, as in Java.
 */
public final class Op {
    /** The sum, of numbers. */
    public static final Op SUM = new Op(Operator.SUM);

    /** The product, of numbers. */
    public static final Op PROD = new Op(Operator.PROD);

    /** The least, of numbers, as {@link Math#min} defines it. */
    public static final Op MIN = new Op(Operator.MIN);

    /** The greatest, of numbers, as {@link Math#max} defines it. */
    public static final Op MAX = new Op(Operator.MAX);

    /** Logical and, of booleans or of integers, where zero is false. */
    public static final Op LAND = new Op(Operator.LAND);

    /** Logical or, of booleans or integers. */
    public static final Op LOR = new Op(Operator.LOR);

    /** Logical exclusive or, of booleans or integers. */
    public static final Op LXOR = new Op(Operator.LXOR);

    /** Bitwise and, of integers. */
    public static final Op BAND = new Op(Operator.BAND);

    /** Bitwise or, of integers. */
    public static final Op BOR = new Op(Operator.BOR);

    /** Bitwise exclusive or, of integers. */
    public static final Op BXOR = new Op(Operator.BXOR);

    /**
     * Of (value, index) pairs, the one with the least value, and among equals the least index. A pair is two
     * consecutive elements of the span. A NaN value wins over any number.
     */
    public static final Op MINLOC = new Op(Operator.MINLOC);

    /** As {@link #MINLOC}, for the greatest value. */
    public static final Op MAXLOC = new Op(Operator.MAXLOC);

    final Operator operator;
    final @Nullable Combiner combiner;
    final int recordCount;

    /** The one type that the combiner can read, if it is that narrow. */
    final @Nullable Type onlyType;

    private final boolean commutative;

    private Op(Operator operator) {
        this(operator, null, 1, null, true);
    }

    private Op(
            Operator operator,
            @Nullable Combiner combiner,
            int recordCount,
            @Nullable Type onlyType,
            boolean commutative) {
        this.operator = operator;
        this.combiner = combiner;
        this.recordCount = recordCount;
        this.onlyType = onlyType;
        this.commutative = commutative;
    }

    /** An op on LONG elements, applied in rank order. */
    public static Op ofLongs(LongBinaryOperator function) {
        Objects.requireNonNull(function, "function");
        Combiner combiner = (left, right, result) -> {
            for (long i = 0; i < result.count(); i++) {
                result.setLong(i, function.applyAsLong(left.getLong(i), right.getLong(i)));
            }
        };
        return new Op(Operator.USER, combiner, 1, Type.LONG, false);
    }

    /** An op on DOUBLE elements, applied in rank order. */
    public static Op ofDoubles(DoubleBinaryOperator function) {
        Objects.requireNonNull(function, "function");
        Combiner combiner = (left, right, result) -> {
            for (long i = 0; i < result.count(); i++) {
                result.setDouble(i, function.applyAsDouble(left.getDouble(i), right.getDouble(i)));
            }
        };
        return new Op(Operator.USER, combiner, 1, Type.DOUBLE, false);
    }

    /**
     * An op on records of {@code elementsPerRecord} elements of any one type, applied in rank order. A record may take
     * at most 256 MiB.
     */
    public static Op ofRecords(int elementsPerRecord, Combiner combiner) {
        if (elementsPerRecord < 1) {
            throw new IllegalArgumentException("a record needs at least 1 element, not " + elementsPerRecord + ".");
        }
        return new Op(Operator.USER, Objects.requireNonNull(combiner, "combiner"), elementsPerRecord, null, false);
    }

    /** This op with the promise that the order of its operands does not matter, which allows faster algorithms. */
    public Op commutative() {
        return commutative ? this : new Op(operator, combiner, recordCount, onlyType, true);
    }

    /** Whether the ranks' elements may be combined in any order. */
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public String toString() {
        return operator.name();
    }

    /** The function behind an op on records. */
    @FunctionalInterface
    public interface Combiner {
        /**
         * Sets each record of {@code result} to the combination of the records at the same index in {@code left} and
         * {@code right}. The three spans do not overlap, hold the same whole number of records, and are valid only
         * during this call. The function must not call a communicator. If it throws, the group fails.
         */
        void combine(Span left, Span right, Span result);
    }
}
