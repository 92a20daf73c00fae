package io.muster.internal.progress;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BitUtil;

/** Working memory for one call at a time. It keeps what the last call needed, so that the next allocates nothing. */
final class ScratchArena {
    private static final long SMALLEST_BLOCK = 16 << 10;
    private static final long MOST_KEPT = 256 << 20;

    private final List<NativeBlock> blocks = new ArrayList<>();
    private long next;
    private long end;
    private long heldBytes;
    private long usedBytes;

    long allocate(long bytes) {
        long length = BitUtil.align(bytes, Memory.CACHE_LINE);
        if (length > end - next) {
            grow(Math.max(length, Math.min(Math.max(SMALLEST_BLOCK, heldBytes), MOST_KEPT)));
        }
        usedBytes += length;
        next += length;
        return next - length;
    }

    void endCall() {
        if (usedBytes == 0) {
            return;
        }
        if (blocks.size() > 1 || heldBytes > MOST_KEPT) {
            long wanted = heldBytes;
            release();
            if (usedBytes <= MOST_KEPT) {
                grow(Math.min(wanted, MOST_KEPT));
            }
        } else {
            next = blocks.get(0).address();
        }
        usedBytes = 0;
    }

    long heldBytes() {
        return heldBytes;
    }

    void release() {
        blocks.forEach(NativeBlock::discard);
        blocks.clear();
        next = 0;
        end = 0;
        heldBytes = 0;
    }

    private void grow(long bytes) {
        NativeBlock block = new NativeBlock(bytes);
        blocks.add(block);
        heldBytes += bytes;
        next = block.address();
        end = next + bytes;
    }
}
