package io.muster.internal.reduce;

import org.jspecify.annotations.Nullable;

/** MINLOC and MAXLOC, on pairs of a value and an index. */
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
        int direction = operator() == Operator.MINLOC ? 1 : -1;
        for (long at = 0; at < bytes; at += recordBytes()) {
            long leftValue = Scalars.read(element, leftBase, left + at);
            long leftIndex = Scalars.read(element, leftBase, left + at + width);
            long rightValue = Scalars.read(element, rightBase, right + at);
            long rightIndex = Scalars.read(element, rightBase, right + at + width);
            int order = direction * Scalars.compare(element, leftValue, rightValue);
            boolean leftWins = (order != 0 ? order : Scalars.compare(element, leftIndex, rightIndex)) <= 0;
            Scalars.write(element, targetBase, target + at, leftWins ? leftValue : rightValue);
            Scalars.write(element, targetBase, target + at + width, leftWins ? leftIndex : rightIndex);
        }
    }
}
