package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * Writes and finds blocks that travel in one piece: in the cell, beside the flag, or in one run of the slots. It keeps
 * no state, so a call that gets no further here can be taken over by {@link StreamWriter} and {@link StreamReader}.
 */
final class ShortBlocks {
    /** A stream starts on a page of the slots, so this much never wraps. */
    static final long MOST_BYTES = 4 << 10;

    /** In place of a block's address. */
    static final long ABSENT = 0;

    private static final long NOWHERE = -1;

    private final Board board;
    private final long[] offsets = new long[Layout.ENTRIES_PER_CELL];

    ShortBlocks(Board board) {
        this.board = board;
    }

    /** Publishes a block for all or, if personal, one for each other member; false if that would have to wait. */
    boolean publish(IoVec source, boolean personal, long digest) {
        int entries = personal ? board.members() - 1 : 1;
        if (entries != 1) {
            return board.hasReleased() || (entries <= offsets.length && publishEach(source, entries, digest));
        }
        int block = personal ? board.readerOf(0) : 0;
        long length = source.length(block);
        return length == 0
                ? publish(null, 0, 0, digest)
                : publish(source.base(block), source.address(block), length, digest);
    }

    /** Publishes one block; false if that would have to wait. */
    boolean publish(@Nullable Object base, long address, long length, long digest) {
        if (board.hasReleased()) {
            return true;
        }
        long location = place(1, length);
        if (location == NOWHERE) {
            return false;
        }
        if (length > 0) {
            Memory.copy(base, address, null, ownAddressOf(location), length);
        }
        Directory.put(board.ownCell() + Layout.CELL_DIRECTORY_OFFSET, location, length);
        release(location, length, digest);
        return true;
    }

    /** Copies a writer's block out, if {@link #await} finds it. */
    boolean read(
            int writer, boolean personal, @Nullable Object base, long address, long length, long digest, int polls) {
        long from = await(writer, personal, length, digest, polls);
        if (from != ABSENT && length > 0) {
            Memory.copy(null, from, base, address, length);
        }
        return from != ABSENT;
    }

    /**
     * The address of a writer's block if it comes within so many polls, whole and as expected; else {@link #ABSENT}.
     * {@link StreamReader} tells what was wrong with it.
     */
    long await(int writer, boolean personal, long length, long digest, int polls) {
        long cell = board.cellOf(writer);
        if (length > MOST_BYTES || !board.awaitRelease(cell, polls) || !Directory.agrees(cell, digest)) {
            return ABSENT;
        }
        long entry = Directory.entryFor(board, writer, cell, personal);
        long location = Directory.location(entry);
        if (Directory.length(entry) != length) {
            return ABSENT;
        }
        if (Location.kind(location) == Location.INLINE) {
            return cell + Location.offset(location);
        }
        boolean whole = Location.kind(location) == Location.SLOTS
                && Board.readyBytes(cell) >= Location.offset(location) + length
                && Board.beforeWrap(Location.position(location)) >= length;
        return whole ? board.slotAt(writer, Location.position(location)) : ABSENT;
    }

    private boolean publishEach(IoVec source, int entries, long digest) {
        long bytes = 0;
        for (int entry = 0; entry < entries; entry++) {
            offsets[entry] = bytes;
            bytes += BitUtil.align(source.length(board.readerOf(entry)), Long.BYTES);
        }
        long location = place(entries, bytes);
        if (location == NOWHERE) {
            return false;
        }
        for (int entry = 0; entry < entries; entry++) {
            int block = board.readerOf(entry);
            if (source.length(block) > 0) {
                long to = ownAddressOf(location) + offsets[entry];
                Memory.copy(source.base(block), source.address(block), null, to, source.length(block));
            }
        }
        // The cell comes last and in one go, since readers are polling its line.
        for (int entry = 0; entry < entries; entry++) {
            Directory.put(
                    board.ownCell() + Layout.CELL_DIRECTORY_OFFSET + (long) entry * Layout.ENTRY_BYTES,
                    Location.after(location, offsets[entry]),
                    source.length(board.readerOf(entry)));
        }
        release(location, bytes, digest);
        return true;
    }

    /** Finds room for so many bytes behind the cell's directory, or else in the slots. */
    private long place(int entries, long bytes) {
        if (bytes > MOST_BYTES || !board.isCellFree()) {
            return NOWHERE;
        }
        long firstFree = Layout.CELL_DIRECTORY_OFFSET + (long) entries * Layout.ENTRY_BYTES;
        if (firstFree + bytes <= Layout.CELL_BYTES) {
            return Location.inline(firstFree);
        }
        long start = board.tryOpenRun(BitUtil.align(bytes, Memory.CACHE_LINE));
        return start < 0 ? NOWHERE : Location.inSlots(start, 0);
    }

    private long ownAddressOf(long location) {
        return Location.kind(location) == Location.INLINE
                ? board.ownCell() + Location.offset(location)
                : board.slotAt(board.member(), Location.position(location));
    }

    private void release(long location, long bytes, long digest) {
        board.release(bytes, digest);
        board.claimNextCell();
        if (Location.kind(location) == Location.SLOTS) {
            board.claimNextSlots(MOST_BYTES);
        }
    }
}
