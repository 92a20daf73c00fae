package io.muster.internal.net;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;

/**
 * Writes each frame with one system call. Every byte of a frame has its place in the staging buffer, but large
 * off-heap segments leave a hole there and go out from where they lie. Only unsent bytes are copied into it.
 */
final class FrameWriter {
    private static final int MOST_RANGES = 16;

    private final GatheringByteChannel channel;
    private final int maxBytes;
    private final NativeBlock staging;
    private final ByteBuffer[] ranges = new ByteBuffer[MOST_RANGES];
    private final ByteBuffer backlog;

    FrameWriter(GatheringByteChannel channel, FrameFormat format) {
        this.channel = channel;
        maxBytes = format.maxBytes();
        staging = new NativeBlock(FrameFormat.PREFIX_BYTES + (long) maxBytes);
        for (int i = 0; i < ranges.length; i++) ranges[i] = Memory.wrap(staging.address(), 0, staging);
        backlog = Memory.wrap(staging.address(), 0, staging);
    }

    /** Takes the whole frame, or returns false and takes none of it. */
    boolean trySend(long[] header, IoVec data, long from, int length) throws IOException {
        if (length < 0 || length > maxBytes) {
            throw new IllegalArgumentException("A frame carries 0 to " + maxBytes + " bytes, not " + length + ".");
        }
        if (!flush()) return false;
        long start = staging.address();
        Memory.putLong(start, FrameFormat.firstWord(length));
        for (int word = 0; word < FrameFormat.HEADER_WORDS; word++) {
            Memory.putLong(start + (word + 1L) * Long.BYTES, header[word]);
        }
        int total = FrameFormat.PREFIX_BYTES + length;
        int count = gather(data, from, total);
        long written = count == 1 ? channel.write(ranges[0]) : channel.write(ranges, 0, count);
        if (written < total) keepRest(count, (int) written, total);
        return true;
    }

    /** Returns the number of ranges that make up the frame. */
    private int gather(IoVec data, long from, int total) {
        long start = staging.address();
        int count = 0;
        int stagedFrom = 0;
        for (int at = FrameFormat.PREFIX_BYTES; at < total; ) {
            long offset = from + at - FrameFormat.PREFIX_BYTES;
            Object base = data.base(data.seek(offset));
            int step = (int) Math.min(data.restOf(offset), total - at);
            // Room is needed for the staged range before this segment, the segment, and a staged range after it.
            if (base == null && step >= FrameFormat.DIRECT_BYTES && count + 3 <= MOST_RANGES) {
                if (stagedFrom < at) Memory.point(ranges[count++], start + stagedFrom, at - stagedFrom);
                Memory.point(ranges[count++], data.addressOf(offset), step);
                stagedFrom = at + step;
            } else {
                Memory.copy(base, data.addressOf(offset), null, start + at, step);
            }
            at += step;
        }
        if (stagedFrom < total) Memory.point(ranges[count++], start + stagedFrom, total - stagedFrom);
        return count;
    }

    private void keepRest(int count, int written, int total) {
        long place = staging.address();
        for (int i = 0; i < count; i++) {
            ByteBuffer range = ranges[i];
            long address = Memory.addressOf(range);
            if (address != place) {
                Memory.copy(null, address + range.position(), null, place + range.position(), range.remaining());
            }
            place += range.capacity();
        }
        Memory.point(backlog, staging.address() + written, total - written);
    }

    /** Returns true once everything is with the kernel. */
    boolean flush() throws IOException {
        if (hasBacklog()) channel.write(backlog);
        return !hasBacklog();
    }

    boolean hasBacklog() {
        return backlog.hasRemaining();
    }

    void release() {
        backlog.limit(0);
        staging.discard();
    }
}
