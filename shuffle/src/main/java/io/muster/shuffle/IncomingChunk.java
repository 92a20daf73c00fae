package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import org.jspecify.annotations.Nullable;

/**
 * A chunk that another rank has sent. That rank can still write to it, so each header is read once and checked before
 * use. A record's position is that of its header; a batch has none, and so lies at a position before the chunk.
 */
final class IncomingChunk {
    final int source;
    final Notice notice;

    /** Empty until a copy has been fetched. */
    MemoryRange memory = MemoryRange.EMPTY;

    @Nullable
    NativeBlock block;

    boolean arrived;
    int openBatches;

    /** The position of the first record that has not been handed over. */
    long next;

    private final int partitions;

    IncomingChunk(int source, Notice notice, int partitions) {
        this.source = source;
        this.notice = notice;
        this.partitions = partitions;
        next = notice.partition() == Notice.PACKED ? 0 : -RecordHeader.BYTES;
    }

    boolean hasNext() {
        return next < notice.bytes();
    }

    long headerAt(long position) {
        long header = position < 0 ? RecordHeader.of(notice.partition(), notice.bytes()) : memory.getLong(position);
        long left = memory.bytes() - position - RecordHeader.BYTES;
        if (RecordHeader.length(header) > left || RecordHeader.partition(header) >= partitions) {
            throw corrupt(header, left);
        }
        return header;
    }

    private IllegalStateException corrupt(long header, long left) {
        return new IllegalStateException("a chunk from rank " + source + " is corrupt: it has a record of "
                + RecordHeader.length(header) + " bytes for partition " + RecordHeader.partition(header) + " where "
                + left + " bytes are left, and there are " + partitions
                + " partitions. Check that no rank writes to a record after its commit.");
    }
}
