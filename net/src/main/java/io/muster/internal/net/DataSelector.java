package io.muster.internal.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** A selector that lets the thread that drives the data connections sleep until one of them can move. */
public final class DataSelector {
    private final Selector selector = Selector.open();

    /** Replaced, never changed, by the service thread. */
    private volatile SelectionKey[] keys = new SelectionKey[0];

    DataSelector() throws IOException {}

    /**
     * Returns when a connection has bytes to read or room for its backlog, when one is made or a peer's state changes,
     * on {@link #wakeUp} or an interrupt, or after the given time.
     */
    public void sleep(long millis) {
        try {
            for (SelectionKey key : keys) {
                if (key.isValid()) key.interestOps(((DataConnection) key.attachment()).interest());
            }
            selector.select(key -> {}, Math.max(1, millis));
        } catch (CancelledKeyException | ClosedSelectorException expected) {
            // A connection or the mesh has just been closed, which is reason enough to wake.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the current sleep, or else the next one. Any thread may call it. */
    public void wakeUp() {
        selector.wakeup();
    }

    void register(SocketChannel channel, DataConnection connection) throws IOException {
        SelectionKey[] more = Arrays.copyOf(keys, keys.length + 1);
        more[more.length - 1] = channel.register(selector, 0, connection);
        keys = more;
    }

    void close() {
        Reactor.closeQuietly(selector);
    }
}
