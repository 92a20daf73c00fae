package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What one rank tells about itself in the status file. It alone writes here; others read a {@link RankReport}. */
public final class RankRecord {
    static final int INSIDE = Layout.ACTIVITY_OFFSET;
    static final int BYTES_MOVED = INSIDE + 8;
    static final int BYTES_HELD = INSIDE + 16;
    static final int WAITING_SINCE = INSIDE + 24;
    static final int PROCESS = INSIDE + 32;
    static final int WAIT_CONTEXT = INSIDE + 40;
    static final int WAIT_CALL = INSIDE + 48;
    static final int WAIT_MOVES = INSIDE + 56;
    static final int WAIT_LOOKS = INSIDE + 64;
    static final int WAIT_IS_CERTAIN = INSIDE + 72;
    static final int LATE_RANK = INSIDE + 80;

    private final long address;
    private final CallRing calls;
    private final CallRing closings;
    private final Map<String, Integer> algorithmKeys = new HashMap<>();
    private boolean withdrawn;

    RankRecord(long address) {
        this.address = address;
        calls = new CallRing(address + Layout.CALLS_OFFSET, Layout.CALLS);
        closings = new CallRing(address + Layout.CLOSINGS_OFFSET, Layout.CLOSINGS);
        Memory.putLong(address + PROCESS, ProcessHandle.current().pid());
    }

    public CallRing calls() {
        return calls;
    }

    /** The closes of derived communicators, apart so that calls on others do not push them out. */
    public CallRing closings() {
        return closings;
    }

    /** A key under which others find an algorithm's name, for as long as newer names leave it there. */
    public int nameAlgorithm(String name) {
        int key = algorithmKeys.computeIfAbsent(name, unknown -> algorithmKeys.size() + 1);
        long field = address + nameOffset(key);
        Texts.put(field + Integer.BYTES, Layout.NAME_BYTES - Integer.BYTES, name);
        Memory.putInt(field, key);
        return key;
    }

    static int nameOffset(int key) {
        return Layout.NAMES_OFFSET + (key & (Layout.NAMES - 1)) * Layout.NAME_BYTES;
    }

    /** Tells whether the rank is in a call to Muster. */
    public void inside(boolean inside) {
        Memory.putLong(address + INSIDE, inside ? 1 : 0);
    }

    /** Any thread may ask. The answer is as old as its last synchronisation with the callers. */
    public boolean isInside() {
        return Memory.getLongAcquire(address + INSIDE) != 0;
    }

    /** Tells which late rank this one waits for, or -1. Only a rank that records its calls does. */
    public void waitsForLate(int rank) {
        Memory.putLong(address + LATE_RANK, rank + 1L);
    }

    public void addBytesMoved(long bytes) {
        Memory.putLong(address + BYTES_MOVED, Memory.getLong(address + BYTES_MOVED) + bytes);
    }

    public void bytesHeld(long bytes) {
        Memory.putLong(address + BYTES_HELD, bytes);
    }

    /** Tells of a long wait, at each look, in the terms of {@link Wait}. Whom it is for goes with the doorbells. */
    public void waiting(String what, long context, long call, long moves, boolean certain, long sinceEpochMillis) {
        Memory.putLong(address + WAIT_IS_CERTAIN, certain ? 1 : 0);
        Texts.put(address + Layout.WAIT_TEXT_OFFSET, Layout.TEXT_BYTES, what);
        Memory.putLong(address + WAIT_CONTEXT, context);
        Memory.putLong(address + WAIT_CALL, call);
        Memory.putLong(address + WAIT_MOVES, moves);
        Memory.putLong(address + WAIT_LOOKS, Memory.getLong(address + WAIT_LOOKS) + 1);
        Memory.putLongRelease(address + WAITING_SINCE, sinceEpochMillis);
    }

    public void notWaiting() {
        Memory.putLongRelease(address + WAITING_SINCE, 0);
    }

    /** A slot for a shuffle's counters, unless all are taken. */
    public Optional<ShuffleSlot> openShuffle(String name, int ranks, long budget) {
        for (int index = 0; index < Layout.SHUFFLES; index++) {
            ShuffleSlot slot = new ShuffleSlot(address + shuffleOffset(index));
            if (slot.isFree()) {
                slot.open(name, ranks, budget);
                return Optional.of(slot);
            }
        }
        return Optional.empty();
    }

    static int shuffleOffset(int index) {
        return Layout.SHUFFLES_OFFSET + index * Layout.SHUFFLE_BYTES;
    }

    /** Replaces this rank's ballot with one of a later step, unless it has withdrawn. Any thread may call it. */
    public synchronized void cast(Ballot ballot) {
        if (!withdrawn) {
            withdrawn = ballot.isWithdrawal();
            ballot.write(address + Layout.BALLOT_OFFSET);
        }
    }
}
