package io.muster.shuffle;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/** What one rank of a shuffle tells another. A chunk stays its writer's until the reader returns it. */
record Notice(Kind kind, long id, int partition, long offset, long bytes, long records, long recordBytes) {
    static final int BYTES = 48;

    /** In place of a partition: the chunk holds records, each behind a {@link RecordHeader}. */
    static final int PACKED = -1;

    /** In place of an offset: the chunk comes as a message, or the sender got no pool. */
    static final long NOT_SHARED = -1;

    private static final Kind[] KINDS = Kind.values();

    enum Kind {
        /** A chunk may be read, at this offset of the sender's pool. */
        CHUNK,

        /** All of that chunk has been taken, in batches that are not all closed. */
        TAKEN,

        RETURN,

        /** The sender will send no more chunks. */
        END,

        /** The sender has closed the shuffle, and will return the chunks that it still keeps whenever it likes. */
        CLOSED
    }

    static Notice of(Kind kind) {
        return about(kind, 0);
    }

    static Notice about(Kind kind, long chunk) {
        return new Notice(kind, chunk, 0, 0, 0, 0, 0);
    }

    static Notice read(DirectBuffer from, int at) {
        return new Notice(
                KINDS[from.getInt(at)],
                from.getLong(at + 8),
                from.getInt(at + 4),
                from.getLong(at + 16),
                from.getLong(at + 24),
                from.getLong(at + 32),
                from.getLong(at + 40));
    }

    void write(MutableDirectBuffer to, int at) {
        to.putInt(at, kind.ordinal());
        to.putInt(at + 4, partition);
        to.putLong(at + 8, id);
        to.putLong(at + 16, offset);
        to.putLong(at + 24, bytes);
        to.putLong(at + 32, records);
        to.putLong(at + 40, recordBytes);
    }
}
