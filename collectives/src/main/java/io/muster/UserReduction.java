package io.muster;

import io.muster.internal.os.Memory;
import io.muster.internal.reduce.Operator;
import io.muster.internal.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's op on copies, so that whatever it does, it reaches neither a peer's memory nor a half-written result.
 * Ranges are cut into batches of 2^k records, for which the spans are made beforehand.
 */
final class UserReduction extends Reduction {
    private static final int BATCH_BYTES = 4096;

    /** Three records must fit in one array. */
    private static final int LARGEST_RECORD = 256 << 20;

    private final Op.Combiner combiner;
    private final Batch[] batches;

    UserReduction(Op op, Op.Combiner combiner, Type type) {
        super(Operator.USER, recordBytesOf(op, type), op.isCommutative());
        this.combiner = combiner;
        int largest = log2(Math.max(1, BATCH_BYTES / recordBytes()));
        long stride = (long) op.recordCount << largest;
        Span all = Spans.fresh(type, 3 * type.bytesOf(stride), false, Spans.LONGEST_ARRAY);
        batches = new Batch[largest + 1];
        for (int k = 0; k <= largest; k++) {
            long count = (long) op.recordCount << k;
            batches[k] = new Batch(all.slice(0, count), all.slice(stride, count), all.slice(2 * stride, count));
        }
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
        for (long done = 0; done < bytes; ) {
            Batch batch = batches[Math.min(batches.length - 1, log2((bytes - done) / recordBytes()))];
            long step = batch.result.bytes;
            Memory.copy(leftBase, left + done, batch.left.base, batch.left.address, step);
            Memory.copy(rightBase, right + done, batch.right.base, batch.right.address, step);
            try {
                combiner.combine(batch.left, batch.right, batch.result);
            } catch (Throwable thrown) {
                throw new Thrown(thrown);
            }
            Memory.copy(batch.result.base, batch.result.address, targetBase, target + done, step);
            done += step;
        }
    }

    private static int recordBytesOf(Op op, Type type) {
        long bytes = type.bytesOf(op.recordCount);
        if (bytes > LARGEST_RECORD) {
            throw new IllegalArgumentException("a record of " + op.recordCount + " " + type + " takes " + bytes
                    + " bytes, but the limit is " + LARGEST_RECORD + ". Gather such records and combine them.");
        }
        return (int) bytes;
    }

    private static int log2(long value) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(value);
    }

    private record Batch(Span left, Span right, Span result) {}

    /** Carries what the user's function threw out through the engine. */
    static final class Thrown extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Thrown(Throwable cause) {
            super("the op threw " + cause, cause);
        }

        /** What the other ranks are told. */
        @Override
        @SuppressWarnings("OverrideThrowableToString")
        public String toString() {
            return String.valueOf(getCause());
        }
    }
}
