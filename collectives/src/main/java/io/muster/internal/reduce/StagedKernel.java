package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** Brings the operands into arrays with one index, for {@link ArrayLoops}, a first-level cache's share at a time. */
final class StagedKernel extends Reduction {
    private static final int STAGE_BYTES = 4096;

    private final Element lane;
    private final int laneShift;
    private final Object leftStage;
    private final Object rightStage;
    private final long start;

    /** The lane is the type of the arrays, which for a bitwise op need not be that of the elements. */
    StagedKernel(Operator operator, Element element, Element lane) {
        super(operator, element.bytes());
        this.lane = lane;
        this.laneShift = Integer.numberOfTrailingZeros(lane.bytes());
        this.leftStage = ArrayLoops.newArray(lane, STAGE_BYTES >> laneShift);
        this.rightStage = ArrayLoops.newArray(lane, STAGE_BYTES >> laneShift);
        this.start = Memory.arrayStart(leftStage.getClass());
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
        Object out = lanesAt(target, targetBase, target);
        Object first = lanesAt(target, leftBase, left);
        Object second = lanesAt(target, rightBase, right);
        for (long done = 0; done < bytes; done += STAGE_BYTES) {
            int step = (int) Math.min(STAGE_BYTES, bytes - done);
            // The target itself can be the stage of one operand, unless it holds the other.
            if (out != null && first != null && second != null) {
                loop(first, second, out, target + done, step);
            } else if (out != null && first != null && first != out) {
                Memory.copy(rightBase, right + done, out, target + done, step);
                loop(first, out, out, target + done, step);
            } else if (out != null && second != null && second != out) {
                Memory.copy(leftBase, left + done, out, target + done, step);
                loop(out, second, out, target + done, step);
            } else {
                Memory.copy(leftBase, left + done, leftStage, start, step);
                Memory.copy(rightBase, right + done, rightStage, start, step);
                loop(leftStage, rightStage, leftStage, start, step);
                Memory.copy(leftStage, start, targetBase, target + done, step);
            }
        }
    }

    /** The base, if it is an array of lanes in which the operand starts at the wanted address; otherwise null. */
    private @Nullable Object lanesAt(long wanted, @Nullable Object base, long address) {
        boolean whole = ((address - start) & (lane.bytes() - 1)) == 0;
        return base != null && base.getClass() == leftStage.getClass() && address == wanted && whole ? base : null;
    }

    private void loop(Object left, Object right, Object out, long address, int bytes) {
        int from = (int) ((address - start) >> laneShift);
        ArrayLoops.combine(operator(), lane, left, right, out, from, from + (bytes >> laneShift));
    }
}
