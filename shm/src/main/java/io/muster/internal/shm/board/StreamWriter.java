package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.CacheBypass;
import io.muster.internal.shm.Layout;
import org.agrona.BitUtil;

/**
 * The writing side of a board call that {@link EagerBlocks} cannot publish. Large blocks in the shared heap go by
 * reference; the rest stream through the slots in chunks, for the next member first.
 *
 * <p>A writer could take over half of a copy by reference, which is 10 to 20% faster. It does not, since it would write
 * into the memory of a rank that may have failed and moved on.
 */
final class StreamWriter {
    /** Below this, copying costs less than waiting for the readers does. */
    private static final long SMALLEST_REFERENCE = 16 << 10;

    private static final long SMALLEST_CHUNK = 4 << 10;
    private static final long LARGEST_CHUNK = 64 << 10;
    private static final int CHUNKS_PER_STREAM = 8;

    /** The most that a member copies before it turns to other work. Each turn costs the transfer of a flag. */
    static final long TURN_BYTES = Layout.SLOTS_BYTES / 4;

    private enum Phase {
        CLAIMING,
        LAID_OUT,
        STREAMING,
        AWAITING_READERS,
        DONE
    }

    private final Board board;
    private final long[] locations;

    /** A {@link Phase}'s ordinal: storing a reference can cost a fence in the collector's write barrier. */
    private int phase;

    private long stamp;
    private boolean personal;
    private boolean mayUseReference;
    private boolean pipelined;
    private boolean usesReference;
    private long streamStart;
    private long streamBytes;
    private long written;
    private int nextEntry;

    StreamWriter(Board board) {
        this.board = board;
        locations = new long[board.members()];
    }

    /**
     * Begins a call.
     *
     * @param mayUseReference without it, the source may change as soon as it is {@link #sentBytes}
     * @param pipelined whether readers wait idle, and so gain from small chunks; those that also write do not
     */
    void begin(boolean writes, boolean personal, boolean mayUseReference, boolean pipelined, long stamp) {
        this.pipelined = pipelined;
        enter(writes ? Phase.CLAIMING : Phase.DONE);
        this.personal = personal;
        this.mayUseReference = mayUseReference;
        this.stamp = stamp;
    }

    boolean isDone() {
        return isIn(Phase.DONE);
    }

    /** How much of a source for all readers has been copied out. */
    long sentBytes() {
        return isDone() ? Long.MAX_VALUE : isIn(Phase.STREAMING) ? written : 0;
    }

    /** Publishes the next chunk; false if it had to wait. */
    boolean advance(IoVec source) {
        if (isIn(Phase.CLAIMING)) {
            if (!board.isCellFree()) {
                return false;
            }
            layOut(source);
        }
        if (isIn(Phase.AWAITING_READERS)) {
            enter(board.haveAllFinishedThisCall() ? Phase.DONE : Phase.AWAITING_READERS);
            return isDone();
        }
        return !isDone() && publishChunk(source);
    }

    private void layOut(IoVec source) {
        streamStart = board.streamEnd();
        long offset = directoryBytes();
        usesReference = false;
        for (int entry = 0; entry < entries(); entry++) {
            int block = blockOf(entry);
            long length = source.length(block);
            long reference = mayUseReference && length >= SMALLEST_REFERENCE
                    ? board.region().referenceTo(source.base(block), source.address(block))
                    : -1;
            if (reference >= 0 && !board.bypass().beatsReference(length)) {
                locations[entry] = Location.inHeap(reference);
                usesReference = true;
            } else {
                locations[entry] = Location.inSlots(streamStart, offset);
                offset += BitUtil.align(length, Memory.CACHE_LINE);
            }
        }
        streamBytes = offset;
        board.openStream(offset);
        written = 0;
        nextEntry = 0;
        enter(Phase.LAID_OUT);
    }

    private boolean publishChunk(IoVec source) {
        long share = streamBytes / CHUNKS_PER_STREAM & -SMALLEST_CHUNK;
        long least = board.bypass().isLikely() ? CacheBypass.PREFERRED_CHUNK_BYTES : SMALLEST_CHUNK;
        long chunk = pipelined ? Math.min(LARGEST_CHUNK, Math.max(least, share)) : TURN_BYTES;
        long end = Math.min(streamBytes, Math.max(written, directoryBytes()) + chunk);
        if (!board.isWritable(streamStart + end)) {
            return false;
        }
        copyIn(source, end);
        long cell = board.ownCell();
        if (isIn(Phase.LAID_OUT)) {
            writeDirectory(source, cell);
            board.release(end, stamp);
        } else {
            board.releaseBytes(cell, end);
        }
        written = end;
        enter(end < streamBytes ? Phase.STREAMING : usesReference ? Phase.AWAITING_READERS : Phase.DONE);
        if (end == streamBytes) {
            board.claimNextCell();
        }
        return true;
    }

    /** Fills the stream from {@link #written} up to an offset. */
    private void copyIn(IoVec source, long end) {
        for (; nextEntry < entries(); nextEntry++) {
            if (Location.kind(locations[nextEntry]) != Location.SLOTS) {
                continue;
            }
            int block = blockOf(nextEntry);
            long blockStart = Location.offset(locations[nextEntry]);
            long blockEnd = blockStart + source.length(block);
            long stop = Math.min(end, blockEnd);
            for (long at = Math.max(written, blockStart); at < stop; ) {
                long bytes = Math.min(stop - at, Board.beforeWrap(streamStart + at));
                long slot = board.slotAt(board.member(), streamStart + at);
                board.bypass().copy(source.base(block), source.address(block) + at - blockStart, slot, bytes);
                at += bytes;
            }
            if (blockEnd > end) {
                return;
            }
        }
    }

    private void writeDirectory(IoVec source, long cell) {
        boolean inCell = directoryBytes() == 0;
        for (int entry = 0; entry < entries(); entry++) {
            long offset = (long) entry * Layout.ENTRY_BYTES;
            long address = inCell
                    ? cell + Layout.CELL_DIRECTORY_OFFSET + offset
                    : board.slotAt(board.member(), streamStart + offset);
            Directory.put(address, locations[entry], source.length(blockOf(entry)));
        }
        if (!inCell) {
            Directory.put(cell + Layout.CELL_DIRECTORY_OFFSET, Location.inSlots(streamStart, 0), directoryBytes());
        }
    }

    private long directoryBytes() {
        return Directory.bytesInSlots(entries());
    }

    private int entries() {
        return personal ? board.members() - 1 : 1;
    }

    private int blockOf(int entry) {
        return personal ? board.readerOf(entry) : 0;
    }

    private boolean isIn(Phase wanted) {
        return phase == wanted.ordinal();
    }

    private void enter(Phase next) {
        phase = next.ordinal();
    }
}
