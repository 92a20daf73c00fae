package io.muster.internal.reduce;

import org.jspecify.annotations.Nullable;

/** And, or and exclusive or of truth values: zero is false, and true comes out as one. */
final class LogicalKernel extends Reduction {
    private final Element element;

    LogicalKernel(Operator operator, Element element) {
        super(operator, element.bytes());
        this.element = element;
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
        for (long at = 0; at < bytes; at += element.bytes()) {
            boolean a = Scalars.read(element, leftBase, left + at) != 0;
            boolean b = Scalars.read(element, rightBase, right + at) != 0;
            boolean result = operator() == Operator.LAND ? a && b : operator() == Operator.LOR ? a || b : a != b;
            Scalars.write(element, targetBase, target + at, result ? 1 : 0);
        }
    }
}
