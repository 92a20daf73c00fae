package io.muster.internal.shm.board;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import org.agrona.BitUtil;

/**
 * What a released cell tells of its blocks. There is one entry for all readers or, in a personal call, one for each,
 * starting at the member after the writer. Entries too many for the cell open the stream, and the cell's one entry
 * points at them.
 */
final class Directory {
    private Directory() {}

    /** What so many entries take at the front of the stream; 0 if they fit the cell. */
    static long bytesInSlots(int entries) {
        return entries <= Layout.ENTRIES_PER_CELL ? 0 : BitUtil.align(entries * Layout.ENTRY_BYTES, Memory.CACHE_LINE);
    }

    static boolean agrees(long cell, long stamp) {
        return Stamps.agree(Memory.getLong(cell + Layout.CELL_DIGEST_OFFSET), stamp);
    }

    /** The address of this member's entry. The stamps must agree. */
    static long entryFor(Board board, int writer, long cell, boolean personal) {
        long first = cell + Layout.CELL_DIRECTORY_OFFSET;
        if (!personal) {
            return first;
        }
        int ahead = board.member() - writer - 1;
        long offset = (long) (ahead >= 0 ? ahead : ahead + board.members()) * Layout.ENTRY_BYTES;
        return board.members() - 1 <= Layout.ENTRIES_PER_CELL
                ? first + offset
                : board.slotAt(writer, Location.position(location(first)) + offset);
    }

    static long location(long entry) {
        return Memory.getLong(entry);
    }

    static long length(long entry) {
        return Memory.getLong(entry + Long.BYTES);
    }

    static void put(long entry, long location, long length) {
        Memory.putLong(entry, location);
        Memory.putLong(entry + Long.BYTES, length);
    }
}
