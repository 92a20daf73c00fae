package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.shm.Layout;

/** Folds the members' operands from left to right in rank order, which is right for ops that do not commute too. */
final class LeftFold {
    /** The most that one call of {@link #combine} takes of three operands or more. It fits the first-level cache. */
    static final int TILE_BYTES = 2 * Layout.EAGER_BYTES;

    /** By member: where its operand lies in shared memory. The caller sets all but this member's. */
    final long[] addresses;

    private final int member;
    private final NativeBlock partialResult = new NativeBlock(TILE_BYTES);

    LeftFold(Board board) {
        member = board.member();
        addresses = new long[board.members()];
    }

    /**
     * Folds some members' operands into the target, from an offset in this member's block and the target. Only the last
     * step writes the target, so it may be that block.
     */
    void combine(int[] operands, IoVec source, int ownBlock, IoVec target, long offset, long bytes, Reducer reducer) {
        addresses[member] = source.address(ownBlock) + offset;
        Object ownBase = source.base(ownBlock);
        Object leftBase = operands[0] == member ? ownBase : null;
        long left = addresses[operands[0]];
        Object targetBase = target.base(0);
        long targetAddress = target.address(0) + offset;
        if (operands.length == 1) {
            Memory.copy(leftBase, left, targetBase, targetAddress, bytes);
            return;
        }
        for (int nth = 1; nth != operands.length - 1; nth = Math.incrementExact(nth)) {
            int right = operands[nth];
            reducer.combine(
                    leftBase,
                    left,
                    right == member ? ownBase : null,
                    addresses[right],
                    null,
                    partialResult.address(),
                    bytes);
            leftBase = null;
            left = partialResult.address();
        }
        int last = operands[operands.length - 1];
        reducer.combine(
                leftBase, left, last == member ? ownBase : null, addresses[last], targetBase, targetAddress, bytes);
    }
}
