package io.muster.shuffle;

import io.muster.internal.os.Memory;
import java.util.Arrays;

/** The reading half: hands the records of a chunk to the handler, and puts long ones together. */
final class Inflow implements AutoCloseable {
    private final RecordHandler handler;
    private final Spill[] spills;
    private final long[] assembled;

    Inflow(int ranks, long mostKept, RecordHandler handler) {
        this.handler = handler;
        spills = new Spill[ranks];
        Arrays.setAll(spills, source -> new Spill(mostKept));
        assembled = new long[ranks];
    }

    void deliver(int source, Window window, long chunk) {
        long address = window.address();
        long end = chunk + Memory.getLong(address + chunk + Protocol.USED);
        long longRecord = Memory.getLong(address + chunk + Protocol.LONG_RECORD);
        long at = chunk + Protocol.HEADER_BYTES;
        if (longRecord != 0) {
            assemble(source, address + at, end - at, longRecord);
            return;
        }
        while (at < end) {
            int length = Memory.getInt(address + at);
            handler.onRecord(source, window.forReading(at + Integer.BYTES, length));
            at += Integer.BYTES + length;
        }
    }

    @Override
    public void close() {
        Arrays.stream(spills).forEach(Spill::close);
    }

    private void assemble(int source, long part, long bytes, long length) {
        Window whole = spills[source].of(length);
        Memory.copy(null, part, null, whole.address() + assembled[source], bytes);
        assembled[source] += bytes;
        if (assembled[source] == length) {
            assembled[source] = 0;
            handler.onRecord(source, whole.forReading(0, length));
            spills[source].recycle();
        }
    }
}
