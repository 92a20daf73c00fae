package io.muster.internal.lab.bench.rank;

import io.muster.Span;
import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Words that an iteration writes or checks. At a step, they hold {@code step * factor + addend}, or the word from a
 * table. The loops are those of an ordinary program, so that the times are too.
 */
final class Block {
    private static final int WORDS_PER_LINE = Memory.CACHE_LINE / Long.BYTES;

    private final Span span;
    private final long @Nullable [] array;
    private final int first;
    private final int words;
    private final boolean everyLine;
    private final long factor;
    private final long addend;
    private final long @Nullable [] table;

    /** If there is an array, the span is its part from {@code first}. */
    Block(
            Span span,
            long @Nullable [] array,
            int first,
            boolean everyLine,
            long factor,
            long addend,
            long @Nullable [] table) {
        this.span = span;
        this.array = array;
        this.first = first;
        this.words = Math.toIntExact(span.count());
        this.everyLine = everyLine;
        this.factor = factor;
        this.addend = addend;
        this.table = table;
    }

    Span span() {
        return span;
    }

    private long valueAt(long step) {
        return table == null ? step * factor + addend : table[(int) step & (ReductionWords.PERIOD - 1)];
    }

    void produce(long step) {
        long value = valueAt(step);
        if (everyLine && array != null) {
            for (int i = 0; i < words; i += WORDS_PER_LINE) array[first + i] = value;
        } else if (everyLine) {
            for (int i = 0; i < words; i += WORDS_PER_LINE) span.setLong(i, value);
        } else if (words > 0) {
            span.setLong(0, value);
            span.setLong(words - 1, value);
        }
    }

    void consume(long step) {
        if (!everyLine || array == null) {
            consume(span, step);
            return;
        }
        long expected = valueAt(step);
        long wrong = 0;
        for (int i = 0; i < words; i += WORDS_PER_LINE) wrong |= array[first + i] ^ expected;
        if (wrong != 0) {
            throw wrongData(step);
        }
    }

    /** Checks the same words of another span. */
    void consume(Span source, long step) {
        long expected = valueAt(step);
        long wrong = 0;
        if (everyLine) {
            for (int i = 0; i < words; i += WORDS_PER_LINE) wrong |= source.getLong(i) ^ expected;
        } else if (words > 0) {
            wrong = (source.getLong(0) ^ expected) | (source.getLong(words - 1) ^ expected);
        }
        if (wrong != 0) {
            throw wrongData(step);
        }
    }

    private static IllegalStateException wrongData(long step) {
        return new IllegalStateException("wrong data at step " + step + ". Check the algorithm with muster verify.");
    }
}
