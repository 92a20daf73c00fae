package io.muster.shuffle;

import org.jspecify.annotations.Nullable;

/** Room for one record that is longer than a chunk. It lies outside the budget, and is kept only while it is small. */
final class LongRecordBuffer implements AutoCloseable {
    private final long maxKeptBytes;
    private @Nullable RecordBuffer buffer;

    LongRecordBuffer(long maxKeptBytes) {
        this.maxKeptBytes = maxKeptBytes;
    }

    /** The same buffer until {@link #recycle}, if the length is the same. */
    RecordBuffer of(long length) {
        if (buffer == null || buffer.span().bytes() < length) {
            close();
            buffer = RecordBuffer.allocate(Math.max(length, Math.min(maxKeptBytes, 2 * length)));
        }
        return buffer;
    }

    void recycle() {
        if (buffer != null && buffer.span().bytes() > maxKeptBytes) {
            close();
        }
    }

    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
            buffer = null;
        }
    }
}
