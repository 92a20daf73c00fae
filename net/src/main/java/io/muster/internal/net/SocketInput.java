package io.muster.internal.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ScatteringByteChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The bytes that arrive on a data connection. When the peer leaves, the service thread buffers what is still on its
 * way, because the peer's kernel would drop it on a reset, after a few minutes, or with its container. That is at most
 * what the two kernels' socket buffers hold.
 */
final class SocketInput implements FrameReader.Source {
    private static final int CHUNK_BYTES = 64 << 10;

    private final ScatteringByteChannel channel;
    private final Consumer<String> whenEnded;
    private final Queue<ByteBuffer> buffered = new ArrayDeque<>();
    private boolean ended;

    SocketInput(ScatteringByteChannel channel, Consumer<String> whenEnded) {
        this.channel = channel;
        this.whenEnded = whenEnded;
    }

    /** The monitor keeps the stream in order, and is contended only during {@link #bufferInput}. */
    @Override
    public synchronized long read(ByteBuffer[] targets, int count) {
        ByteBuffer chunk = buffered.peek();
        if (chunk == null) return readChannel(targets, count);
        int bytes = Math.min(chunk.remaining(), targets[0].remaining());
        targets[0].put(chunk.slice(chunk.position(), bytes));
        if (!chunk.position(chunk.position() + bytes).hasRemaining()) buffered.remove();
        return bytes;
    }

    /** Takes what has arrived out of the kernel. Returns true at the end of the stream. */
    synchronized boolean bufferInput() {
        ByteBuffer[] chunk = {ByteBuffer.allocate(CHUNK_BYTES)};
        while (readChannel(chunk, 1) > 0) {
            buffered.add(ByteBuffer.allocate(chunk[0].position())
                    .put(chunk[0].flip())
                    .flip());
            chunk[0].clear();
        }
        return ended;
    }

    private long readChannel(ByteBuffer[] targets, int count) {
        if (ended) return -1;
        try {
            long bytes = count == 1 ? channel.read(targets[0]) : channel.read(targets, 0, count);
            if (bytes < 0) end("was closed");
            return bytes;
        } catch (IOException e) {
            end("failed: " + SocketConnection.describe(e));
            return -1;
        }
    }

    @Override
    public synchronized void corrupt(String description) {
        buffered.clear();
        end("is corrupt: " + description);
    }

    synchronized void release() {
        ended = true;
        buffered.clear();
    }

    private void end(String how) {
        ended = true;
        whenEnded.accept(how);
    }
}
