package io.muster.internal.lab.bench.rank;

import io.muster.Span;
import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** Words that an iteration writes or checks. At a step, they hold {@code step * factor + addend}. */
final class Block {
    private static final int WORDS_PER_LINE = Memory.CACHE_LINE / Long.BYTES;

    /** Short blocks have loops of their own. The compiler would shape a shared loop for whichever size came first. */
    private static final int FEW = 16;

    private final Span span;
    private final long @Nullable [] array;
    private final int first;
    private final int touches;
    private final long stride;
    private final long factor;
    private final long addend;

    /** If there is an array, the span is its part from {@code first}. */
    Block(Span span, long @Nullable [] array, int first, boolean everyLine, long factor, long addend) {
        long words = span.count();
        this.span = span;
        this.array = array;
        this.first = first;
        this.touches = Math.toIntExact(everyLine ? (words + WORDS_PER_LINE - 1) / WORDS_PER_LINE : Math.min(words, 2));
        this.stride = everyLine ? WORDS_PER_LINE : words - 1;
        this.factor = factor;
        this.addend = addend;
    }

    Span span() {
        return span;
    }

    void produce(long step) {
        long value = step * factor + addend;
        if (array == null && touches == 1) {
            span.setLong(0, value);
        } else if (array == null && touches <= FEW) {
            for (int touch = 0; touch < touches; touch++) {
                span.setLong(touch * stride, value);
            }
        } else if (array == null) {
            fill(span, touches, stride, value);
        } else {
            fill(array, first, touches, (int) stride, value);
        }
    }

    void consume(long step) {
        if (array == null) {
            consume(span, step);
        } else if (differences(array, first, touches, (int) stride, step * factor + addend) != 0) {
            throw wrongData(step);
        }
    }

    /** Checks the same words of another span. */
    void consume(Span source, long step) {
        long expected = step * factor + addend;
        long wrong = 0;
        if (touches == 1) {
            wrong = source.getLong(0) ^ expected;
        } else if (touches <= FEW) {
            for (int touch = 0; touch < touches; touch++) {
                wrong |= source.getLong(touch * stride) ^ expected;
            }
        } else {
            wrong = differences(source, touches, stride, expected);
        }
        if (wrong != 0) {
            throw wrongData(step);
        }
    }

    // These loops count in an int, as the compiler unrolls no others.

    private static void fill(Span span, int touches, long stride, long value) {
        long at = 0;
        for (int touch = 0; touch < touches; touch++, at += stride) {
            span.setLong(at, value);
        }
    }

    private static void fill(long[] array, int first, int touches, int stride, long value) {
        for (int touch = 0, at = first; touch < touches; touch++, at += stride) {
            array[at] = value;
        }
    }

    private static long differences(Span span, int touches, long stride, long expected) {
        long wrong = 0;
        long at = 0;
        for (int touch = 0; touch < touches; touch++, at += stride) {
            wrong |= span.getLong(at) ^ expected;
        }
        return wrong;
    }

    private static long differences(long[] array, int first, int touches, int stride, long expected) {
        long wrong = 0;
        for (int touch = 0, at = first; touch < touches; touch++, at += stride) {
            wrong |= array[at] ^ expected;
        }
        return wrong;
    }

    private static IllegalStateException wrongData(long step) {
        return new IllegalStateException("wrong data at step " + step + ". Check the algorithm with muster verify.");
    }
}
