package io.muster.internal.net;

import io.muster.internal.os.IoVec;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Frames to and from one peer, in order. One thread at a time drives the public methods, none of which blocks or
 * allocates.
 */
public final class DataConnection {
    private final FrameFormat format;
    private final DataSelector selector;
    private final Runnable whenRequested;
    private final Consumer<String> whenBroken;
    private boolean requested;

    /** Written by the service thread, which never sets {@link #open} after {@link #finished}. */
    private volatile @Nullable Open open;

    private volatile boolean finished;

    /** Nobody will read what is sent from now on. */
    private volatile boolean outputClosed;

    /** The writer's monitor is contended only when the mesh closes. */
    private record Open(SocketChannel channel, SocketInput input, FrameReader reader, FrameWriter writer) {}

    DataConnection(FrameFormat format, DataSelector selector, Runnable whenRequested, Consumer<String> whenBroken) {
        this.format = format;
        this.selector = selector;
        this.whenRequested = whenRequested;
        this.whenBroken = whenBroken;
    }

    /** Has the connection made in the background, if it is not there. */
    public void connect() {
        if (!requested) whenRequested.run();
        requested = true;
    }

    /**
     * Takes a whole frame, after which its memory is free again, or returns false and takes nothing. Frames for a peer
     * that has gone are dropped: its {@link PeerState} tells of that.
     */
    public boolean trySend(long[] header, IoVec data, long from, int length) {
        if (outputClosed) return true;
        Open now = open;
        if (now == null) {
            connect();
            return false;
        }
        synchronized (now.writer) {
            try {
                return now.writer.trySend(header, data, from, length);
            } catch (IOException e) {
                return failWriting(e);
            }
        }
    }

    /** Returns true once all that was sent is with the kernel. Until then, the peer may be waiting for it. */
    public boolean flush() {
        Open now = open;
        if (now == null || outputClosed) return true;
        synchronized (now.writer) {
            try {
                return now.writer.flush();
            } catch (IOException e) {
                return failWriting(e);
            }
        }
    }

    private boolean failWriting(IOException e) {
        outputClosed = true;
        whenBroken.accept("failed: " + SocketConnection.describe(e));
        return true;
    }

    /** Moves to the next frame, if it has come, and fills in its header. What is unread of the last is skipped. */
    public boolean nextFrame(long[] header) {
        Open now = open;
        return now != null && now.reader.nextFrame(header);
    }

    /** The bytes of the current frame's payload that have not been read. */
    public int remaining() {
        Open now = open;
        return now == null ? 0 : now.reader.remaining();
    }

    /** Moves up to {@code max} bytes of the current frame's payload, as far as they have come; returns how many. */
    public long read(@Nullable Object base, long address, long max) {
        Open now = open;
        return now == null ? 0 : now.reader.read(base, address, max);
    }

    /** Whether reading has met the end, so that nothing more can arrive. */
    public boolean drained() {
        boolean wasFinished = finished;
        Open now = open;
        return now == null ? wasFinished : now.reader.drained();
    }

    public boolean isConnected() {
        return open != null;
    }

    /** The events that the driving thread should wake for. */
    int interest() {
        Open now = open;
        if (now == null) return 0;
        int writing = !outputClosed && now.writer.hasBacklog() ? SelectionKey.OP_WRITE : 0;
        return writing | (now.reader.drained() ? 0 : SelectionKey.OP_READ);
    }

    // The rest is for the service thread.

    void attach(SocketChannel channel) throws IOException {
        SocketInput input = new SocketInput(channel, whenBroken);
        FrameReader reader = new FrameReader(input, format);
        selector.register(channel, this);
        open = new Open(channel, input, reader, new FrameWriter(channel, format));
        selector.wakeUp();
    }

    /** Sends the end of the stream, dropping any backlog. */
    void stopSending() {
        outputClosed = true;
        Open now = open;
        if (now == null) return;
        try {
            now.channel.shutdownOutput();
        } catch (IOException ignored) {
            // The connection is gone already.
        }
    }

    /** See {@link SocketInput#bufferInput}. */
    boolean bufferInput() {
        Open now = open;
        return now == null || now.input.bufferInput();
    }

    /** Nothing more will arrive; what has been buffered can still be read. */
    void finish() {
        stopSending();
        finished = true;
        Open now = open;
        if (now != null) Reactor.closeQuietly(now.channel);
        selector.wakeUp();
    }

    void release() {
        finish();
        Open now = open;
        if (now == null) return;
        open = null;
        now.input.release();
        now.reader.release();
        synchronized (now.writer) {
            now.writer.release();
        }
    }
}
