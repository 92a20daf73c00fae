package io.muster.shuffle;

import io.muster.internal.os.Memory;
import java.util.Arrays;

/** The reading half: hands the records of a chunk to the handler, and puts long ones together. */
final class ChunkReader implements AutoCloseable {
    private final RecordHandler handler;
    private final LongRecordBuffer[] longRecords;
    private final long[] assembled;

    ChunkReader(int ranks, long maxKeptBytes, RecordHandler handler) {
        this.handler = handler;
        longRecords = new LongRecordBuffer[ranks];
        Arrays.setAll(longRecords, source -> new LongRecordBuffer(maxKeptBytes));
        assembled = new long[ranks];
    }

    void deliver(int source, RecordBuffer buffer, long chunk) {
        long address = buffer.address();
        long end = chunk + Memory.getLong(address + chunk + ShuffleProtocol.USED);
        long wholeLength = Memory.getLong(address + chunk + ShuffleProtocol.LONG_RECORD);
        long at = chunk + ShuffleProtocol.HEADER_BYTES;
        if (wholeLength != 0) {
            assemble(source, address + at, end - at, wholeLength);
            return;
        }
        while (at < end) {
            int length = Memory.getInt(address + at);
            handler.onRecord(source, buffer.forReading(at + Integer.BYTES, length));
            at += Integer.BYTES + length;
        }
    }

    @Override
    public void close() {
        Arrays.stream(longRecords).forEach(LongRecordBuffer::close);
    }

    private void assemble(int source, long part, long bytes, long length) {
        RecordBuffer whole = longRecords[source].of(length);
        Memory.copy(null, part, null, whole.address() + assembled[source], bytes);
        assembled[source] += bytes;
        if (assembled[source] == length) {
            assembled[source] = 0;
            handler.onRecord(source, whole.forReading(0, length));
            longRecords[source].recycle();
        }
    }
}
