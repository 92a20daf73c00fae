package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A {@link RankRecord} at one moment.
 *
 * @param bytesHeld of shared memory
 * @param calls oldest first, as are the closings
 */
public record RankReport(
        long process,
        boolean inside,
        long bytesMoved,
        long bytesHeld,
        Optional<Wait> longWait,
        List<CallEntry> calls,
        List<CallEntry> closings,
        Ballot ballot,
        List<ShuffleSlot.Report> shuffles) {
    private static final long START = Memory.arrayStart(byte[].class);

    static byte[] snapshot(long record) {
        byte[] copy = Texts.bytes(null, record, Layout.RECORD_BYTES);
        CallRing.snapshot(record + Layout.CALLS_OFFSET, Layout.CALLS, copy, START + Layout.CALLS_OFFSET);
        CallRing.snapshot(record + Layout.CLOSINGS_OFFSET, Layout.CLOSINGS, copy, START + Layout.CLOSINGS_OFFSET);
        Ballot.snapshot(record + Layout.BALLOT_OFFSET, copy, START + Layout.BALLOT_OFFSET);
        return copy;
    }

    /** Reads what {@link StatusFile#snapshot} gave, here or on another machine. */
    public static RankReport parse(byte[] snapshot) {
        if (snapshot.length != Layout.RECORD_BYTES) {
            throw new IllegalArgumentException(
                    "a rank's record has " + Layout.RECORD_BYTES + " bytes, not " + snapshot.length);
        }
        IntFunction<String> names = key -> {
            long field = START + RankRecord.nameOffset(key);
            return Memory.getInt(snapshot, field) == key
                    ? Texts.get(snapshot, field + Integer.BYTES, Layout.NAME_BYTES - Integer.BYTES)
                    : "";
        };
        return new RankReport(
                Memory.getLong(snapshot, START + RankRecord.PROCESS),
                Memory.getLong(snapshot, START + RankRecord.INSIDE) != 0,
                Memory.getLong(snapshot, START + RankRecord.BYTES_MOVED),
                Memory.getLong(snapshot, START + RankRecord.BYTES_HELD),
                parseWait(snapshot),
                CallRing.parse(snapshot, START + Layout.CALLS_OFFSET, Layout.CALLS, names),
                CallRing.parse(snapshot, START + Layout.CLOSINGS_OFFSET, Layout.CLOSINGS, names),
                Ballot.parse(snapshot, START + Layout.BALLOT_OFFSET),
                IntStream.range(0, Layout.SHUFFLES)
                        .mapToObj(index -> ShuffleSlot.parse(snapshot, START + RankRecord.shuffleOffset(index)))
                        .flatMap(Optional::stream)
                        .toList());
    }

    public Optional<CallEntry> lastCall() {
        return calls.isEmpty() ? Optional.empty() : Optional.of(calls.get(calls.size() - 1));
    }

    /** Whether the calls are all that the rank has made: a full ring gives up one entry, which may be half written. */
    public boolean remembersAllCalls() {
        return calls.size() < Layout.CALLS - 1;
    }

    private static Optional<Wait> parseWait(byte[] snapshot) {
        long since = Memory.getLong(snapshot, START + RankRecord.WAITING_SINCE);
        if (since == 0) {
            return Optional.empty();
        }
        return Optional.of(new Wait(
                Texts.get(snapshot, START + Layout.WAIT_TEXT_OFFSET, Layout.TEXT_BYTES),
                Memory.getLong(snapshot, START + RankRecord.WAIT_CONTEXT),
                Memory.getLong(snapshot, START + RankRecord.WAIT_CALL),
                BitSet.valueOf(ByteBuffer.wrap(snapshot, Layout.AWAITED_OFFSET, Layout.MOST_RANKS / Byte.SIZE)),
                since,
                Memory.getLong(snapshot, START + RankRecord.WAIT_MOVES),
                Memory.getLong(snapshot, START + RankRecord.WAIT_LOOKS),
                Memory.getLong(snapshot, START + RankRecord.WAIT_IS_CERTAIN) != 0));
    }
}
