package io.muster.internal.shm;

import io.muster.internal.os.Memory;
import java.util.Arrays;

/**
 * One member's hold on the flags and slots that a communicator's ranks on a node share.
 *
 * <p>Members number their calls alike. In call c a writer fills its cell c mod {@link Layout#CELLS} and raises the
 * cell's <em>release</em> flag; what does not fit there streams through its slots. Each member's <em>gather</em> flag
 * tells how many calls it has finished reading, and how far into the streams of the next it is. A writer looks at those
 * only when it runs out of cells or slots, so it can be many calls ahead.
 */
public final class Board {
    private final Region region;
    private final Doorbells doorbells;
    private final int[] ranks;
    private final long[] sections;
    private final int member;
    private final long ownSection;

    private long call = -1;
    private long bytesRead;

    /** Where this member's stream of each recent call starts in its slots. Positions only grow. */
    private final long[] streamStarts = new long[Layout.CELLS];

    private long streamEnd;

    /** What the gather flags showed when they were last read. */
    private long callsDoneByAll;

    private long writableUpTo = Layout.SLOTS_BYTES;
    private int slowest;

    /**
     * Takes hold of a board whose sections are all zero.
     *
     * @param ranks the members' ranks in the joined communicator
     * @param references their sections
     */
    public Board(Region region, Doorbells doorbells, int[] ranks, long[] references, int member) {
        this.region = region;
        this.doorbells = doorbells;
        this.ranks = ranks.clone();
        this.sections = Arrays.stream(references).map(region::addressOf).toArray();
        this.member = member;
        ownSection = sections[member];
    }

    public int member() {
        return member;
    }

    /** Tells all members that this one will not touch the board again. */
    public void depart() {
        for (long section : sections) {
            Memory.getAndAddInt(section + Layout.DEPARTURES_OFFSET, 1);
        }
    }

    /** Whether all have departed, so that this member's section may be released. */
    public boolean isDeserted() {
        return Memory.getIntVolatile(ownSection + Layout.DEPARTURES_OFFSET) == sections.length;
    }

    public long ownSection() {
        return ownSection;
    }

    public int members() {
        return sections.length;
    }

    int rankOf(int other) {
        return ranks[other];
    }

    Region region() {
        return region;
    }

    void beginCall() {
        streamStarts[(int) ++call & (Layout.CELLS - 1)] = streamEnd;
    }

    long cellOf(int writer) {
        return sections[writer] + Layout.CELLS_OFFSET + (call & (Layout.CELLS - 1)) * Layout.CELL_BYTES;
    }

    long slotAt(int writer, long position) {
        return sections[writer] + Layout.SLOTS_OFFSET + (position & (Layout.SLOTS_BYTES - 1));
    }

    static long beforeWrap(long position) {
        return Layout.SLOTS_BYTES - (position & (Layout.SLOTS_BYTES - 1));
    }

    /** Pairs with the acquire in {@link #isReleased}. */
    void release(long ownCell) {
        Memory.putLongRelease(ownCell + Layout.CELL_RELEASE_OFFSET, call + 1);
        doorbells.ring(ranks);
    }

    boolean isReleased(long cell) {
        return Memory.getLongAcquire(cell + Layout.CELL_RELEASE_OFFSET) == call + 1;
    }

    /** Tells how much of this call's stream is written. Pairs with the acquire in {@link #readyBytes}. */
    void releaseBytes(long ownCell, long bytes) {
        Memory.putLongRelease(ownCell + Layout.CELL_READY_OFFSET, bytes);
        doorbells.ring(ranks);
    }

    static long readyBytes(long cell) {
        return Memory.getLongAcquire(cell + Layout.CELL_READY_OFFSET);
    }

    /** Tells that this member needs no stream of this call below an offset. Pairs with the acquires in gather. */
    void readUpTo(long offset, boolean moved) {
        if (offset > bytesRead) {
            bytesRead = offset;
            Memory.putLongRelease(ownSection + Layout.BYTES_READ_OFFSET, offset);
            doorbells.ring(ranks);
        } else if (moved) {
            doorbells.moved();
        }
    }

    /** Tells that this member needs nothing more of this call. Pairs with the acquires in gather. */
    void finishReading() {
        if (bytesRead != 0) {
            bytesRead = 0;
            Memory.putLong(ownSection + Layout.BYTES_READ_OFFSET, 0);
        }
        Memory.putLongRelease(ownSection + Layout.CALLS_DONE_OFFSET, call + 1);
        doorbells.ring(ranks);
    }

    /** Whether all have read what this call's cell held before. */
    boolean isCellFree() {
        return haveAllFinished(call + 1 - Layout.CELLS);
    }

    boolean haveAllFinishedThisCall() {
        return haveAllFinished(call + 1);
    }

    /** Sets aside the positions of this call's stream, and returns the first. */
    long openStream(long bytes) {
        long start = streamEnd;
        streamEnd += bytes;
        return start;
    }

    /** Whether the slots may be written up to a position. The cell must be free. */
    boolean isWritable(long upTo) {
        if (upTo > writableUpTo) {
            gatherBytes();
        }
        return upTo <= writableUpTo;
    }

    /** The rank that the last refusal of a cell, of slots or of the call's end was due to. */
    int slowestRank() {
        return ranks[slowest];
    }

    private boolean haveAllFinished(long calls) {
        if (callsDoneByAll < calls) {
            gatherCalls();
        }
        return callsDoneByAll >= calls;
    }

    private void gatherCalls() {
        long least = Long.MAX_VALUE;
        for (int other = 0; other < sections.length; other++) {
            long done = other == member ? call + 1 : Memory.getLongAcquire(sections[other] + Layout.CALLS_DONE_OFFSET);
            if (done < least) {
                least = done;
                slowest = other;
            }
        }
        callsDoneByAll = least;
    }

    private void gatherBytes() {
        long tail = streamEnd;
        for (int other = 0; other < sections.length; other++) {
            long done = other == member ? call + 1 : Memory.getLongAcquire(sections[other] + Layout.CALLS_DONE_OFFSET);
            if (done <= call) {
                // An offset read after the count is of that call, or of a later one, which proves more still.
                long needed = streamStarts[(int) done & (Layout.CELLS - 1)]
                        + (done == call ? Memory.getLongAcquire(sections[other] + Layout.BYTES_READ_OFFSET) : 0);
                if (needed < tail) {
                    tail = needed;
                    slowest = other;
                }
            }
        }
        writableUpTo = tail + Layout.SLOTS_BYTES;
    }
}
