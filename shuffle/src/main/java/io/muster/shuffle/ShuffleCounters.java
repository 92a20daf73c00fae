package io.muster.shuffle;

import io.muster.internal.health.FlightEvents;
import io.muster.internal.shm.status.RankRecord;
import io.muster.internal.shm.status.ShuffleSlot;
import io.muster.internal.shm.status.ShuffleSlot.Counter;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shuffle's counters by peer, for its metrics, the status file and the flight recorder. It needs the gate. */
final class ShuffleCounters {
    private static final long BYTES_PER_EVENT = 256 << 20;

    private final String name;
    private final RankRecord record;
    private final int rank;
    private final long[][] values;
    private @Nullable ShuffleSlot slot;
    private long bytesSinceEvent;

    ShuffleCounters(String name, int rank, ShuffleBudget budget, RankRecord record) {
        this.name = name;
        this.rank = rank;
        this.record = record;
        values = new long[budget.ranks()][Counter.values().length];
        slot = record.openShuffle(name, budget.ranks(), budget.bytes()).orElse(null);
    }

    long get(int peer, Counter counter) {
        return values[peer][counter.ordinal()];
    }

    void add(int peer, Counter counter, long change) {
        values[peer][counter.ordinal()] += change;
        if (slot != null) {
            slot.add(peer, counter, change);
        }
    }

    void sent(int peer, long records, long bytes) {
        add(peer, Counter.RECORDS_SENT, records);
        add(peer, Counter.BYTES_SENT, bytes);
        moved(bytes);
    }

    void received(int peer, long records, long bytes) {
        add(peer, Counter.RECORDS_RECEIVED, records);
        add(peer, Counter.BYTES_RECEIVED, bytes);
        moved(bytes);
    }

    List<ShuffleMetrics.Peer> peers() {
        return IntStream.range(0, values.length)
                .mapToObj(peer -> new ShuffleMetrics.Peer(
                        peer,
                        get(peer, Counter.RECORDS_SENT),
                        get(peer, Counter.BYTES_SENT),
                        get(peer, Counter.RECORDS_RECEIVED),
                        get(peer, Counter.BYTES_RECEIVED),
                        Duration.ofNanos(get(peer, Counter.HELD_BACK_NANOS)),
                        get(peer, Counter.BYTES_UNREAD),
                        get(peer, Counter.BYTES_KEPT)))
                .toList();
    }

    private void recordEvents() {
        bytesSinceEvent = 0;
        if (FlightEvents.mayBeRecording()) {
            peers().forEach(peer -> new ShuffleEvent(name, rank, peer).commit());
        }
    }

    /** Leaves the status file. */
    void close() {
        recordEvents();
        if (slot != null) {
            slot.close();
            slot = null;
        }
    }

    private void moved(long bytes) {
        record.addBytesMoved(bytes);
        bytesSinceEvent += bytes;
        if (bytesSinceEvent >= BYTES_PER_EVENT) {
            recordEvents();
        }
    }
}
