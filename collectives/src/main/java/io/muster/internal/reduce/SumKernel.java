package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** The commonest op, added where it lies whenever staging would cost more: for 8-byte types and short ranges. */
final class SumKernel extends Kernel {
    private static final int LONGEST_DIRECT_BYTES = 128;
    private static final int ROUND_BYTES = 4 * Long.BYTES;

    private final boolean floating;
    private final @Nullable StagedKernel staged;

    SumKernel(Element element) {
        super(Operator.SUM, element.bytes());
        floating = element.isFloatingPoint();
        staged = element.bytes() == Long.BYTES ? null : new StagedKernel(Operator.SUM, element, element);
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
        if (staged == null) {
            addWords(floating, leftBase, left, rightBase, right, targetBase, target, bytes);
        } else if (bytes > LONGEST_DIRECT_BYTES) {
            staged.combine(leftBase, left, rightBase, right, targetBase, target, bytes);
        } else {
            for (int at = 0; at < bytes; at += Integer.BYTES) {
                int a = Memory.getInt(leftBase, left + at);
                int b = Memory.getInt(rightBase, right + at);
                int sum = floating ? Float.floatToRawIntBits(Float.intBitsToFloat(a) + Float.intBitsToFloat(b)) : a + b;
                Memory.putInt(targetBase, target + at, sum);
            }
        }
    }

    private static void addWords(
            boolean floating,
            @Nullable Object leftBase,
            long left,
            @Nullable Object rightBase,
            long right,
            @Nullable Object targetBase,
            long target,
            long bytes) {
        long at = 0;
        for (; at + ROUND_BYTES <= bytes; at += ROUND_BYTES) {
            addWord(floating, leftBase, left + at, rightBase, right + at, targetBase, target + at);
            addWord(floating, leftBase, left + at + 8, rightBase, right + at + 8, targetBase, target + at + 8);
            addWord(floating, leftBase, left + at + 16, rightBase, right + at + 16, targetBase, target + at + 16);
            addWord(floating, leftBase, left + at + 24, rightBase, right + at + 24, targetBase, target + at + 24);
        }
        for (; at < bytes; at += Long.BYTES) {
            addWord(floating, leftBase, left + at, rightBase, right + at, targetBase, target + at);
        }
    }

    private static void addWord(
            boolean floating,
            @Nullable Object leftBase,
            long left,
            @Nullable Object rightBase,
            long right,
            @Nullable Object targetBase,
            long target) {
        if (floating) {
            Memory.putDouble(targetBase, target, Memory.getDouble(leftBase, left) + Memory.getDouble(rightBase, right));
        } else {
            Memory.putLong(targetBase, target, Memory.getLong(leftBase, left) + Memory.getLong(rightBase, right));
        }
    }
}
