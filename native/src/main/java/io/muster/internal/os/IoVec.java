package io.muster.internal.os;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reusable list of memory ranges, like the {@code iovec} array of {@code readv}, which can also be read and written
 * as one run of bytes.
 *
 * <p>Most lists are one range, or equal ones that follow each other. Those are kept as a base, an address and a stride,
 * and touch no array. References are stored only when they change, since the collector's write barrier can cost a
 * fence.
 */
public final class IoVec {
    public static final int ASCENDING = -1;
    public static final int UNORDERED = -2;

    private boolean strided = true;
    private @Nullable Object base;
    private long address;
    private long stride;

    private @Nullable Object[] bases = {};
    private long[] addresses = {};
    private long[] lengths = {};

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

    public @Nullable Object base(int range) {
        return strided ? base : bases[range];
    }

    public long address(int range) {
        return strided ? address + range * stride : addresses[range];
    }

    /** The length of a range; 0 past the last, so that an unused operand has empty blocks. */
    public long length(int range) {
        return range >= count ? 0 : strided ? stride : lengths[range];
    }

    public long longest() {
        long longest = length(0);
        for (int range = 1; !strided && range < count; range++) {
            longest = Math.max(longest, lengths[range]);
        }
        return longest;
    }

    /** Whether a range of this list and one of another are the same memory. */
    public boolean isSame(int range, IoVec other, int otherRange) {
        return address(range) == other.address(otherRange)
                && base(range) == other.base(otherRange)
                && length(range) == other.length(otherRange);
    }

    /** Empties the list. The arrays that it named stay reachable until they are replaced or {@link #forget}. */
    public IoVec clear() {
        strided = true;
        count = 0;
        bytes = 0;
        return this;
    }

    /** Empties the list and lets go of the arrays that it named. */
    public void forget() {
        base = null;
        Arrays.fill(bases, null);
        clear();
    }

    /** Replaces the list by one range. */
    public void set(@Nullable Object rangeBase, long rangeAddress, long length) {
        setEqualBlocks(rangeBase, rangeAddress, length, 1);
    }

    /** Replaces the list by so many blocks of one length, each behind the one before. */
    public void setEqualBlocks(@Nullable Object firstBase, long firstAddress, long length, int blocks) {
        if (base != firstBase) {
            base = firstBase;
        }
        address = firstAddress;
        stride = length;
        strided = true;
        count = blocks;
        bytes = length * blocks;
    }

    /**
     * Replaces the list by blocks of one run of elements, unless one lies outside it; then returns that block's index.
     *
     * @param offsets null for blocks that follow one another
     * @return else {@link #ASCENDING} if each block starts at or after the end of the one before, or {@link #UNORDERED}
     */
    public int setBlocks(
            @Nullable Object runBase, long run, long elements, int shift, long[] counts, long @Nullable [] offsets) {
        int blocks = counts.length;
        ensureCapacity(blocks);
        long end = 0;
        long sum = 0;
        long backwards = 0;
        // Not a counted loop, which the compiler would lay out for many rounds at the cost of the first.
        for (int block = 0; block != blocks; block = Math.incrementExact(block)) {
            long length = counts[block];
            long offset = offsets == null ? end : offsets[block];
            if ((length | offset | (elements - offset - length)) < 0 || offset > elements) {
                clear();
                return block;
            }
            put(block, runBase, run + (offset << shift), length << shift);
            backwards |= offset - end;
            end = offset + length;
            sum += length;
        }
        count = blocks;
        bytes = sum << shift;
        leaveStrided();
        return backwards < 0 ? UNORDERED : ASCENDING;
    }

    /** Adds one range, even an empty one. */
    public void add(@Nullable Object rangeBase, long rangeAddress, long length) {
        if (count == 0) {
            set(rangeBase, rangeAddress, length);
            return;
        }
        ensureCapacity(count + 1);
        if (strided) {
            for (int range = 0; range < count; range++) {
                put(range, base, address(range), stride);
            }
            leaveStrided();
        }
        put(count++, rangeBase, rangeAddress, length);
        bytes += length;
    }

    /** Adds a range to the run of bytes, as part of the last one if it continues that. */
    public void append(@Nullable Object rangeBase, long rangeAddress, long length) {
        int last = count - 1;
        boolean continues = last >= 0 && base(last) == rangeBase && address(last) + length(last) == rangeAddress;
        if (continues && last == 0) {
            set(rangeBase, address(0), bytes + length);
        } else if (continues && !strided) {
            lengths[last] += length;
            bytes += length;
        } else if (length > 0) {
            add(rangeBase, rangeAddress, length);
        }
    }

    /** The range that holds a byte of the run; {@link #addressOf} and {@link #restOf} then describe that byte. */
    public int seek(long offset) {
        if (offset >= bytes) {
            throw new IndexOutOfBoundsException("byte " + offset + " is outside a run of " + bytes + ".");
        }
        if (offset < cursorStart || strided) {
            cursor = 0;
            cursorStart = 0;
        }
        while (offset >= cursorStart + length(cursor)) {
            cursorStart += length(cursor++);
        }
        return cursor;
    }

    public long addressOf(long soughtOffset) {
        return address(cursor) + soughtOffset - cursorStart;
    }

    /** The bytes from there to the end of the range. */
    public long restOf(long soughtOffset) {
        return cursorStart + length(cursor) - soughtOffset;
    }

    /** Copies part of the run out. */
    public void read(long offset, @Nullable Object toBase, long to, long length) {
        if (strided && offset + length <= bytes) {
            Memory.copy(base, address + offset, toBase, to, length);
            return;
        }
        for (long done = 0; done < length; ) {
            long at = offset + done;
            Object from = base(seek(at));
            long step = Math.min(restOf(at), length - done);
            Memory.copy(from, addressOf(at), toBase, to + done, step);
            done += step;
        }
    }

    /** Overwrites part of the run. Bytes that are already in their place are left alone. */
    public void write(long offset, @Nullable Object fromBase, long from, long length) {
        for (long done = 0; done < length; ) {
            long at = offset + done;
            Object to = base(seek(at));
            long step = Math.min(restOf(at), length - done);
            if (to != fromBase || addressOf(at) != from + done) {
                Memory.copy(fromBase, from + done, to, addressOf(at), step);
            }
            done += step;
        }
    }

    /** Copies the whole run to the front of another. */
    public void copyTo(IoVec target) {
        long offset = 0;
        for (int range = 0; range < count; range++) {
            target.write(offset, base(range), address(range), length(range));
            offset += length(range);
        }
    }

    private void leaveStrided() {
        strided = false;
        cursor = 0;
        cursorStart = 0;
    }

    private void put(int range, @Nullable Object rangeBase, long rangeAddress, long length) {
        if (bases[range] != rangeBase) {
            bases[range] = rangeBase;
        }
        addresses[range] = rangeAddress;
        lengths[range] = length;
    }

    private void ensureCapacity(int ranges) {
        if (ranges > lengths.length) {
            int capacity = Math.max(ranges, 2 * lengths.length);
            bases = Arrays.copyOf(bases, capacity);
            addresses = Arrays.copyOf(addresses, capacity);
            lengths = Arrays.copyOf(lengths, capacity);
        }
    }
}
