package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import org.jspecify.annotations.Nullable;

/** Memory that a writer fills for one rank, with records or with one batch. Once it is sent, it needs the gate. */
final class OutgoingChunk extends MemoryRange {
    /** Nothing fits in it. */
    static final OutgoingChunk NONE = new OutgoingChunk(0, MemoryRange.EMPTY, Notice.NOT_SHARED, null, 0);

    private static final int CLAIM_BYTES = 2 << 10;

    /** A chunk that is flushed after a record or two has no use for more lines. */
    private static final int FIRST_CLAIM_AT = 512;

    final int destination;

    /** In the pool, unless it lies in a private block. */
    final long offset;

    final @Nullable NativeBlock block;

    int partition = Notice.PACKED;
    long used;
    long records;
    long recordBytes;

    boolean taken;
    boolean eager;

    /** It is sent once it holds more than this, though it was made longer for a record that could have been. */
    private final long usualBytes;

    private long claimed;
    private long nextClaimAt = FIRST_CLAIM_AT;

    OutgoingChunk(int destination, MemoryRange memory, long offset, @Nullable NativeBlock block, long usualBytes) {
        super(memory);
        this.destination = destination;
        this.offset = offset;
        this.block = block;
        this.usualBytes = usualBytes;
    }

    boolean fits(long length) {
        return length <= bytes() - nextRecord();
    }

    /** The offset of the next record's bytes. */
    long nextRecord() {
        return used + RecordHeader.BYTES;
    }

    /** Adds the record that has been written at {@link #nextRecord}; true if the chunk should now be sent. */
    boolean addRecord(int toPartition, long length) {
        putLong(used, RecordHeader.of(toPartition, length));
        used += RecordHeader.stride(length);
        records++;
        recordBytes += length;
        return used > nextClaimAt && !claimAhead();
    }

    /**
     * Takes the next cache lines from the processor that last read them; false if the chunk is full. A run of bare
     * stores has many such misses in flight. Records have only a few, since their other stores fill the store buffer.
     */
    private boolean claimAhead() {
        if (used > usualBytes) {
            return false;
        }
        long end = Math.min(bytes(), used + CLAIM_BYTES);
        for (claimed = Math.max(claimed, heldBytes()); claimed < end; claimed += ShuffleBudget.ALIGNMENT) {
            putLong(claimed, 0);
        }
        nextClaimAt = Math.min(usualBytes, used + CLAIM_BYTES / 2);
        return true;
    }

    void holdBatch(int toPartition, long length) {
        partition = toPartition;
        used = length;
        records = 1;
        recordBytes = length;
    }

    /** What it costs once it is sent. */
    long heldBytes() {
        return ShuffleBudget.aligned(used);
    }
}
