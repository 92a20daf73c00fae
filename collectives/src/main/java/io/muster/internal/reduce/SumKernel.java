package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The commonest op, added where it lies whenever staging would cost more: for short ranges, and for words off the heap.
 * Staging those through arrays, where the sum is vectorised, is 15 to 20% slower than this scalar loop.
 */
final class SumKernel extends Reduction {
    private static final int LONGEST_SHORT_BYTES = 128;

    /** The compiler unrolls only loops that count in an int. */
    private static final long LONGEST_RUN_BYTES = 1 << 20;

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
        for (long done = 0; done < bytes; done += LONGEST_RUN_BYTES) {
            int words = (int) Math.min(LONGEST_RUN_BYTES, bytes - done) / Long.BYTES;
            if (floating) {
                addDoubles(left + done, right + done, target + done, words);
            } else {
                addLongs(left + done, right + done, target + done, words);
            }
        }
    }

    private static void addLongs(long left, long right, long target, int words) {
        for (int word = 0; word < words; word++) {
            long at = (long) word * Long.BYTES;
            Memory.putLong(target + at, Memory.getLong(left + at) + Memory.getLong(right + at));
        }
    }

    private static void addDoubles(long left, long right, long target, int words) {
        for (int word = 0; word < words; word++) {
            long at = (long) word * Long.BYTES;
            Memory.putDouble(null, target + at, Memory.getDouble(null, left + at) + Memory.getDouble(null, right + at));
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
