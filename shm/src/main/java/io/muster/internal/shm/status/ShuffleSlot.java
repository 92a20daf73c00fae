package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An open shuffle's counters in its rank's record: the name, the number of ranks, the budget, and a line for each peer.
 * The last line sums the peers that have none of their own. Readers may see a change half made.
 */
public final class ShuffleSlot {
    /** In lower case, the names are fields of the JSON of {@code muster status}. */
    public enum Counter {
        RECORDS_SENT,
        BYTES_SENT,
        RECORDS_RECEIVED,
        BYTES_RECEIVED,
        HELD_BACK_NANOS,

        /** Of this rank's budget: sent to the peer, and not yet read. */
        BYTES_UNREAD,

        /** Of this rank's budget: in batches that the peer has taken, and not yet closed. */
        BYTES_KEPT
    }

    /** A slot at one moment. */
    public record Report(String name, long budget, List<Line> lines) {}

    /** The counters of the peers from {@code firstPeer} to {@code lastPeer}, as ranks of the shuffle. */
    public record Line(int firstPeer, int lastPeer, List<Long> values) {
        public long get(Counter counter) {
            return values.get(counter.ordinal());
        }
    }

    private static final int RANKS = 0;
    private static final int BUDGET = 8;
    private static final int NAME = 16;
    private static final int FIRST_LINE = 2 * Memory.CACHE_LINE;
    private static final int LINES = (Layout.SHUFFLE_BYTES - FIRST_LINE) / Memory.CACHE_LINE;

    private final long address;

    ShuffleSlot(long address) {
        this.address = address;
    }

    boolean isFree() {
        return Memory.getLong(address + RANKS) == 0;
    }

    void open(String name, int ranks, long budget) {
        Memory.zero(null, address, Layout.SHUFFLE_BYTES);
        Texts.put(address + NAME, FIRST_LINE - NAME, name);
        Memory.putLong(address + BUDGET, budget);
        Memory.putLongRelease(address + RANKS, ranks);
    }

    public void add(int peer, Counter counter, long change) {
        long field = address + offsetOf(Math.min(peer, LINES - 1), counter);
        Memory.putLong(field, Memory.getLong(field) + change);
    }

    public void close() {
        Memory.putLong(address + RANKS, 0);
    }

    static Optional<Report> parse(byte[] snapshot, long slot) {
        int ranks = (int) Memory.getLong(snapshot, slot + RANKS);
        List<Line> lines = new ArrayList<>();
        for (int line = 0; line < Math.min(ranks, LINES); line++) {
            List<Long> values = new ArrayList<>();
            for (Counter counter : Counter.values()) {
                values.add(Memory.getLong(snapshot, slot + offsetOf(line, counter)));
            }
            lines.add(new Line(line, line == LINES - 1 ? ranks - 1 : line, values));
        }
        return lines.isEmpty()
                ? Optional.empty()
                : Optional.of(new Report(
                        Texts.get(snapshot, slot + NAME, FIRST_LINE - NAME),
                        Memory.getLong(snapshot, slot + BUDGET),
                        lines));
    }

    private static int offsetOf(int line, Counter counter) {
        return FIRST_LINE + line * Memory.CACHE_LINE + counter.ordinal() * Long.BYTES;
    }
}
