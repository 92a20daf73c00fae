package io.muster.shuffle;

import io.muster.Span;
import java.util.Arrays;

/**
 * Hands the records of a chunk to the handler, and reassembles long ones. Another process wrote the chunk, so each
 * length in it is read once and checked before use.
 */
final class ChunkReader implements AutoCloseable {
    private final RecordHandler handler;
    private final LongRecordBuffer[] longRecords;
    private final int chunkBytes;

    /** By source: the length of the long record under way, or 0, and how much of it has come. */
    private final long[] expected;

    private final long[] assembled;

    ChunkReader(int ranks, int chunkBytes, long maxKeptBytes, RecordHandler handler) {
        this.handler = handler;
        longRecords = new LongRecordBuffer[ranks];
        Arrays.setAll(longRecords, source -> new LongRecordBuffer(maxKeptBytes));
        this.chunkBytes = chunkBytes;
        expected = new long[ranks];
        assembled = new long[ranks];
    }

    void deliver(int source, RecordBuffer buffer, long chunk) {
        long used = buffer.getLong(chunk + ShuffleProtocol.USED);
        checkRange(source, "its size", used, ShuffleProtocol.HEADER_BYTES, chunkBytes);
        long wholeLength = buffer.getLong(chunk + ShuffleProtocol.LONG_RECORD);
        long at = chunk + ShuffleProtocol.HEADER_BYTES;
        long end = chunk + used;
        if (wholeLength != 0 || expected[source] != 0) {
            assemble(source, buffer.span().slice(at, end - at), wholeLength);
            return;
        }
        while (at < end) {
            int length = buffer.getInt(at);
            checkRange(source, "a record's length", length, 0, end - at - Integer.BYTES);
            handler.onRecord(source, buffer.forReading(at + Integer.BYTES, length));
            at += Integer.BYTES + length;
        }
    }

    @Override
    public void close() {
        Arrays.stream(longRecords).forEach(LongRecordBuffer::close);
    }

    private void assemble(int source, Span part, long length) {
        if (expected[source] == 0) {
            checkRange(source, "a long record's length", length, part.bytes(), Long.MAX_VALUE);
            expected[source] = length;
        }
        checkRange(source, "a long record's length", length, expected[source], expected[source]);
        checkRange(source, "the size of a record's part", part.bytes(), 0, length - assembled[source]);
        RecordBuffer whole = longRecords[source].of(length);
        whole.put(assembled[source], part);
        assembled[source] += part.bytes();
        if (assembled[source] == length) {
            expected[source] = 0;
            assembled[source] = 0;
            handler.onRecord(source, whole.forReading(0, length));
            longRecords[source].recycle();
        }
    }

    private static void checkRange(int source, String field, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalStateException("a chunk from rank " + source + " is corrupt: " + field + " is " + value
                    + ", not from " + min + " to " + max + ". Check that no rank writes to a record after its commit.");
        }
    }
}
