package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** And, or and exclusive or of truth values, a word of them at a time: zero is false, and true comes out as one. */
final class LogicalKernel extends Reduction {
    private final Element element;
    private final int signShift;

    /** The highest bit of each element in a word. */
    private final long signs;

    LogicalKernel(Operator operator, Element element) {
        super(operator, element.bytes());
        this.element = element;
        signShift = element.bytes() * Byte.SIZE - 1;
        signs = Long.divideUnsigned(-1L, -1L >>> (Long.SIZE - 1 - signShift)) << signShift;
    }

    @Override
    public void combine(
            @Nullable Object leftBase,
            long left,
            @Nullable Object rightBase,
            long right,
            @Nullable Object targetBase,
            long target,
            long bytes) {
        long at = 0;
        for (; at <= bytes - Long.BYTES; at += Long.BYTES) {
            long a = Memory.getLong(leftBase, left + at);
            long b = Memory.getLong(rightBase, right + at);
            Memory.putLong(targetBase, target + at, combine(a, b));
        }
        for (; at < bytes; at += element.bytes()) {
            long a = Scalars.read(element, leftBase, left + at);
            long b = Scalars.read(element, rightBase, right + at);
            Scalars.write(element, targetBase, target + at, combine(a, b));
        }
    }

    private long combine(long left, long right) {
        long a = truths(left);
        long b = truths(right);
        return operator() == Operator.LAND ? a & b : operator() == Operator.LOR ? a | b : a ^ b;
    }

    /** One for each element that is not zero: adding ones to its lower bits carries if any of them is set. */
    private long truths(long word) {
        return ((((word & ~signs) + ~signs) | word) & signs) >>> signShift;
    }
}
