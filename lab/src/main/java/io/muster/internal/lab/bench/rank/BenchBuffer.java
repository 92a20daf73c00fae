package io.muster.internal.lab.bench.rank;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.lab.bench.Workload;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The input or the output of a benchmark's calls, with all its pages in memory. */
final class BenchBuffer implements AutoCloseable {
    private static final int PAGE_BYTES = 4096;
    private static final int PAGE_WORDS = PAGE_BYTES / Long.BYTES;

    private final long @Nullable [] array;
    private final Span owner;
    private final Span span;
    private final boolean everyLine;

    BenchBuffer(Communicator communicator, Workload work, long words) {
        everyLine = work.method() == Workload.Method.TOUCH;
        array = work.buffers() == Workload.Buffers.HEAP ? new long[Math.toIntExact(words)] : null;
        if (array != null) {
            owner = Span.of(array);
            span = owner;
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

    Span first(long words) {
        return span.slice(0, words);
    }

    Block block(long from, long words, long factor, long addend) {
        return new Block(span.slice(from, words), array, (int) from, everyLine, factor, addend);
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
    Blocks packed(long[] counts) {
        long[] offsets = new long[counts.length];
        for (int rank = 1; rank < counts.length; rank++) {
            offsets[rank] = offsets[rank - 1] + counts[rank - 1];
        }
        return Blocks.of(span, counts, offsets);
    }

    @Override
    public void close() {
        owner.close();
    }
}
