package io.muster.shuffle;

import net.openhft.chronicle.bytes.BytesIn;

/** Takes the records that reach a rank, in each sender's order. */
@FunctionalInterface
public interface RecordHandler {
    /** Takes one record, which may lie in its sender's memory and is valid during this call only. */
    void onRecord(int source, BytesIn<?> record);
}
