package io.muster.shuffle;

import org.agrona.BitUtil;

/** The word before each record of a packed chunk: its length above its partition. Headers are 8-byte aligned. */
final class RecordHeader {
    static final int BYTES = Long.BYTES;

    private static final int PARTITION_BITS = 24;

    static final int MOST_PARTITIONS = 1 << PARTITION_BITS;
    static final long LONGEST_RECORD = -1L >>> PARTITION_BITS;

    private RecordHeader() {}

    static long of(int partition, long length) {
        return (length << PARTITION_BITS) | partition;
    }

    static int partition(long header) {
        return (int) header & (MOST_PARTITIONS - 1);
    }

    static long length(long header) {
        return header >>> PARTITION_BITS;
    }

    /** From one header to the next. */
    static long stride(long length) {
        return BYTES + BitUtil.align(length, BYTES);
    }
}
