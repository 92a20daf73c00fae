package io.muster.shuffle;

import io.muster.internal.os.NativeBlock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.agrona.BitUtil;

/** Private memory for chunks that travel as messages. Up to a limit, blocks are kept for reuse. It needs the gate. */
final class PrivateBlocks {
    private final Map<Long, Deque<NativeBlock>> idleBySize = new HashMap<>();
    private long limit;

    /** In use and idle. */
    private long bytes;

    PrivateBlocks(long limit) {
        this.limit = limit;
    }

    long bytes() {
        return bytes;
    }

    /** The size of the block for a length. Those that may be kept come in powers of two. */
    long sizeFor(long length) {
        long aligned = ShuffleBudget.aligned(length);
        return aligned > limit ? aligned : BitUtil.findNextPositivePowerOfTwo(aligned);
    }

    NativeBlock take(long length) {
        long size = sizeFor(length);
        Deque<NativeBlock> idle = idleBySize.get(size);
        if (idle != null && !idle.isEmpty()) {
            return idle.pop();
        }
        if (bytes + size > limit) {
            discardIdle();
        }
        NativeBlock block = new NativeBlock(size);
        bytes += size;
        return block;
    }

    void give(NativeBlock block) {
        if (bytes <= limit) {
            idleBySize
                    .computeIfAbsent(block.bytes(), size -> new ArrayDeque<>())
                    .push(block);
        } else {
            discard(block);
        }
    }

    /** Keeps nothing from now on. */
    void close() {
        limit = 0;
        discardIdle();
    }

    private void discardIdle() {
        idleBySize.values().forEach(idle -> idle.forEach(this::discard));
        idleBySize.clear();
    }

    private void discard(NativeBlock block) {
        bytes -= block.bytes();
        block.discard();
    }
}
