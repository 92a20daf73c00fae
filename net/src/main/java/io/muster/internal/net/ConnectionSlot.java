package io.muster.internal.net;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one connection of a type between this rank and a peer, whichever of them opens it.
 *
 * <p>When both connect at once, an attempt that has not sent its proof gives way. If both have, the lower rank's wins.
 * Each side can tell this by itself, and a rank whose own attempt is stuck never refuses one that works.
 */
final class ConnectionSlot {
    private final Reactor reactor;
    private final Connector.Target target;
    private @Nullable Connector connector;
    private @Nullable SocketConnection socket;

    ConnectionSlot(Reactor reactor, Connector.Target target) {
        this.reactor = reactor;
        this.target = target;
    }

    /** The connection, unless it has not been made or has ended. */
    @Nullable
    SocketConnection socket() {
        return socket != null && socket.isOpen() ? socket : null;
    }

    boolean isConnecting() {
        return connector != null;
    }

    /** Whether the peer may already be using a connection that is not complete here. */
    boolean isCommitted() {
        return connector != null && connector.isCommitted();
    }

    /** Connects, unless a connection exists, existed or is under way. The handler must {@link #adopt} the socket. */
    void open(
            List<InetSocketAddress> addresses, Consumer<SocketConnection> whenConnected, Consumer<String> whenFailed) {
        if (socket != null || connector != null) return;
        connector = new Connector(reactor, target, whenConnected, () -> fail(whenFailed));
        connector.add(addresses);
    }

    HandshakeStatus checkIncoming() {
        boolean mineWins = isCommitted() && target.self().rank() < target.peer();
        return socket != null || mineWins ? HandshakeStatus.SIMULTANEOUS_OPEN : HandshakeStatus.ACCEPTED;
    }

    void adopt(SocketConnection connected) {
        stopConnecting();
        socket = connected;
        connected.onEnd(reason -> {});
    }

    private void fail(Consumer<String> whenFailed) {
        String tried = connector == null ? "" : connector.report();
        connector = null;
        whenFailed.accept(tried);
    }

    void stopConnecting() {
        if (connector != null) connector.cancel();
        connector = null;
    }

    void close() {
        stopConnecting();
        if (socket != null) socket.close();
    }
}
