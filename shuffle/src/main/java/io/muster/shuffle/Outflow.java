package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.internal.os.Memory;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;

/** The writing half: a pool of chunks in shared memory, one of which may be open for each target. */
final class Outflow {
    private static final int NONE = -1;

    private final Window pool;
    private final Budget budget;
    private final Courier courier;
    private final boolean[] near;

    /** A stack, so that the chunks in use stay few and warm. */
    private final IntArrayList free = new IntArrayList();

    private final IntArrayQueue[] lent;
    private final int[] open;

    /** By target: the offsets in the pool where its open chunk is written next, and where that ends. */
    private final long[] next;

    private final long[] end;

    Outflow(Communicator ranks, Window pool, Budget budget, Courier courier) {
        this.pool = pool;
        this.budget = budget;
        this.courier = courier;
        int size = ranks.size();
        near = new boolean[size];
        lent = new IntArrayQueue[size];
        open = new int[size];
        next = new long[size];
        end = new long[size];
        for (int target = 0; target < size; target++) {
            near[target] = ranks.nodeOf(target) == ranks.nodeOf(ranks.rank());
            lent[target] = new IntArrayQueue();
            open[target] = NONE;
        }
        for (int chunk = budget.chunks() - 1; chunk >= 0; chunk--) {
            free.addInt(chunk);
        }
    }

    /** Whether the target's open chunk can take a record of this length. */
    boolean fits(int target, long length) {
        return length <= end[target] - next[target] - Integer.BYTES;
    }

    /** Sends the target's open chunk and opens another; false if that must wait for a chunk to come back. */
    boolean tryOpen(int target) {
        flush(target);
        if (open[target] != NONE) {
            return true;
        }
        if (free.isEmpty() || lent[target].size() >= (near[target] ? budget.nearWindow() : budget.remoteWindow())) {
            return false;
        }
        open[target] = free.popInt();
        long start = startOf(open[target]);
        next[target] = start + Protocol.HEADER_BYTES;
        end[target] = start + budget.chunkBytes();
        Memory.putLong(pool.address() + start + Protocol.LONG_RECORD, 0);
        return true;
    }

    /** The offset in the pool of the target's next record. */
    long recordOffset(int target) {
        return next[target] + Integer.BYTES;
    }

    void addRecord(int target, int length) {
        Memory.putInt(pool.address() + next[target], length);
        next[target] += Integer.BYTES + length;
    }

    /** Fills a newly opened chunk with part of a long record and sends it; returns the bytes taken. */
    long sendPart(int target, @Nullable Object base, long address, long remaining, long wholeLength) {
        long bytes = Math.min(remaining, end[target] - next[target]);
        Memory.putLong(pool.address() + startOf(open[target]) + Protocol.LONG_RECORD, wholeLength);
        Memory.copy(base, address, null, pool.address() + next[target], bytes);
        next[target] += bytes;
        flush(target);
        return bytes;
    }

    /** Sends the target's open chunk, if it holds anything. The message orders these writes before the reads. */
    void flush(int target) {
        int chunk = open[target];
        long used = next[target] - startOf(chunk);
        if (chunk == NONE || used == Protocol.HEADER_BYTES) {
            return;
        }
        Memory.putLong(pool.address() + startOf(chunk) + Protocol.USED, used);
        open[target] = NONE;
        end[target] = next[target];
        lent[target].addInt(chunk);
        if (near[target]) {
            courier.send(target, Protocol.LEND + chunk, Span.EMPTY);
        } else {
            courier.send(target, Protocol.COPY, pool.span().slice(startOf(chunk), used));
        }
    }

    void takeBack(int target) {
        free.addInt(lent[target].pollInt());
    }

    boolean hasLent(int target) {
        return !lent[target].isEmpty();
    }

    private long startOf(int chunk) {
        return (long) chunk * budget.chunkBytes();
    }
}
