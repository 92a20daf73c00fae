package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import org.agrona.BitUtil;

/**
 * Publishes and finds blocks that travel whole: in the cell, beside the flag, or in one run of the slots. They have the
 * same directory as streamed blocks, so a {@link StreamReader} can read them too.
 */
final class EagerBlocks {
    /** In place of an address: the cell, the slots or the writer's block is not there yet. */
    static final long LATE = 0;

    /** In place of an address: the block is too long, is being streamed, or is not as expected. */
    static final long NOT_EAGER = -1;

    /**
     * A run that would cross the end of the slots starts at their front instead, so it must be a small part of them.
     */
    private static final long LONGEST_RUN = Layout.SLOTS_BYTES / 8;

    private final Board board;

    EagerBlocks(Board board) {
        this.board = board;
    }

    static boolean isAddress(long outcome) {
        return outcome > 0;
    }

    /** Publishes a block for all or, if personal, one for each other member. Returns an address if it has. */
    long publish(IoVec source, boolean personal, long stamp) {
        if (personal && board.members() != 2) {
            return publishEach(source, stamp);
        }
        int block = personal ? board.readerOf(0) : 0;
        long length = source.length(block);
        long location = length > Layout.EAGER_BYTES ? NOT_EAGER : place(1, length);
        if (isAddress(location)) {
            if (length > 0) {
                Memory.copy(source.base(block), source.address(block), null, ownAddressOf(location), length);
            }
            Directory.put(board.ownCell() + Layout.CELL_DIRECTORY_OFFSET, location, length);
            release(location, length, stamp);
        }
        return location;
    }

    /** The address of a writer's block, if it comes within so many polls. */
    long await(int writer, boolean personal, long length, long stamp, int polls) {
        long cell = board.cellOf(writer);
        if (length > Layout.EAGER_BYTES) {
            return NOT_EAGER;
        }
        if (!board.awaitRelease(cell, polls)) {
            return LATE;
        }
        if (!Directory.agrees(cell, stamp)) {
            return NOT_EAGER;
        }
        long entry = Directory.entryFor(board, writer, cell, personal);
        long location = Directory.location(entry);
        if (Directory.length(entry) != length) {
            return NOT_EAGER;
        }
        if (Location.kind(location) == Location.INLINE) {
            return cell + Location.offset(location);
        }
        boolean whole = Location.kind(location) == Location.SLOTS
                && Board.readyBytes(cell) >= Location.offset(location) + length
                && Board.beforeWrap(Location.position(location)) >= length;
        return whole ? board.slotAt(writer, Location.position(location)) : NOT_EAGER;
    }

    private long publishEach(IoVec source, long stamp) {
        int entries = board.members() - 1;
        long directoryBytes = Directory.bytesInSlots(entries);
        long bytes = directoryBytes;
        for (int entry = 0; entry < entries; entry++) {
            long length = source.length(board.readerOf(entry));
            bytes += BitUtil.align(length, Long.BYTES);
            if (length > Layout.EAGER_BYTES || bytes > LONGEST_RUN) {
                return NOT_EAGER;
            }
        }
        long run = place(entries, bytes);
        if (!isAddress(run)) {
            return run;
        }
        long offset = directoryBytes;
        for (int entry = 0; entry < entries; entry++) {
            int block = board.readerOf(entry);
            Memory.copy(
                    source.base(block), source.address(block), null, ownAddressOf(run) + offset, source.length(block));
            offset += BitUtil.align(source.length(block), Long.BYTES);
        }
        // The cell comes last and in one go, since readers are polling its line.
        long inCell = board.ownCell() + Layout.CELL_DIRECTORY_OFFSET;
        long directory = directoryBytes == 0 ? inCell : ownAddressOf(run);
        offset = directoryBytes;
        for (int entry = 0; entry < entries; entry++) {
            long length = source.length(board.readerOf(entry));
            Directory.put(directory + (long) entry * Layout.ENTRY_BYTES, Location.after(run, offset), length);
            offset += BitUtil.align(length, Long.BYTES);
        }
        if (directoryBytes != 0) {
            Directory.put(inCell, run, directoryBytes);
        }
        release(run, bytes, stamp);
        return run;
    }

    /** The location of room for so many bytes: behind the cell's directory, or else in the slots. */
    private long place(int entries, long bytes) {
        if (!board.isCellFree()) {
            return LATE;
        }
        long firstFree = Layout.CELL_DIRECTORY_OFFSET + (long) entries * Layout.ENTRY_BYTES;
        if (firstFree + bytes <= Layout.CELL_BYTES) {
            return Location.inline(firstFree);
        }
        long start = board.tryOpenRun(BitUtil.align(bytes, Memory.CACHE_LINE));
        return start < 0 ? LATE : Location.inSlots(start, 0);
    }

    private long ownAddressOf(long location) {
        return Location.kind(location) == Location.INLINE
                ? board.ownCell() + Location.offset(location)
                : board.slotAt(board.member(), Location.position(location));
    }

    private void release(long location, long bytes, long stamp) {
        board.release(bytes, stamp);
        board.claimNextCell();
        if (Location.kind(location) == Location.SLOTS) {
            board.claimNextSlots(Layout.EAGER_BYTES);
        }
    }
}
