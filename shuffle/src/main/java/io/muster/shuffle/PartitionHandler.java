package io.muster.shuffle;

import net.openhft.chronicle.bytes.BytesIn;

/** Takes the records of a rank's partitions. Those of one writer and partition come in the order written. */
@FunctionalInterface
public interface PartitionHandler {
    /** Takes one record, which may lie in its sender's memory and is valid during this call only. */
    void onRecord(int source, int partition, BytesIn<?> record);
}
