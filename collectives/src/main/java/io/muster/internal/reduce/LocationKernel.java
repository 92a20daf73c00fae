package io.muster.internal.reduce;

import org.jspecify.annotations.Nullable;

/** MINLOC and MAXLOC, on pairs of a value and an index. NaN wins in both, as it does in MIN and MAX. */
final class LocationKernel extends Reduction {
    private final Element element;

    LocationKernel(Operator operator, Element element) {
        super(operator, 2 * element.bytes());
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
        int width = element.bytes();
        for (long at = 0; at < bytes; at += recordBytes()) {
            long leftValue = Scalars.read(element, leftBase, left + at);
            long leftIndex = Scalars.read(element, leftBase, left + at + width);
            long rightValue = Scalars.read(element, rightBase, right + at);
            long rightIndex = Scalars.read(element, rightBase, right + at + width);
            int order = order(leftValue, rightValue);
            boolean leftWins = (order != 0 ? order : Scalars.compare(element, leftIndex, rightIndex)) <= 0;
            Scalars.write(element, targetBase, target + at, leftWins ? leftValue : rightValue);
            Scalars.write(element, targetBase, target + at + width, leftWins ? leftIndex : rightIndex);
        }
    }

    /** Negative if the left value wins. */
    private int order(long left, long right) {
        boolean leastWins =
                operator() == Operator.MINLOC && !Scalars.isNaN(element, left) && !Scalars.isNaN(element, right);
        return leastWins ? Scalars.compare(element, left, right) : Scalars.compare(element, right, left);
    }
}
