package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import io.muster.internal.shm.pipe.Pipe;
import org.jspecify.annotations.Nullable;

/** A link through shared memory. */
public final class PipeLink implements Link {
    private final Pipe.Writer writer;
    private final Pipe.Reader reader;

    /** The payload of the frame that is being read, and how much of it is left. */
    private int payloadBytes;

    private int remaining;

    public PipeLink(Pipe.Writer writer, Pipe.Reader reader) {
        this.writer = writer;
        this.reader = reader;
    }

    /** Writes an eager message of one frame, if it is that short and there is room. */
    boolean trySendWhole(long context, int tag, long check, @Nullable Object base, long address, long bytes) {
        long header = bytes <= writer.largestPayload(bytes) ? writer.claim((int) bytes) : 0;
        if (header != 0) {
            writer.write(0, base, address, bytes);
            Header.write(null, header, Header.EAGER, tag, context, check, bytes);
            writer.commit((int) bytes);
        }
        return header != 0;
    }

    /** Reads the next frame if it is the whole of such an eager message and fits. Returns its size, or else -1. */
    long tryReceiveWhole(long context, int tag, long check, @Nullable Object base, long address, long room, int polls) {
        int bytes = remaining == 0 ? reader.next(polls) : -1;
        if (bytes < 0 || bytes > room || !Header.isEager(reader.header(), tag, context, check, bytes)) {
            return -1;
        }
        reader.read(0, base, address, bytes);
        reader.finish(bytes);
        return bytes;
    }

    void clearWhileIdle() {
        writer.clearWhileIdle();
    }

    @Override
    public int largestPayload(long messageBytes) {
        return writer.largestPayload(messageBytes);
    }

    @Override
    public boolean trySend(Header header, IoVec data, long from, int length) {
        long address = writer.claim(length);
        if (address == 0) {
            return false;
        }
        for (long at = from, end = from + length; at < end; ) {
            Object base = data.base(data.seek(at));
            long bytes = Math.min(data.restOf(at), end - at);
            writer.write(at - from, base, data.addressOf(at), bytes);
            at += bytes;
        }
        header.write(null, address);
        writer.commit(length);
        return true;
    }

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean nextFrame(Header header) {
        int bytes = reader.next(0);
        if (bytes < 0) {
            return false;
        }
        header.read(null, reader.header());
        payloadBytes = bytes;
        remaining = bytes;
        if (bytes == 0) {
            reader.finish(0);
        }
        return true;
    }

    @Override
    public int remaining() {
        return remaining;
    }

    @Override
    public long read(@Nullable Object base, long address, long most) {
        int bytes = (int) Math.min(most, remaining);
        reader.read(payloadBytes - remaining, base, address, bytes);
        remaining -= bytes;
        if (bytes > 0 && remaining == 0) {
            reader.finish(payloadBytes);
        }
        return bytes;
    }
}
