package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The commonest op, added where it lies whenever staging would cost more: for short ranges, and for words off the heap.
 */
final class SumKernel extends Kernel {
    private static final int LONGEST_SHORT_BYTES = 128;

    private final boolean floating;
    private final StagedKernel staged;

    SumKernel(Element element) {
        super(Operator.SUM, element.bytes());
        floating = element.isFloatingPoint();
        staged = new StagedKernel(Operator.SUM, element, element);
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
        boolean words = recordBytes() == Long.BYTES;
        if (words && bytes == Long.BYTES) {
            addWord(floating, leftBase, left, rightBase, right, targetBase, target);
        } else if (bytes <= LONGEST_SHORT_BYTES) {
            for (int at = 0; at < bytes; at += recordBytes()) {
                if (words) {
                    addWord(floating, leftBase, left + at, rightBase, right + at, targetBase, target + at);
                } else {
                    addHalfWord(leftBase, left + at, rightBase, right + at, targetBase, target + at);
                }
            }
        } else if (words && leftBase == null && rightBase == null && targetBase == null) {
            addOffHeap(floating, left, right, target, bytes);
        } else {
            staged.combine(leftBase, left, rightBase, right, targetBase, target, bytes);
        }
    }

    /** Constant null bases tell the compiler that no object is touched, and so spare it a barrier per access. */
    private static void addOffHeap(boolean floating, long left, long right, long target, long bytes) {
        long at = 0;
        for (; at + Memory.CACHE_LINE <= bytes; at += Memory.CACHE_LINE) {
            addFourWords(floating, left + at, right + at, target + at);
            addFourWords(floating, left + at + 32, right + at + 32, target + at + 32);
        }
        for (; at < bytes; at += Long.BYTES) {
            addWord(floating, null, left + at, null, right + at, null, target + at);
        }
    }

    private static void addFourWords(boolean floating, long left, long right, long target) {
        addWord(floating, null, left, null, right, null, target);
        addWord(floating, null, left + 8, null, right + 8, null, target + 8);
        addWord(floating, null, left + 16, null, right + 16, null, target + 16);
        addWord(floating, null, left + 24, null, right + 24, null, target + 24);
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

    private void addHalfWord(
            @Nullable Object leftBase,
            long left,
            @Nullable Object rightBase,
            long right,
            @Nullable Object targetBase,
            long target) {
        int a = Memory.getInt(leftBase, left);
        int b = Memory.getInt(rightBase, right);
        int sum = floating ? Float.floatToRawIntBits(Float.intBitsToFloat(a) + Float.intBitsToFloat(b)) : a + b;
        Memory.putInt(targetBase, target, sum);
    }
}
