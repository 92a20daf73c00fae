package io.muster.internal.net;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into frames. Small ones pass through a buffer; large payloads go straight to off-heap targets. */
final class FrameReader {
    /** Heap targets are filled through the buffer, so this sets their bytes per system call. */
    private static final int LEAST_BUFFER_BYTES = 128 << 10;

    private final Source source;
    private final FrameFormat format;
    private final NativeBlock buffer;
    private final int capacity;
    private final ByteBuffer[] targets = new ByteBuffer[2];

    /** The unread bytes of the buffer lie between these. */
    private int head;

    private int tail;

    private int unread;
    private boolean ended;

    interface Source {
        /** Fills the first {@code count} targets with what has arrived. Returns the bytes, or -1 at the end. */
        long read(ByteBuffer[] targets, int count);

        /** Hears that the stream makes no sense. */
        void corrupt(String description);
    }

    FrameReader(Source source, FrameFormat format) {
        this.source = source;
        this.format = format;
        capacity = Math.max(LEAST_BUFFER_BYTES, 2 * (FrameFormat.PREFIX_BYTES + format.wholeBytes()));
        buffer = new NativeBlock(capacity);
        targets[0] = Memory.wrap(buffer.address(), 0, buffer);
        targets[1] = Memory.wrap(buffer.address(), 0, buffer);
    }

    /** Moves to the next frame, if it has come, and skips what is unread of this one. */
    boolean nextFrame(long[] header) {
        while (unread > 0) {
            if (head == tail && !fill(unread)) return false;
            consume(Math.min(unread, tail - head));
        }
        // Reading further ahead would copy more of a large payload that could go straight to its target.
        int readAhead = FrameFormat.PREFIX_BYTES + format.wholeBytes();
        if (!holdsFrame() && !(fill(readAhead) && holdsFrame())) return false;
        long start = buffer.address() + head;
        unread = format.lengthIn(Memory.getLong(start));
        for (int word = 0; word < FrameFormat.HEADER_WORDS; word++) {
            header[word] = Memory.getLong(start + (word + 1L) * Long.BYTES);
        }
        head += FrameFormat.PREFIX_BYTES;
        return true;
    }

    private boolean holdsFrame() {
        int payloadHeld = tail - head - FrameFormat.PREFIX_BYTES;
        if (payloadHeld < 0) return false;
        long firstWord = Memory.getLong(buffer.address() + head);
        int next = format.lengthIn(firstWord);
        if (next < 0) {
            head = tail;
            ended = true;
            source.corrupt("a frame begins with 0x" + Long.toHexString(firstWord));
            return false;
        }
        return next <= payloadHeld || next > format.wholeBytes();
    }

    int remaining() {
        return unread;
    }

    /** Moves up to {@code max} bytes of this frame's payload, as far as they have come, and returns how many. */
    long read(@Nullable Object base, long address, long max) {
        int wanted = (int) Math.min(max, unread);
        int done = copyOut(base, address, wanted);
        int rest = wanted - done;
        if (rest == 0) return done;
        if (base == null && rest >= FrameFormat.DIRECT_BYTES) return (long) done + readDirect(address + done, rest);
        return fill(unread + FrameFormat.PREFIX_BYTES) ? (long) done + copyOut(base, address + done, rest) : done;
    }

    private int copyOut(@Nullable Object base, long address, int wanted) {
        int bytes = Math.min(wanted, tail - head);
        Memory.copy(null, buffer.address() + head, base, address, bytes);
        consume(bytes);
        return bytes;
    }

    private void consume(int bytes) {
        head += bytes;
        unread -= bytes;
    }

    /** The call that ends a payload also fetches the next frame's prefix. */
    private int readDirect(long address, int wanted) {
        Memory.point(targets[0], address, wanted);
        Memory.point(targets[1], buffer.address(), FrameFormat.PREFIX_BYTES);
        int received = receive(wanted == unread ? 2 : 1);
        int payload = Math.min(received, wanted);
        unread -= payload;
        head = 0;
        tail = received - payload;
        return payload;
    }

    /** Reads once, until the buffer holds at most so many bytes. Returns whether any came. */
    private boolean fill(int atMost) {
        int held = tail - head;
        if (head > 0) Memory.copy(null, buffer.address() + head, null, buffer.address(), held);
        head = 0;
        Memory.point(targets[0], buffer.address() + held, Math.min(atMost, capacity) - held);
        tail = held + receive(1);
        return tail > held;
    }

    private int receive(int count) {
        long received = ended ? -1 : source.read(targets, count);
        ended = received < 0;
        return (int) Math.max(0, received);
    }

    /** Whether the stream has ended and nothing that came is left to deliver. A frame cut short counts as nothing. */
    boolean drained() {
        return ended && (unread > 0 ? head == tail : !holdsFrame());
    }

    void release() {
        buffer.discard();
    }
}
