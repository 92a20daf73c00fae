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
import static io.muster.internal.profile.RecordingLayout.KINDS;
import static io.muster.internal.profile.RecordingLayout.LENGTH;
import static io.muster.internal.profile.RecordingLayout.NAME_BYTES;
import static io.muster.internal.profile.RecordingLayout.NOT_ENDED;
import static io.muster.internal.profile.RecordingLayout.OPENED_AT;
import static io.muster.internal.profile.RecordingLayout.RANK;
import static io.muster.internal.profile.RecordingLayout.RANKS;
import static io.muster.internal.profile.RecordingLayout.TOTAL_BYTES;
import static io.muster.internal.profile.RecordingLayout.TOTAL_CALLS;
import static io.muster.internal.profile.RecordingLayout.TOTAL_LATE_NANOS;
import static io.muster.internal.profile.RecordingLayout.TOTAL_NANOS;
import static io.muster.internal.profile.RecordingLayout.UNENDED_LATE_NANOS;
import static io.muster.internal.profile.RecordingLayout.eventOffset;
import static io.muster.internal.profile.RecordingLayout.length;
import static io.muster.internal.profile.RecordingLayout.nameOffset;
import static io.muster.internal.profile.RecordingLayout.sizeClass;
import static io.muster.internal.profile.RecordingLayout.totalOffset;
import static io.muster.internal.profile.RecordingLayout.waitOffset;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Writes one rank's recording for one join. It needs the gate. Ranks are given as the join numbers them. */
public final class Recorder {
    private static final int OTHER_KINDS = KINDS - 1;

    private final Mapping file;
    private final long address;
    private final IntUnaryOperator shownRanks;
    private final int ranks;
    private final int capacity;
    private final Map<String, Integer> kinds = new HashMap<>();
    private long events;
    private int nextPlace;

    /** {@code shownRanks} gives the numbers that users know the ranks by, all below {@code ranks}, or none. */
    Recorder(Mapping file, long offset, int rank, IntUnaryOperator shownRanks, int ranks, int capacity) {
        this.file = file;
        this.shownRanks = shownRanks;
        this.ranks = ranks;
        this.capacity = capacity;
        address = file.address() + offset;
        Memory.putLong(address + RANK, shownRanks.applyAsInt(rank));
        Memory.putLong(address + RANKS, ranks);
        Memory.putLong(address + CAPACITY, capacity);
        Memory.putLong(address + OPENED_AT, System.nanoTime());
        Memory.putLongRelease(address + LENGTH, length(ranks, capacity));
        // Page faults would otherwise count as the calls' time.
        Memory.zero(null, address + nameOffset(0), length(ranks, capacity) - nameOffset(0));
        name(OTHER_KINDS, "other calls\n");
    }

    /** A number for calls of this name and algorithm, which may be empty. */
    public int kindOf(String call, String algorithm) {
        String name = algorithm.isEmpty() ? call : call + "\n" + algorithm;
        Integer known = kinds.get(name);
        if (known != null || kinds.size() == OTHER_KINDS) {
            return known == null ? OTHER_KINDS : known;
        }
        int kind = kinds.size();
        kinds.put(name, kind);
        name(kind, name);
        return kind;
    }

    /** Records a call that has ended at once. */
    public void add(int kind, long bytes, long start) {
        long nanos = System.nanoTime() - start;
        addToTotals(kind, bytes, nanos, 0);
        addEvent(kind, bytes, start, nanos);
    }

    /** Records a call that goes on, so that the trace shows it even if it never ends. */
    public void begin(CallTiming call, int kind, long bytes, long start) {
        call.open = true;
        call.kind = kind;
        call.bytes = bytes;
        call.start = start;
        call.event = events;
        call.nanos = System.nanoTime() - start;
        call.lateNanos = 0;
        call.lateRank = CallTiming.NO_RANK;
        addEvent(kind, bytes, start, NOT_ENDED);
    }

    /** Counts a part of a call's wait as due to a late rank, which may be unknown. */
    public void addLateTime(CallTiming call, int rank, long nanos) {
        // Another thread may have cancelled it.
        if (call.open) {
            // All of a call's waiting goes to the rank that came last. It is charged now, as the call may never end.
            chargeLateRank(call, -call.lateNanos);
            call.lateNanos += nanos;
            call.lateRank = rank;
            chargeLateRank(call, call.lateNanos);
            addTo(address + UNENDED_LATE_NANOS, nanos);
            updateEvent(call, NOT_ENDED);
        }
    }

    /** A receive learns its size, and from a wildcard its sender, only at its end. */
    public void received(CallTiming call, long bytes, int sender) {
        call.bytes += bytes;
        if (call.open && call.lateRank == CallTiming.NO_RANK && call.lateNanos > 0) {
            call.lateRank = sender;
            chargeLateRank(call, call.lateNanos);
        }
    }

    /** Ending a call again does nothing. */
    public void end(CallTiming call) {
        if (!call.open) {
            return;
        }
        call.open = false;
        addToTotals(call.kind, call.bytes, call.nanos, Math.min(call.nanos, call.lateNanos));
        addTo(address + UNENDED_LATE_NANOS, -call.lateNanos);
        if (capacity > 0) {
            updateEvent(call, System.nanoTime() - call.start);
        }
    }

    /** Any thread may call it. What is recorded later is lost. */
    void close() {
        Memory.putLong(address + CLOSED_AT, System.nanoTime());
        file.close();
    }

    private void name(int kind, String name) {
        byte[] text = name.getBytes(StandardCharsets.UTF_8);
        long from = Memory.arrayStart(byte[].class);
        Memory.copy(text, from, null, address + nameOffset(kind), Math.min(text.length, NAME_BYTES));
    }

    private void addToTotals(int kind, long bytes, long nanos, long lateNanos) {
        long total = address + totalOffset(kind, sizeClass(bytes));
        addTo(total + TOTAL_CALLS, 1);
        addTo(total + TOTAL_BYTES, bytes);
        addTo(total + TOTAL_NANOS, nanos);
        addTo(total + TOTAL_LATE_NANOS, lateNanos);
    }

    private void addEvent(int kind, long bytes, long start, long nanos) {
        if (capacity == 0) {
            return;
        }
        long event = address + eventOffset(ranks, nextPlace);
        nextPlace = nextPlace == capacity ? 0 : nextPlace + 1;
        Memory.putLong(event + EVENT_START, start);
        Memory.putLong(event + EVENT_NANOS, nanos);
        Memory.putLong(event + EVENT_BYTES, bytes);
        Memory.putLong(event + EVENT_LATE_NANOS, 0);
        Memory.putInt(event + EVENT_KIND, kind);
        Memory.putInt(event + EVENT_LATE_RANK, CallTiming.NO_RANK);
        // Nobody reads before this rank has left or died. The release keeps a kill from counting half an event.
        Memory.putLongRelease(address + EVENT_COUNT, ++events);
    }

    private void updateEvent(CallTiming call, long nanos) {
        if (capacity == 0 || events - call.event > capacity) {
            return;
        }
        long event = address + eventOffset(ranks, (int) (call.event % (capacity + 1)));
        Memory.putLong(event + EVENT_NANOS, nanos);
        Memory.putLong(event + EVENT_BYTES, call.bytes);
        Memory.putLong(event + EVENT_LATE_NANOS, call.lateNanos);
        Memory.putInt(event + EVENT_LATE_RANK, shownLateRank(call));
    }

    private void chargeLateRank(CallTiming call, long nanos) {
        int late = shownLateRank(call);
        if (late != CallTiming.NO_RANK) {
            addTo(address + waitOffset(late), nanos);
        }
    }

    private int shownLateRank(CallTiming call) {
        return call.lateRank == CallTiming.NO_RANK ? CallTiming.NO_RANK : shownRanks.applyAsInt(call.lateRank);
    }

    private static void addTo(long word, long amount) {
        Memory.putLong(word, Memory.getLong(word) + amount);
    }
}
