package io.muster.internal.profile;

import static io.muster.internal.profile.RecordingLayout.CAPACITY;
import static io.muster.internal.profile.RecordingLayout.CLOSED_AT;
import static io.muster.internal.profile.RecordingLayout.EVENT_BYTES;
import static io.muster.internal.profile.RecordingLayout.EVENT_COUNT;
import static io.muster.internal.profile.RecordingLayout.EVENT_KIND;
import static io.muster.internal.profile.RecordingLayout.EVENT_LATE_NANOS;
import static io.muster.internal.profile.RecordingLayout.EVENT_LATE_RANK;
import static io.muster.internal.profile.RecordingLayout.EVENT_NANOS;
import static io.muster.internal.profile.RecordingLayout.EVENT_START;
import static io.muster.internal.profile.RecordingLayout.FILE_UNRECORDED_JOINS;
import static io.muster.internal.profile.RecordingLayout.KINDS;
import static io.muster.internal.profile.RecordingLayout.LENGTH;
import static io.muster.internal.profile.RecordingLayout.NAME_BYTES;
import static io.muster.internal.profile.RecordingLayout.NOT_ENDED;
import static io.muster.internal.profile.RecordingLayout.OPENED_AT;
import static io.muster.internal.profile.RecordingLayout.PAGE;
import static io.muster.internal.profile.RecordingLayout.RANK;
import static io.muster.internal.profile.RecordingLayout.RANKS;
import static io.muster.internal.profile.RecordingLayout.SIZE_CLASSES;
import static io.muster.internal.profile.RecordingLayout.TOTAL_BYTES;
import static io.muster.internal.profile.RecordingLayout.TOTAL_CALLS;
import static io.muster.internal.profile.RecordingLayout.TOTAL_LATE_NANOS;
import static io.muster.internal.profile.RecordingLayout.TOTAL_NANOS;
import static io.muster.internal.profile.RecordingLayout.UNENDED_LATE_NANOS;
import static io.muster.internal.profile.RecordingLayout.eventOffset;
import static io.muster.internal.profile.RecordingLayout.nameOffset;
import static io.muster.internal.profile.RecordingLayout.totalOffset;
import static io.muster.internal.profile.RecordingLayout.waitOffset;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** One rank's calls in one join, as read after its end. Times are on the clock of that rank's machine. */
public final class Recording {
    /** The calls of one kind and size class. */
    record Row(String call, int sizeClass, String algorithm) {}

    record Totals(long calls, long bytes, long nanos, long lateNanos) {
        Totals plus(Totals more) {
            return new Totals(calls + more.calls, bytes + more.bytes, nanos + more.nanos, lateNanos + more.lateNanos);
        }
    }

    /** A call that has not {@code ended} lasts until the end of the recording. */
    record TracedCall(
            String name,
            String algorithm,
            long start,
            long end,
            boolean ended,
            long bytes,
            long lateNanos,
            int lateRank) {}

    private final ByteBuffer data;
    private final String[][] names = new String[KINDS][];

    public Recording(byte[] bytes) {
        data = wrap(bytes);
        for (int kind = 0; kind < KINDS; kind++) {
            names[kind] = (new String(bytes, nameOffset(kind), NAME_BYTES, UTF_8).trim() + "\n").split("\n", -1);
        }
    }

    /**
     * Gives the bytes of each recording in a file whose ranks have all ended, and returns how many joins got none.
     *
     * @param endOf the time at which a rank that did not close is taken to have ended
     */
    public static int readAll(FileChannel file, IntToLongFunction endOf, Consumer<byte[]> recordings)
            throws IOException {
        for (long offset = PAGE; offset < file.size(); ) {
            int length = (int) wrap(read(file, offset + LENGTH, Long.BYTES)).getLong(0);
            if (length > 0) {
                byte[] bytes = read(file, offset, length);
                ByteBuffer data = wrap(bytes);
                if (data.getLong(CLOSED_AT) == 0) {
                    data.putLong(CLOSED_AT, endOf.applyAsLong((int) data.getLong(RANK)));
                }
                recordings.accept(bytes);
            }
            offset += Math.max(PAGE, length);
        }
        return wrap(read(file, FILE_UNRECORDED_JOINS, Integer.BYTES)).getInt(0);
    }

    /** What lies past the end of the file is blank. */
    private static byte[] read(FileChannel file, long offset, int length) throws IOException {
        byte[] bytes = new byte[length];
        Channels.newInputStream(file.position(offset)).readNBytes(bytes, 0, length);
        return bytes;
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    int rank() {
        return (int) data.getLong(RANK);
    }

    int ranks() {
        return (int) data.getLong(RANKS);
    }

    long openedAt() {
        return data.getLong(OPENED_AT);
    }

    long waitedFor(int rank) {
        return data.getLong(waitOffset(rank));
    }

    long unendedLateNanos() {
        return data.getLong(UNENDED_LATE_NANOS);
    }

    void forEachRow(BiConsumer<Row, Totals> rows) {
        for (int kind = 0; kind < KINDS; kind++) {
            for (int size = 0; size < SIZE_CLASSES; size++) {
                int at = totalOffset(kind, size);
                if (data.getLong(at + TOTAL_CALLS) > 0) {
                    rows.accept(
                            new Row(names[kind][0], size, names[kind][1]),
                            new Totals(
                                    data.getLong(at + TOTAL_CALLS),
                                    data.getLong(at + TOTAL_BYTES),
                                    data.getLong(at + TOTAL_NANOS),
                                    data.getLong(at + TOTAL_LATE_NANOS)));
                }
            }
        }
    }

    long calls() {
        return data.getLong(EVENT_COUNT);
    }

    /** How many of the first calls the ring has lost. */
    long dropped() {
        return Math.max(0, calls() - data.getLong(CAPACITY));
    }

    /** Takes an index from {@link #dropped} to below {@link #calls}. Calls are in the order of their starts. */
    TracedCall call(long index) {
        int at = eventOffset(ranks(), (int) (index % (data.getLong(CAPACITY) + 1)));
        String[] name = names[data.getInt(at + EVENT_KIND)];
        long start = data.getLong(at + EVENT_START);
        long nanos = data.getLong(at + EVENT_NANOS);
        return new TracedCall(
                name[0],
                name[1],
                start,
                nanos == NOT_ENDED ? Math.max(start, data.getLong(CLOSED_AT)) : start + nanos,
                nanos != NOT_ENDED,
                data.getLong(at + EVENT_BYTES),
                data.getLong(at + EVENT_LATE_NANOS),
                data.getInt(at + EVENT_LATE_RANK));
    }
}
