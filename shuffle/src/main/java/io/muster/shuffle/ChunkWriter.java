package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.Span;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.IntArrayQueue;

/** Writes records into a pool of chunks in shared memory, one of which may be open for each destination. */
final class ChunkWriter {
    private static final int NONE = -1;

    private final RecordBuffer pool;
    private final ShuffleBudget budget;
    private final ShuffleSender sender;
    private final boolean[] local;

    /** A stack, so that the chunks in use stay few and warm. */
    private final IntArrayList free = new IntArrayList();

    private final IntArrayQueue[] lent;
    private final int[] open;

    /** By destination: the offsets in the pool where its open chunk is written next, and where that ends. */
    private final long[] next;

    private final long[] end;

    ChunkWriter(Communicator ranks, RecordBuffer pool, ShuffleBudget budget, ShuffleSender sender) {
        this.pool = pool;
        this.budget = budget;
        this.sender = sender;
        int size = ranks.size();
        local = new boolean[size];
        lent = new IntArrayQueue[size];
        open = new int[size];
        next = new long[size];
        end = new long[size];
        for (int destination = 0; destination < size; destination++) {
            local[destination] = ranks.nodeOf(destination) == ranks.nodeOf(ranks.rank());
            lent[destination] = new IntArrayQueue();
            open[destination] = NONE;
        }
        for (int chunk = budget.chunks() - 1; chunk >= 0; chunk--) {
            free.addInt(chunk);
        }
    }

    /** Whether the destination's open chunk can take a record of this length. */
    boolean fits(int destination, long length) {
        return length <= end[destination] - next[destination] - Integer.BYTES;
    }

    /** Sends the destination's open chunk and opens another; false if that must wait for a chunk to come back. */
    boolean tryOpen(int destination) {
        flush(destination);
        if (open[destination] != NONE) {
            return true;
        }
        if (free.isEmpty()
                || lent[destination].size() >= (local[destination] ? budget.localCredits() : budget.remoteCredits())) {
            return false;
        }
        open[destination] = free.popInt();
        long start = startOf(open[destination]);
        next[destination] = start + ShuffleProtocol.HEADER_BYTES;
        end[destination] = start + budget.chunkBytes();
        pool.putLong(start + ShuffleProtocol.LONG_RECORD, 0);
        return true;
    }

    /** The offset in the pool of the destination's next record. */
    long recordOffset(int destination) {
        return next[destination] + Integer.BYTES;
    }

    void addRecord(int destination, int length) {
        pool.putInt(next[destination], length);
        next[destination] += Integer.BYTES + length;
    }

    /** Fills a newly opened chunk with part of a long record and sends it; returns the bytes taken. */
    long sendPart(int destination, Span record, long from) {
        long bytes = Math.min(record.bytes() - from, end[destination] - next[destination]);
        pool.putLong(startOf(open[destination]) + ShuffleProtocol.LONG_RECORD, record.bytes());
        pool.put(next[destination], record.slice(from, bytes));
        next[destination] += bytes;
        flush(destination);
        return bytes;
    }

    /** Sends the destination's open chunk, if it holds anything. The message orders these writes before the reads. */
    void flush(int destination) {
        int chunk = open[destination];
        long used = next[destination] - startOf(chunk);
        if (chunk == NONE || used == ShuffleProtocol.HEADER_BYTES) {
            return;
        }
        pool.putLong(startOf(chunk) + ShuffleProtocol.USED, used);
        open[destination] = NONE;
        end[destination] = next[destination];
        lent[destination].addInt(chunk);
        if (local[destination]) {
            sender.send(destination, ShuffleProtocol.LEND + chunk, Span.EMPTY);
        } else {
            sender.send(destination, ShuffleProtocol.COPY, pool.span().slice(startOf(chunk), used));
        }
    }

    void takeBack(int destination) {
        free.addInt(lent[destination].pollInt());
    }

    boolean hasLent(int destination) {
        return !lent[destination].isEmpty();
    }

    private long startOf(int chunk) {
        return (long) chunk * budget.chunkBytes();
    }
}
