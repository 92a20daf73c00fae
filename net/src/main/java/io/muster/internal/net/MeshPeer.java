package io.muster.internal.net;

import io.muster.internal.net.PeerState.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * The connections to one other rank, run by the service thread. Other threads read only {@link #state} and {@link
 * #data}.
 */
final class MeshPeer {
    /** On the watch connection, last: the body is the failure notice, if there is one. */
    private static final byte GOODBYE = 1;

    private static final byte QUERY = 2;
    private static final byte STATUS = 3;
    private static final byte NOTICE = 4;

    /** How long the watch connection gets to explain why the data connection ended. */
    private static final long CAUSE_WAIT_MILLIS = 2000;

    private static final long RECHECK_MILLIS = 2;

    final DataConnection data;
    volatile PeerState state = PeerState.LIVE;

    private final Mesh mesh;
    private final Reactor reactor;
    private final int rank;
    private final List<InetSocketAddress> addresses;
    private final ConnectionSlot watch;
    private final ConnectionSlot control;
    private final ConnectionSlot frames;
    private final List<CompletableFuture<byte[]>> statusRequests = new ArrayList<>();
    private boolean queryInFlight;
    private boolean knowsNotice;
    private boolean dataRequested;
    private boolean leaving;
    private boolean sentGoodbye;

    MeshPeer(Mesh mesh, int rank, Contact contact, DataConnection data) {
        this.mesh = mesh;
        this.rank = rank;
        reactor = mesh.reactor;
        addresses = new ArrayList<>(contact.addresses());
        this.data = data;
        watch = newSlot(mesh, ConnectionType.WATCH, rank);
        control = newSlot(mesh, ConnectionType.CONTROL, rank);
        frames = newSlot(mesh, ConnectionType.DATA, rank);
    }

    private static ConnectionSlot newSlot(Mesh mesh, ConnectionType connectionType, int rank) {
        return new ConnectionSlot(
                mesh.reactor,
                new Connector.Target(mesh.config.self(), connectionType, rank, mesh.config.linkTimeout()));
    }

    private void connect(ConnectionType connectionType, Consumer<String> whenFailed) {
        slot(connectionType).open(addresses, socket -> adopt(connectionType, socket), whenFailed);
    }

    /** Starts to use a connection, whichever side opened it. */
    void adopt(ConnectionType connectionType, SocketConnection socket) {
        slot(connectionType).adopt(socket);
        switch (connectionType) {
            case WATCH -> watchConnected(socket);
            case CONTROL -> controlConnected(socket);
            default -> dataConnected(socket);
        }
    }

    ConnectionSlot slot(ConnectionType connectionType) {
        return connectionType == ConnectionType.WATCH
                ? watch
                : connectionType == ConnectionType.CONTROL ? control : frames;
    }

    void watch() {
        if (state.isLive()) connect(ConnectionType.WATCH, this::unreachable);
    }

    private void watchConnected(SocketConnection socket) {
        preferAddressOf(socket);
        socket.onMessage((type, notice) -> {
            receiveNotice(notice);
            end(PeerState.CLOSED);
        });
        socket.onEnd(reason -> end(
                reason.byPeer()
                        ? new PeerState(Kind.DEAD, "died: its connection ended without a goodbye")
                        : new PeerState(
                                Kind.UNREACHABLE,
                                "is cut off: the link to " + SocketAddresses.remoteHost(socket) + " failed (" + reason
                                        + ")")));
        if (mesh.notice().length > 0) sendNotice();
        if (dataRequested) requestData();
    }

    private void preferAddressOf(SocketConnection socket) {
        InetSocketAddress remote = (InetSocketAddress) socket.channel().socket().getRemoteSocketAddress();
        if (addresses.remove(remote)) addresses.add(0, remote);
    }

    /** Frames wait for the watch connection, so that whoever gets any also learns how their sender ends. */
    void requestData() {
        dataRequested = true;
        if (watch.socket() == null) {
            watch();
        } else if (state.isLive() && !leaving) {
            connect(ConnectionType.DATA, this::unreachable);
        }
    }

    private void dataConnected(SocketConnection socket) {
        try {
            data.attach(socket.channel());
        } catch (IOException e) {
            end(new PeerState(Kind.UNREACHABLE, "could not be connected: " + e.getMessage()));
        }
    }

    void dataBroke(String how) {
        reactor.after(
                CAUSE_WAIT_MILLIS, () -> end(new PeerState(Kind.UNREACHABLE, "is lost: its data connection " + how)));
    }

    void askStatus(CompletableFuture<byte[]> answer) {
        statusRequests.add(answer);
        watch();
        sendControlMessages();
    }

    /** Sends the failure notice, unless the peer has it. */
    void sendNotice() {
        if (!knowsNotice) sendControlMessages();
    }

    boolean isConnected() {
        return watch.socket() != null || control.socket() != null;
    }

    private void sendControlMessages() {
        SocketConnection socket = control.socket();
        if (!state.isLive()) {
            cancelStatusRequests();
        } else if (socket == null) {
            connect(ConnectionType.CONTROL, this::controlFailed);
        } else {
            if (!knowsNotice && mesh.notice().length > 0) {
                socket.sendMessage(NOTICE, mesh.notice());
                knowsNotice = true;
            }
            if (!queryInFlight && !statusRequests.isEmpty()) {
                socket.sendMessage(QUERY, new byte[0]);
                queryInFlight = true;
            }
        }
    }

    private void controlConnected(SocketConnection socket) {
        socket.onMessage((type, body) -> {
            switch (type) {
                case QUERY -> socket.sendMessage(STATUS, mesh.ownStatus());
                case STATUS -> completeStatusRequests(body);
                default -> receiveNotice(body);
            }
        });
        socket.onEnd(reason -> cancelStatusRequests());
        sendControlMessages();
    }

    private void receiveNotice(byte[] notice) {
        if (notice.length == 0) return;
        knowsNotice = true;
        mesh.receiveNotice(notice);
    }

    private void completeStatusRequests(byte[] status) {
        queryInFlight = false;
        statusRequests.forEach(request -> request.complete(status));
        statusRequests.clear();
    }

    private void cancelStatusRequests() {
        statusRequests.forEach(request -> request.cancel(false));
        statusRequests.clear();
    }

    /** A watched peer has its failure detected on the watch connection. */
    private void controlFailed(String tried) {
        cancelStatusRequests();
        if (watch.socket() == null) unreachable(tried);
    }

    private void unreachable(String tried) {
        end(new PeerState(Kind.UNREACHABLE, "has left or cannot be reached; tried " + tried));
    }

    private void end(PeerState last) {
        if (!state.isLive()) return;
        state = last;
        cancelStatusRequests();
        watch.stopConnecting();
        control.stopConnecting();
        data.stopSending();
        collectLastFrames(
                last.kind() == Kind.UNREACHABLE ? 0 : mesh.config.linkTimeout().toMillis());
        mesh.peerEnded(rank, last);
    }

    /**
     * A peer that says goodbye waits for the watch connection to close, which tells it that its frames are safe here.
     */
    private void collectLastFrames(long timeoutMillis) {
        boolean complete = data.bufferInput() && !frames.isCommitted();
        if (complete || timeoutMillis <= 0) {
            frames.close();
            data.finish();
            watch.close();
        } else {
            reactor.after(RECHECK_MILLIS, () -> collectLastFrames(timeoutMillis - RECHECK_MILLIS));
        }
    }

    /** Takes the next step of leaving. Returns true once the peer has all that it needs from this rank. */
    boolean leave() {
        leaving = true;
        if (!state.isLive()) return true;
        if (!frames.isCommitted()) frames.stopConnecting();
        if (watch.isConnecting() || frames.isConnecting() || !data.flush()) return false;
        data.stopSending();
        SocketConnection socket = watch.socket();
        if (socket == null) return !control.isConnecting();
        if (!sentGoodbye) socket.sendMessage(GOODBYE, mesh.notice());
        sentGoodbye = true;
        return !data.isConnected();
    }

    /** Closes the data connection and cancels all requests, whether or not {@link #leave} has finished. */
    void release(PeerState last) {
        SocketConnection socket = watch.socket();
        if (socket != null && leaving && !sentGoodbye) socket.sendMessage(GOODBYE, mesh.notice());
        if (state.isLive()) state = last;
        cancelStatusRequests();
        // Unread input would turn the close into a reset, which drops what the kernel has yet to send.
        data.bufferInput();
        data.release();
    }
}
