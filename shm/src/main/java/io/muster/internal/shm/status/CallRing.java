package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/** A rank's most recent calls: a count, then one cache line per call. */
public final class CallRing {
    private static final int CONTEXT = 0;
    private static final int NUMBER = 8;
    private static final int DIGEST = 16;
    private static final int SIGNATURE = 24;
    private static final int BYTES = 32;
    private static final int ALGORITHM = 40;

    private final long address;
    private final int capacity;
    private long count;

    CallRing(long address, int capacity) {
        this.address = address;
        this.capacity = capacity;
    }

    /** Adds a call, whose algorithm is a key from {@link RankRecord#nameAlgorithm}. */
    public void add(long context, long number, long digest, long signature, long bytes, int algorithm) {
        long entry = entry(address, capacity, count);
        Memory.putLong(entry + CONTEXT, context);
        Memory.putLong(entry + NUMBER, number);
        Memory.putLong(entry + DIGEST, digest);
        Memory.putLong(entry + SIGNATURE, signature);
        Memory.putLong(entry + BYTES, bytes);
        Memory.putInt(entry + ALGORITHM, algorithm);
        // Pairs with the acquires in snapshot. The fence keeps the next entry's stores behind this count.
        Memory.putLongRelease(address, ++count);
        VarHandle.storeStoreFence();
    }

    /** Whether the latest call in a ring is an earlier one of this communicator. */
    static boolean isBehind(long ring, int capacity, long context, long number) {
        long latest = entry(ring, capacity, Memory.getLong(ring) - 1);
        return Memory.getLong(latest + CONTEXT) == context && Memory.getLong(latest + NUMBER) < number;
    }

    /** Copies a ring that its rank may be adding to, and notes in the copy which entries are whole. */
    static void snapshot(long ring, int capacity, byte[] copy, long at) {
        long before = Memory.getLongAcquire(ring);
        Memory.copy(null, ring, copy, at, (capacity + 1L) * Memory.CACHE_LINE);
        VarHandle.loadLoadFence();
        Memory.putLong(copy, at, before);
        Memory.putLong(copy, at + Long.BYTES, Memory.getLongAcquire(ring) + 1 - capacity);
    }

    /** The whole entries of a snapshot, oldest first. */
    static List<CallEntry> parse(byte[] copy, long at, int capacity, IntFunction<String> algorithmNames) {
        long end = Memory.getLong(copy, at);
        long first = Math.max(Math.max(0, end - capacity), Memory.getLong(copy, at + Long.BYTES));
        return LongStream.range(first, end)
                .limit(capacity)
                .map(index -> entry(at, capacity, index))
                .mapToObj(entry -> new CallEntry(
                        Memory.getLong(copy, entry + CONTEXT),
                        Memory.getLong(copy, entry + NUMBER),
                        Memory.getLong(copy, entry + DIGEST),
                        Memory.getLong(copy, entry + SIGNATURE),
                        Memory.getLong(copy, entry + BYTES),
                        algorithmNames.apply(Memory.getInt(copy, entry + ALGORITHM))))
                .toList();
    }

    private static long entry(long ring, int capacity, long index) {
        return ring + (1 + (index & (capacity - 1))) * Memory.CACHE_LINE;
    }
}
