package io.muster.internal.lab.bench.rank;

import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.reduce.Operator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Words of operands for any type and op, and of their results, folded here without Muster's kernels. They repeat after
 * {@link #PERIOD} steps, so an iteration only looks its word up. Values are small, so floating point is exact in any
 * order.
 */
record ReductionWords(TimedReduction reduction, int ranks) {
    static final int PERIOD = 256;

    /** For each step, the word that results from the ranks {@code from} to before {@code to}, in one block. */
    long[] folded(int from, int to, int block) {
        long[] words = new long[PERIOD];
        ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        for (int step = 0; step < PERIOD; step++) {
            word.clear();
            for (int lane = 0; word.hasRemaining(); lane++) {
                int place = step + 31 * lane + 17 * block;
                long value = operand(from, place);
                for (int rank = from + 1; rank < to; rank++) {
                    value = combine(value, operand(rank, place));
                }
                put(word, value);
            }
            words[step] = word.getLong(0);
        }
        return words;
    }

    /** Where many varied operands would always give one result, or overflow, the ranks vary one at a time. */
    private long operand(int rank, int place) {
        long varied = 1 + (37L * place + 11L * rank) % 101;
        boolean own = place / 2 % ranks == rank;
        return switch (reduction.operator()) {
            case PROD -> own ? varied : 1;
            case BAND -> own ? varied : -1;
            case BOR, BXOR -> own ? varied : 0;
            case LAND -> own ? place & 1 : 1;
            case LOR, LXOR -> own ? place & 1 : 0;
            default -> varied;
        };
    }

    private long combine(long left, long right) {
        Operator operator = reduction.operator();
        return switch (operator) {
            case SUM -> left + right;
            case PROD -> left * right;
            case MIN -> Math.min(left, right);
            case MAX -> Math.max(left, right);
            case LAND, BAND -> left & right;
            case LOR, BOR -> left | right;
            case LXOR, BXOR -> left ^ right;
            default -> throw new AssertionError(operator);
        };
    }

    private void put(ByteBuffer word, long value) {
        switch (reduction.type()) {
            case BOOLEAN, BYTE -> word.put((byte) value);
            case CHAR, SHORT -> word.putShort((short) value);
            case INT -> word.putInt((int) value);
            case LONG -> word.putLong(value);
            case FLOAT -> word.putFloat((float) value);
            case DOUBLE -> word.putDouble((double) value);
        }
    }
}
