package io.muster.internal.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/**
 * A socket served by a {@link Reactor}. It reads exactly what is expected and no more, so it can be handed to the
 * data path after the handshake. No callback runs inside the call that set it.
 */
final class SocketConnection {
    static final int MAX_MESSAGE_BYTES = 16 << 20;

    private static final int PROBES_PER_TIMEOUT = 10;

    private final SocketChannel channel;
    private final SelectionKey key;
    private final Queue<ByteBuffer> output = new ArrayDeque<>();
    private ByteBuffer input = ByteBuffer.allocate(0);
    private @Nullable Consumer<byte[]> whenFilled;
    private @Nullable Runnable whenConnected;
    private Consumer<CloseReason> whenEnded = reason -> {};
    private @Nullable IOException writeError;

    /**
     * How a connection ended.
     *
     * @param byPeer whether the other host closed or reset it; if not, the network failed
     */
    record CloseReason(@Nullable IOException error, boolean byPeer) {
        @Override
        public String toString() {
            return error == null ? "closed the connection" : describe(error);
        }
    }

    static String describe(IOException error) {
        return error.getMessage() == null ? error.toString() : error.getMessage();
    }

    private SocketConnection(SocketChannel channel, SelectionKey key) {
        this.channel = channel;
        this.key = key;
    }

    /** Takes over the channel, and closes it on failure. */
    static SocketConnection register(Reactor reactor, SocketChannel channel, Duration linkTimeout) throws IOException {
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            keepAlive(channel, (int) linkTimeout.toSeconds());
            SocketConnection socket = new SocketConnection(channel, reactor.register(channel, 0, () -> {}));
            socket.key.attach((Runnable) socket::serve);
            return socket;
        } catch (IOException e) {
            Reactor.closeQuietly(channel);
            throw e;
        }
    }

    /** The peer's kernel answers these probes, so a stopped process passes and a cut link does not. */
    private static void keepAlive(SocketChannel channel, int seconds) throws IOException {
        int interval = Math.max(1, seconds / PROBES_PER_TIMEOUT);
        channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, interval);
        channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, interval);
        channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, Math.max(1, seconds / interval - 1));
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    }

    SocketChannel channel() {
        return channel;
    }

    void connect(InetSocketAddress address, Runnable then) throws IOException {
        // A socket can connect to itself on an unused local port; this keeps it from blocking the real listener.
        channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
        whenConnected = then;
        key.interestOps(channel.connect(address) ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT);
    }

    /** Spares the other side the 40 ms of a delayed acknowledgement, in which a cut link would escape its probes. */
    void acknowledgeNow() {
        try {
            channel.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
        } catch (IOException ignored) {
            // The next read meets the same fault.
        }
    }

    void onEnd(Consumer<CloseReason> handler) {
        whenEnded = handler;
    }

    void expect(int bytes, Consumer<byte[]> then) {
        input = ByteBuffer.allocate(bytes);
        whenFilled = then;
        updateInterest();
    }

    /** From now on reads messages: a type byte, a length and a body. */
    void onMessage(BiConsumer<Byte, byte[]> handler) {
        expect(1 + Integer.BYTES, head -> {
            int length = ByteBuffer.wrap(head).getInt(1);
            if (length < 0 || length > MAX_MESSAGE_BYTES) {
                end(new ProtocolException("sent a message of " + length + " bytes"), false);
                return;
            }
            expect(length, body -> {
                onMessage(handler);
                handler.accept(head[0], body);
            });
        });
    }

    void sendMessage(byte type, byte[] body) {
        output.add(ByteBuffer.allocate(1 + Integer.BYTES).put(0, type).putInt(1, body.length));
        send(body);
    }

    void send(byte[] bytes) {
        output.add(ByteBuffer.wrap(bytes));
        write();
        updateInterest();
    }

    boolean isFlushed() {
        return output.isEmpty() || !isOpen();
    }

    boolean isOpen() {
        return channel.isOpen();
    }

    /** Closes without telling the end handler. */
    void close() {
        Reactor.closeQuietly(channel);
    }

    private void serve() {
        try {
            Runnable connected = whenConnected;
            if (connected != null) {
                if (!channel.finishConnect()) return;
                whenConnected = null;
                connected.run();
            }
            write();
            read();
            updateInterest();
        } catch (IOException e) {
            // The JDK gives this very class to a reset, and others to a timeout or a missing route.
            end(e, e.getClass() == SocketException.class);
        }
    }

    private void read() throws IOException {
        while (whenFilled != null && isOpen()) {
            Consumer<byte[]> then = whenFilled;
            if (input.hasRemaining() && channel.read(input) < 0) {
                end(writeError, true);
                return;
            }
            if (input.hasRemaining()) return;
            whenFilled = null;
            then.accept(input.array());
        }
    }

    /** An error waits until reading reaches the end, for the other side's last message may explain it. */
    private void write() {
        if (output.isEmpty()) return;
        try {
            channel.write(output.toArray(ByteBuffer[]::new));
            output.removeIf(buffer -> !buffer.hasRemaining());
        } catch (IOException e) {
            if (writeError == null) writeError = e;
            output.clear();
        }
    }

    private void updateInterest() {
        if (!key.isValid()) return;
        boolean reading = whenFilled != null;
        key.interestOps((reading ? SelectionKey.OP_READ : 0) | (output.isEmpty() ? 0 : SelectionKey.OP_WRITE));
    }

    private void end(@Nullable IOException error, boolean byPeer) {
        close();
        whenEnded.accept(new CloseReason(error, byPeer));
    }
}
