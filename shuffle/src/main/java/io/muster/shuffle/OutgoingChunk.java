package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import org.jspecify.annotations.Nullable;

/** Memory that a writer fills for one rank, with records or with one batch. Once it is sent, it needs the gate. */
final class OutgoingChunk {
    /** Nothing fits in it. */
    static final OutgoingChunk NONE = new OutgoingChunk(0, MemoryRange.EMPTY, Notice.NOT_SHARED, null, 0);

    final int destination;
    final MemoryRange memory;

    /** In the pool, unless it lies in a private block. */
    final long offset;

    final @Nullable NativeBlock block;

    int partition = Notice.PACKED;
    long used;
    long records;
    long recordBytes;

    boolean taken;
    boolean eager;

    private final long capacity;

    /** It is sent once it holds more than this, though it was made longer for a record that could have been. */
    private final long usualBytes;

    OutgoingChunk(int destination, MemoryRange memory, long offset, @Nullable NativeBlock block, long usualBytes) {
        this.destination = destination;
        this.memory = memory;
        this.offset = offset;
        this.block = block;
        this.usualBytes = usualBytes;
        capacity = memory.bytes();
    }

    boolean fits(long length) {
        return length <= capacity - nextRecord();
    }

    /** The offset of the next record's bytes. */
    long nextRecord() {
        return used + RecordHeader.BYTES;
    }

    /** Adds the record that has been written at {@link #nextRecord}; true if the chunk should now be sent. */
    boolean addRecord(int toPartition, long length) {
        memory.putLong(used, RecordHeader.of(toPartition, length));
        used += RecordHeader.stride(length);
        records++;
        recordBytes += length;
        return used > usualBytes;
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
