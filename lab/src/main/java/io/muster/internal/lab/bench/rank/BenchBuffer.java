package io.muster.internal.lab.bench.rank;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Workload;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The input or the output of a benchmark's calls, with all its pages in memory. */
final class BenchBuffer implements AutoCloseable {
    private static final int PAGE_BYTES = 4096;
    private static final int PAGE_WORDS = PAGE_BYTES / Long.BYTES;

    private final long @Nullable [] array;
    private final Span owner;
    private final Span span;
    private final Type type;
    private final boolean everyLine;

    BenchBuffer(Communicator communicator, Workload work, Point point) {
        long words = point.bufferWords(communicator.rank(), work.traffic());
        boolean onHeap = work.buffers() == Workload.Buffers.HEAP;
        type = work.reductionOf(point.benchmark()).type();
        everyLine = work.method() == Workload.Method.TOUCH;
        array = onHeap && type == Type.LONG ? new long[Math.toIntExact(words)] : null;
        if (onHeap) {
            owner = array != null ? Span.of(array) : onHeap(type, Math.toIntExact(elements(words)));
            span = owner.as(Type.LONG);
        } else if (work.buffers() == Workload.Buffers.PRIVATE) {
            owner = Span.allocate(Type.LONG, words + PAGE_WORDS);
            int pastPage = owner.slice(0, 1).asByteBuffer().alignmentOffset(0, PAGE_BYTES);
            span = owner.slice((PAGE_BYTES - pastPage) % PAGE_BYTES / Long.BYTES, words);
        } else {
            owner = communicator.allocateShared(Type.LONG, Math.max(1, words));
            span = owner;
        }
        for (long word = 0; word < words; word += PAGE_WORDS) {
            span.setLong(word, 0);
        }
    }

    /** An array of the type itself, since that decides which kernel reduces it. */
    private static Span onHeap(Type type, int count) {
        return switch (type) {
            case BOOLEAN -> Span.of(new boolean[count]);
            case BYTE -> Span.of(new byte[count]);
            case CHAR -> Span.of(new char[count]);
            case SHORT -> Span.of(new short[count]);
            case INT -> Span.of(new int[count]);
            case LONG -> Span.of(new long[count]);
            case FLOAT -> Span.of(new float[count]);
            case DOUBLE -> Span.of(new double[count]);
        };
    }

    private long elements(long words) {
        return words * Long.BYTES / type.bytes();
    }

    /** So many words, as elements of the benchmark's type. */
    Span first(long words) {
        return span.slice(0, words).as(type);
    }

    Block block(long from, long words, long factor, long addend) {
        return new Block(span.slice(from, words), array, (int) from, everyLine, factor, addend, null);
    }

    Block block(long from, long words, long[] table) {
        return new Block(span.slice(from, words), array, (int) from, everyLine, 0, 0, table);
    }

    /** One block for each rank, packed. */
    Block[] blocks(long[] counts, IntToLongFunction addend) {
        Block[] blocks = new Block[counts.length];
        long from = 0;
        for (int rank = 0; rank < counts.length; rank++) {
            blocks[rank] = block(from, counts[rank], 1, addend.applyAsLong(rank));
            from += counts[rank];
        }
        return blocks;
    }

    /** The same blocks as {@link #blocks}, for a call. */
    Blocks packed(long[] words) {
        long[] counts = Arrays.stream(words).map(this::elements).toArray();
        long[] offsets = new long[counts.length];
        for (int rank = 1; rank < counts.length; rank++) {
            offsets[rank] = offsets[rank - 1] + counts[rank - 1];
        }
        return Blocks.of(span.as(type), counts, offsets);
    }

    @Override
    public void close() {
        owner.close();
    }
}
