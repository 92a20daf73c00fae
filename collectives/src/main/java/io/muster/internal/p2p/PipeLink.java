package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import io.muster.internal.shm.pipe.Pipe;
import org.jspecify.annotations.Nullable;

/** A link through shared memory. */
public final class PipeLink implements Link {
    private static final int EAGER_LIMIT = 64 << 10;

    private final Pipe.Writer writer;
    private final Pipe.Reader reader;

    public PipeLink(Pipe.Writer writer, Pipe.Reader reader) {
        this.writer = writer;
        this.reader = reader;
    }

    @Override
    public int largestPayload() {
        return writer.largestPayload();
    }

    @Override
    public int eagerLimit() {
        return EAGER_LIMIT;
    }

    @Override
    public boolean trySend(Header header, IoVec data, long from, int length) {
        long address = writer.claim(data, from, length);
        if (address == 0) {
            return false;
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
        long address = reader.next();
        if (address == 0) {
            return false;
        }
        header.read(null, address);
        finishIfRead();
        return true;
    }

    @Override
    public int remaining() {
        return reader.remaining();
    }

    @Override
    public long read(@Nullable Object base, long address, long most) {
        int bytes = (int) Math.min(most, reader.remaining());
        if (bytes > 0) {
            reader.read(base, address, bytes);
            finishIfRead();
        }
        return bytes;
    }

    private void finishIfRead() {
        if (reader.remaining() == 0) {
            reader.finish();
        }
    }
}
