package io.muster.internal.algorithms;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that a rank holds during a Bruck alltoallv, one per offset. Each stays where it last landed, so no rank
 * needs to know the largest block beforehand.
 */
final class ForwardedBlocks extends Area {
    /** In place of a length: the block goes straight to its receiver, and only this mark is forwarded. */
    static final long DIRECT = -1;

    private final Area fresh;
    private final Area padding;
    private final @Nullable Area[] landings;
    private final long[] starts;
    private final long[] lengths;
    private long paddedBytes;

    /** The padding is what fills up short blocks; see {@link #reset}. */
    ForwardedBlocks(Planner plan, Area padding) {
        super(plan.input());
        fresh = plan.input().blocks(plan.rank(), plan.size());
        this.padding = padding;
        landings = new Area[plan.size()];
        starts = new long[plan.size()];
        lengths = new long[plan.size()];
    }

    /** Starts a call: offset i is this rank's block for r + i, and shorter ones are padded to {@code leastBytes}. */
    void reset(long leastBytes, IntPredicate goesDirect) {
        paddedBytes = leastBytes;
        for (int offset = 0; offset < lengths.length; offset++) {
            landings[offset] = null;
            lengths[offset] = goesDirect.test(offset) ? DIRECT : fresh.length(offset);
        }
    }

    /** From now on a block is its content alone. */
    void unpad() {
        paddedBytes = 0;
    }

    /** The length that the block's sender gave, or {@link #DIRECT}. */
    long declared(int offset) {
        return lengths[offset];
    }

    void landed(int offset, Area landing, long start, long declared) {
        landings[offset] = landing;
        starts[offset] = start;
        lengths[offset] = declared;
    }

    @Override
    public int blockCount() {
        return lengths.length;
    }

    @Override
    public long length(int offset) {
        return Math.max(paddedBytes, lengths[offset]);
    }

    @Override
    public void append(int offset, long from, long bytes, IoVec out) {
        Area landing = landings[offset];
        if (landing != null) {
            landing.append(0, starts[offset] + from, bytes, out);
            return;
        }
        long content = Math.max(0, Math.min(bytes, lengths[offset] - from));
        if (content > 0) {
            fresh.append(offset, from, content, out);
        }
        if (content < bytes) {
            padding.append(0, 0, bytes - content, out);
        }
    }
}
