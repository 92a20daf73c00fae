package io.muster.internal.shm.board;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** The reading side of a board call: where each writer's block for this member lies, and how much of it is there. */
final class StreamReader {
    private static final long UNSEEN = -1;

    /** Beyond any stream, yet safe to add a position to. */
    static final long NOTHING_NEEDED = Long.MAX_VALUE / 2;

    private final Board board;
    private final long[] locations;
    private long stamp;
    private boolean personal;

    StreamReader(Board board) {
        this.board = board;
        locations = new long[board.members()];
    }

    void begin(boolean personal, long stamp) {
        this.personal = personal;
        this.stamp = stamp;
    }

    void expect(int writer) {
        locations[writer] = UNSEEN;
    }

    boolean hasSeen(int writer) {
        return locations[writer] != UNSEEN;
    }

    /**
     * Whether an expected writer has published.
     *
     * @throws Mismatch if it is in another call, or its block has another length
     */
    boolean sees(int writer, long expectedBytes) {
        if (!hasSeen(writer) && board.isReleased(board.cellOf(writer))) {
            locations[writer] = locate(writer, expectedBytes);
        }
        return hasSeen(writer);
    }

    private long locate(int writer, long expectedBytes) {
        long cell = board.cellOf(writer);
        if (!Directory.agrees(cell, stamp)) {
            throw Mismatch.ofDigests(board.rankOf(writer));
        }
        long entry = Directory.entryFor(board, writer, cell, personal);
        long length = Directory.length(entry);
        if (length != expectedBytes) {
            throw new Mismatch(board.rankOf(writer), length, expectedBytes);
        }
        long location = Directory.location(entry);
        if (location == 0) {
            throw new IllegalStateException("the region was closed while it was being read.");
        }
        return location;
    }

    /** How much of a seen block may be read; it can be negative, or beyond the block's end. */
    long readyBytes(int writer) {
        long location = locations[writer];
        return Location.kind(location) == Location.SLOTS
                ? Board.readyBytes(board.cellOf(writer)) - Location.offset(location)
                : Long.MAX_VALUE;
    }

    long addressOf(int writer, long offset) {
        long location = locations[writer];
        return switch (Location.kind(location)) {
            case Location.INLINE -> board.cellOf(writer) + Location.offset(location) + offset;
            case Location.SLOTS -> board.slotAt(writer, Location.position(location) + offset);
            default -> board.region().addressOf(Location.offset(location) + offset);
        };
    }

    /** How many bytes lie in one run from {@link #addressOf}. */
    long contiguousBytes(int writer, long offset) {
        long location = locations[writer];
        return Location.kind(location) == Location.SLOTS
                ? Board.beforeWrap(Location.position(location) + offset)
                : Long.MAX_VALUE;
    }

    void copyOut(int writer, long offset, @Nullable Object base, long address, long bytes) {
        long first = Math.min(bytes, contiguousBytes(writer, offset));
        Memory.copy(null, addressOf(writer, offset), base, address, first);
        if (first < bytes) {
            Memory.copy(null, addressOf(writer, offset + first), base, address + first, bytes - first);
        }
    }

    /** The offset in a writer's stream that this member still needs, once it has read so much of its block. */
    long neededFrom(int writer, long bytesRead) {
        long location = locations[writer];
        if (location == UNSEEN) {
            return 0;
        }
        return Location.kind(location) == Location.SLOTS ? Location.offset(location) + bytesRead : NOTHING_NEEDED;
    }
}
