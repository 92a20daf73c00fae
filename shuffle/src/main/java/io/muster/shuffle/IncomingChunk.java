package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import org.jspecify.annotations.Nullable;

/**
 * A chunk that another rank has sent, and a cursor over its records. That rank can still write to it, so each header
 * is read once and checked before use.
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

    // The current record.
    int partition;
    long offset;
    long length;

    long records;
    long recordBytes;

    private final int partitions;
    private final boolean packed;
    private final long end;
    private long next;

    IncomingChunk(int source, Notice notice, int partitions) {
        this.source = source;
        this.notice = notice;
        this.partitions = partitions;
        packed = notice.partition() == Notice.PACKED;
        end = notice.bytes();
    }

    /** A chunk is never sent without a record. */
    boolean hasNext() {
        return next < end || records == 0;
    }

    void next() {
        if (packed) {
            long header = memory.getLong(next);
            partition = RecordHeader.partition(header);
            offset = next + RecordHeader.BYTES;
            length = RecordHeader.length(header);
            if (length > end - offset || partition >= partitions) {
                throw corrupt();
            }
            next += RecordHeader.stride(length);
        } else {
            partition = notice.partition();
            length = end;
            next = end;
        }
        records++;
        recordBytes += length;
    }

    private IllegalStateException corrupt() {
        return new IllegalStateException("a chunk from rank " + source + " is corrupt: it has a record of " + length
                + " bytes for partition " + partition + " where " + (end - offset) + " bytes are left, and there are "
                + partitions + " partitions. Check that no rank writes to a record after its commit.");
    }
}
