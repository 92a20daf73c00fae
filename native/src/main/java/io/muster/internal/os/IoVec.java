package io.muster.internal.os;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable list of memory ranges, like the {@code iovec} array of {@code readv}, which can also be read and written as one run of bytes. */
public final class IoVec {
    public static final int ASCENDING = -1;
    public static final int UNORDERED = -2;

    private @Nullable Object[] bases = new Object[1];
    private long[] addresses = new long[1];
    private long[] lengths = new long[1];
    private int count;
    private long bytes;

    /** Where the last {@link #seek} ended, so that a walk from front to back takes linear time. */
    private int cursor;

    private long cursorStart;

    public int count() {
        return count;
    }

    public long bytes() {
        return bytes;
    }

    public @Nullable Object base(int piece) {
        return bases[piece];
    }

    public long address(int piece) {
        return addresses[piece];
    }

    /** The length of a piece; 0 past the last, so that an unused operand has empty blocks. */
    public long length(int piece) {
        return piece < count ? lengths[piece] : 0;
    }

    /** Empties the list. The arrays that it named stay reachable until they are replaced or {@link #forget}. */
    public IoVec clear() {
        count = 0;
        bytes = 0;
        cursor = 0;
        cursorStart = 0;
        return this;
    }

    /** Empties the list and lets go of the arrays that it named. */
    public void forget() {
        Arrays.fill(bases, null);
        clear();
    }

    /** Adds one piece, even an empty one. */
    public void add(@Nullable Object base, long address, long length) {
        int piece = count;
        if (piece == lengths.length) {
            grow(2 * piece);
        }
        // Storing a reference can cost a fence in the collector's write barrier.
        if (bases[piece] != base) {
            bases[piece] = base;
        }
        addresses[piece] = address;
        lengths[piece] = length;
        bytes += length;
        count = piece + 1;
    }

    /** Replaces the list by so many blocks of one length, each behind the one before. */
    public void setEqualBlocks(@Nullable Object base, long address, long length, int blocks) {
        clear();
        for (int block = 0; block < blocks; block++) {
            add(base, address + block * length, length);
        }
    }

    /**
     * Replaces the list by blocks of one run of elements, unless one lies outside it; then returns that block's index.
     *
     * @param offsets null for blocks that follow one another
     * @return else {@link #ASCENDING} if each block starts at or after the end of the one before, or {@link #UNORDERED}
     */
    public int setBlocks(
            @Nullable Object base, long address, long elements, int shift, long[] counts, long @Nullable [] offsets) {
        int blocks = counts.length;
        if (blocks > lengths.length) {
            grow(blocks);
        }
        long end = 0;
        long sum = 0;
        long backwards = 0;
        // Not a counted loop, which the compiler would lay out for many rounds at the cost of the first.
        for (int block = 0; block != blocks; block = Math.incrementExact(block)) {
            long length = counts[block];
            long offset = offsets == null ? end : offsets[block];
            if ((length | offset | elements - offset - length) < 0 || offset > elements) {
                clear();
                return block;
            }
            if (bases[block] != base) {
                bases[block] = base;
            }
            addresses[block] = address + (offset << shift);
            lengths[block] = length << shift;
            backwards |= offset - end;
            end = offset + length;
            sum += length;
        }
        count = blocks;
        bytes = sum << shift;
        cursor = 0;
        cursorStart = 0;
        return backwards < 0 ? UNORDERED : ASCENDING;
    }

    private void grow(int capacity) {
        bases = Arrays.copyOf(bases, capacity);
        addresses = Arrays.copyOf(addresses, capacity);
        lengths = Arrays.copyOf(lengths, capacity);
    }

    /** Adds a range to the run of bytes, as part of the last piece if it continues that. */
    public void append(@Nullable Object base, long address, long length) {
        int last = count - 1;
        if (last >= 0 && bases[last] == base && addresses[last] + lengths[last] == address) {
            lengths[last] += length;
            bytes += length;
        } else if (length > 0) {
            add(base, address, length);
        }
    }

    /** The piece that holds a byte of the run; {@link #addressOf} and {@link #restOf} then describe that byte. */
    public int seek(long offset) {
        if (offset < cursorStart) {
            cursor = 0;
            cursorStart = 0;
        }
        while (offset >= cursorStart + lengths[cursor]) {
            cursorStart += lengths[cursor++];
        }
        return cursor;
    }

    public long addressOf(long soughtOffset) {
        return addresses[cursor] + soughtOffset - cursorStart;
    }

    /** The bytes from there to the end of the piece. */
    public long restOf(long soughtOffset) {
        return cursorStart + lengths[cursor] - soughtOffset;
    }

    /** Copies part of the run out. */
    public void read(long offset, @Nullable Object toBase, long to, long length) {
        for (long done = 0; done < length; ) {
            long at = offset + done;
            Object base = bases[seek(at)];
            long step = Math.min(restOf(at), length - done);
            Memory.copy(base, addressOf(at), toBase, to + done, step);
            done += step;
        }
    }

    /** Overwrites part of the run. Bytes that are already in their place are left alone. */
    public void write(long offset, @Nullable Object fromBase, long from, long length) {
        for (long done = 0; done < length; ) {
            long at = offset + done;
            Object base = bases[seek(at)];
            long step = Math.min(restOf(at), length - done);
            if (base != fromBase || addressOf(at) != from + done) {
                Memory.copy(fromBase, from + done, base, addressOf(at), step);
            }
            done += step;
        }
    }

    /** Copies the whole run to the front of another. */
    public void copyTo(IoVec target) {
        long offset = 0;
        for (int piece = 0; piece < count; piece++) {
            target.write(offset, bases[piece], addresses[piece], lengths[piece]);
            offset += lengths[piece];
        }
    }
}
