package io.muster.internal.shm.board;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.CacheBypass;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.Doorbells;
import java.util.Arrays;
import java.util.BitSet;
import org.agrona.BitUtil;

/**
 * One member's hold on the flags and slots that a communicator's ranks on a node share.
 *
 * <p>Members number their calls alike. In call c a writer fills the next of its cells and raises the
 * cell's <em>release</em> flag; what does not fit there streams through its slots. Each member's <em>gather</em> flag
 * tells how many calls it has finished reading, and how far into the streams of the next it is. A writer looks at those
 * of its {@link Readers}, and only when it runs out of cells or slots, so it can be many calls ahead.
 */
public final class Board {
    /** In place of a member: every one. */
    static final int ALL = -1;

    /** Streams start a page apart, or a reader's prefetcher would run on into the lines that the writer has claimed. */
    private static final int STREAM_ALIGNMENT = 4096;

    private final Region region;
    private final Doorbells doorbells;
    private final CacheBypass bypass;
    private final int[] ranks;
    private final BitSet rankSet = new BitSet();
    private final Readers readers;
    private final long[] sections;
    private final int member;
    private final long ownSection;

    private long call;
    private long cellOffset = cellOffsetOf(0);
    private long releasedCall = -1;
    private long bytesRead;

    /** Where this member's stream of each recent call starts in its slots. Positions only grow. */
    private final long[] streamStarts = new long[Layout.CELLS];

    private long streamEnd;

    /** The next stream will likely be as long as the last, so that many lines are claimed for it ahead of time. */
    private long lastStreamBytes;

    private long claimedUpTo;
    private long claimGatheredInCall;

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
        for (int rank : ranks) {
            rankSet.set(rank);
        }
        readers = new Readers(ranks.length, member);
        ownSection = sections[member];
        bypass = region.newCacheBypass(Layout.SLOTS_BYTES);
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

    /** What writes streams into this member's slots. */
    public CacheBypass bypass() {
        return bypass;
    }

    int rankOf(int other) {
        return ranks[other];
    }

    Region region() {
        return region;
    }

    /** The member that a personal directory's entry is for. */
    int readerOf(int entry) {
        int reader = member + 1 + entry;
        return reader < sections.length ? reader : reader - sections.length;
    }

    /** Where all write, a reader starts at the member before itself, who has put its block first. */
    int writerOf(int nth) {
        int writer = member - 1 - nth;
        return writer >= 0 ? writer : writer + sections.length;
    }

    /** Names a member, or {@link #ALL}, as a reader of what this one is about to publish. */
    void addReader(int reader) {
        if (reader == ALL) {
            readers.addAll(call);
        } else {
            readers.add(reader, call);
        }
    }

    /** Turns to the next call, once this member has written and read all of this one. */
    void endCall() {
        streamStarts[(int) ++call & (Layout.CELLS - 1)] = streamEnd;
        cellOffset = cellOffsetOf(call);
    }

    long cellOf(int writer) {
        return sections[writer] + cellOffset;
    }

    long ownCell() {
        return ownSection + cellOffset;
    }

    /** Calls take the cells in the order of the triangular numbers, which has no stride for a prefetcher to follow. */
    private static long cellOffsetOf(long ofCall) {
        long turn = ofCall & (Layout.CELLS - 1);
        return Layout.CELLS_OFFSET + (((turn * (turn + 1)) >> 1) & (Layout.CELLS - 1)) * Layout.CELL_BYTES;
    }

    long slotAt(int writer, long position) {
        return sections[writer] + Layout.SLOTS_OFFSET + (position & (Layout.SLOTS_BYTES - 1));
    }

    static long beforeWrap(long position) {
        return Layout.SLOTS_BYTES - (position & (Layout.SLOTS_BYTES - 1));
    }

    /** Pairs with the acquire in {@link #isReleased}. */
    void release(long readyBytes, long stamp) {
        long ownCell = ownCell();
        Memory.putLong(ownCell + Layout.CELL_READY_OFFSET, readyBytes);
        Memory.putLong(ownCell + Layout.CELL_DIGEST_OFFSET, stamp);
        Memory.putLongRelease(ownCell + Layout.CELL_RELEASE_OFFSET, call + 1);
        releasedCall = call;
        doorbells.ring(rankSet);
    }

    boolean hasReleased() {
        return releasedCall == call;
    }

    boolean isReleased(long cell) {
        return Memory.getLongAcquire(cell + Layout.CELL_RELEASE_OFFSET) == call + 1;
    }

    /** Polls a cell so many more times; true once it is released. */
    boolean awaitRelease(long cell, int polls) {
        for (int left = polls; !isReleased(cell); left--) {
            if (left == 0) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    /** Writes to the next call's cell if it is free. That takes its line from the readers' caches while they reply. */
    void claimNextCell() {
        if (haveAllFinished(call + 2 - Layout.CELLS)) {
            Memory.putLong(ownSection + cellOffsetOf(call + 1) + Layout.CELL_DIGEST_OFFSET, 0);
        }
    }

    /** The same for up to so many more bytes of the slots that the next stream will fill. This one must be written. */
    void claimNextSlots(long most) {
        long from = Math.max(claimedUpTo, streamEnd);
        long end = Math.min(streamEnd + lastStreamBytes, writableUpTo);
        int bytes = (int) Math.max(0, Math.min(Math.min(most, end - from), beforeWrap(from)));
        long first = slotAt(member, from);
        for (int at = 0; at < bytes; at += Memory.CACHE_LINE) {
            Memory.putLong(first + at, 0);
        }
        claimedUpTo = from + bytes;
    }

    /** Claims a few more lines, for a member that has published all that it has and must wait anyway. */
    void claimWhileIdle() {
        if (lastStreamBytes > Layout.EAGER_BYTES && bypass.isLikely()) {
            return;
        }
        boolean lacksRoom = claimedUpTo >= writableUpTo && claimedUpTo < streamEnd + lastStreamBytes;
        if (lacksRoom && claimGatheredInCall != call && isCellFree()) {
            claimGatheredInCall = call;
            gatherBytes();
        }
        claimNextSlots(Layout.IDLE_CLAIM_BYTES);
    }

    /** Tells how much of this call's stream is written. Pairs with the acquire in {@link #readyBytes}. */
    void releaseBytes(long ownCell, long bytes) {
        Memory.putLongRelease(ownCell + Layout.CELL_READY_OFFSET, bytes);
        doorbells.ring(rankSet);
    }

    static long readyBytes(long cell) {
        return Memory.getLongAcquire(cell + Layout.CELL_READY_OFFSET);
    }

    /** Tells that this member needs no stream of this call below an offset. Pairs with the acquires in gather. */
    void readUpTo(long offset, boolean moved) {
        if (offset > bytesRead) {
            bytesRead = offset;
            Memory.putLongRelease(ownSection + Layout.BYTES_READ_OFFSET, offset);
            doorbells.ring(rankSet);
        } else if (moved) {
            doorbells.moved();
        }
    }

    /** Counts progress that no other member needs to hear of. */
    void moved() {
        doorbells.moved();
    }

    /** Tells that this member needs nothing more of this call. Pairs with the acquires in gather. */
    void finishReading() {
        if (bytesRead != 0) {
            bytesRead = 0;
            Memory.putLong(ownSection + Layout.BYTES_READ_OFFSET, 0);
        }
        Memory.putLongRelease(ownSection + Layout.CALLS_DONE_OFFSET, call + 1);
        doorbells.ring(rankSet);
    }

    /** Whether its readers have read what this call's cell held before. */
    boolean isCellFree() {
        return haveAllFinished(call + 1 - Layout.CELLS);
    }

    boolean haveAllFinishedThisCall() {
        return haveAllFinished(call + 1);
    }

    long streamEnd() {
        return streamEnd;
    }

    /** Sets aside the positions of this call's stream, and returns the first. */
    long openStream(long bytes) {
        long start = streamEnd;
        // A gap of 1 or 2 pages, by a hash of the call, keeps equal streams from forming a stride.
        long gapPages = 1 + (((call * 0x9e3779b97f4a7c15L) >>> 40) & 1);
        streamEnd += BitUtil.align(bytes, STREAM_ALIGNMENT) + gapPages * STREAM_ALIGNMENT;
        lastStreamBytes = BitUtil.align(bytes, Memory.CACHE_LINE);
        return start;
    }

    /** As {@link #openStream} for bytes that must not wrap, if they can be written now; otherwise -1. */
    long tryOpenRun(long bytes) {
        long start = beforeWrap(streamEnd) < bytes ? streamEnd + beforeWrap(streamEnd) : streamEnd;
        if (!isWritable(start + bytes)) {
            return -1;
        }
        streamEnd = start;
        return openStream(bytes);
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
        // Until this call's cell is released, it may get more readers.
        long least = hasReleased() ? call + 1 : call;
        for (int index = readers.count() - 1; index >= 0; index--) {
            int reader = readers.get(index);
            long oldest = readers.oldestNeeded(index, callsDoneBy(reader));
            if (oldest < least) {
                least = oldest;
                slowest = reader;
            }
        }
        callsDoneByAll = least;
    }

    private long callsDoneBy(int reader) {
        return Memory.getLongAcquire(sections[reader] + Layout.CALLS_DONE_OFFSET);
    }

    private void gatherBytes() {
        long tail = streamEnd;
        for (int index = readers.count() - 1; index >= 0; index--) {
            int reader = readers.get(index);
            long done = callsDoneBy(reader);
            long oldest = readers.oldestNeeded(index, done);
            if (oldest != Readers.NONE) {
                // An offset read after the count is of that call, or of a later one, which proves more still.
                long needed = streamStarts[(int) oldest & (Layout.CELLS - 1)]
                        + (done == call ? Memory.getLongAcquire(sections[reader] + Layout.BYTES_READ_OFFSET) : 0);
                if (needed < tail) {
                    tail = needed;
                    slowest = reader;
                }
            }
        }
        // A fold acknowledges whole records, but writers take whole lines.
        writableUpTo = (tail & -Memory.CACHE_LINE) + Layout.SLOTS_BYTES;
    }
}
