package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** Combines through arrays that stay in the first-level cache: the compiler vectorises array loops, not raw ones. */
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
        for (long done = 0; done < bytes; done += STAGE_BYTES) {
            int step = (int) Math.min(STAGE_BYTES, bytes - done);
            Memory.copy(leftBase, left + done, leftStage, start, step);
            Memory.copy(rightBase, right + done, rightStage, start, step);
            ArrayLoops.combine(operator(), lane, leftStage, rightStage, step >> laneShift);
            Memory.copy(leftStage, start, targetBase, target + done, step);
        }
    }
}
