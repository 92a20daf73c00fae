package io.muster.internal.net;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Accepts connections from clients that prove to be members of the job. Until then each costs a descriptor and a few
 * bytes, and both their number and their time are bounded. A member that is evicted early connects again.
 */
final class Acceptor {
    static final int MAX_PENDING = 128;

    private static final int ACCEPTS_PER_TURN = MAX_PENDING / 8;
    private static final long HANDSHAKE_MILLIS = 10_000;
    private static final long PAUSE_AFTER_ERROR_MILLIS = 100;

    private final Reactor reactor;
    private final Credentials self;
    private final Duration linkTimeout;
    private final List<SelectionKey> listeners = new ArrayList<>();
    private final Set<PendingConnection> pending = new LinkedHashSet<>();

    /** Decides which authenticated clients to accept, and takes over their sockets. */
    interface Policy {
        HandshakeStatus check(ConnectionType connectionType, int rank);

        void admit(ConnectionType connectionType, int rank, SocketConnection socket);

        /** Reports a Muster client that was refused, in case a member turns out to be missing. */
        default void refused(String description) {}
    }

    Acceptor(Reactor reactor, Credentials self, Duration linkTimeout) {
        this.reactor = reactor;
        this.self = self;
        this.linkTimeout = linkTimeout;
    }

    /** Takes over the listener. */
    void listen(Listener listener, Policy policy) throws IOException {
        listeners.add(
                reactor.register(listener.channel, SelectionKey.OP_ACCEPT, () -> accept(listener.channel, policy)));
    }

    boolean isListening() {
        return !listeners.isEmpty();
    }

    void close() {
        listeners.forEach(key -> Reactor.closeQuietly(key.channel()));
        listeners.clear();
        List.copyOf(pending).forEach(PendingConnection::reject);
    }

    private void accept(ServerSocketChannel server, Policy policy) {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
                SocketChannel channel = server.accept();
                if (channel == null) return;
                if (pending.size() == MAX_PENDING) evictOne();
                new PendingConnection(SocketConnection.register(reactor, channel, linkTimeout), policy).start();
            }
        } catch (IOException outOfDescriptors) {
            if (!pending.isEmpty()) evictOne();
            listeners.forEach(key -> key.interestOps(0));
            reactor.after(
                    PAUSE_AFTER_ERROR_MILLIS, () -> listeners.forEach(key -> key.interestOps(SelectionKey.OP_ACCEPT)));
        }
    }

    /** The oldest connection that has not yet named this job is closed first. */
    private void evictOne() {
        pending.stream()
                .filter(connection -> !connection.challenged)
                .findFirst()
                .orElse(pending.iterator().next())
                .reject();
    }

    private final class PendingConnection {
        private final SocketConnection socket;
        private final Policy policy;
        private Reactor.@Nullable Timer timeout;
        private boolean challenged;

        PendingConnection(SocketConnection socket, Policy policy) {
            this.socket = socket;
            this.policy = policy;
        }

        private void start() {
            pending.add(this);
            timeout = reactor.after(HANDSHAKE_MILLIS, this::reject);
            socket.onEnd(reason -> removePending());
            socket.expect(Handshake.PREAMBLE_BYTES, this::checkVersion);
        }

        private void checkVersion(byte[] preamble) {
            int version = Handshake.versionIn(preamble);
            if (version == Handshake.VERSION) {
                socket.expect(Handshake.HELLO_BYTES, hello -> challenge(Handshake.forServer(self, hello)));
            } else if (version < 0) {
                reject();
            } else {
                refuse(Handshake.refusal(HandshakeStatus.OTHER_VERSION), Handshake.describeVersion(version));
            }
        }

        private void challenge(Handshake handshake) {
            HandshakeStatus status = handshake.checkAddressee();
            if (status != HandshakeStatus.ACCEPTED) {
                refuse(Handshake.refusal(status), status.meaning);
                return;
            }
            challenged = true;
            socket.send(handshake.newChallenge());
            socket.expect(Secret.SIGNATURE_BYTES, proof -> answer(handshake, proof));
        }

        private void answer(Handshake handshake, byte[] proof) {
            ConnectionType connectionType = handshake.connectionType();
            int rank = handshake.clientRank();
            if (connectionType == null || !handshake.isProof(proof)) {
                String description = "claims rank " + rank + " but " + HandshakeStatus.WRONG_SECRET.meaning;
                refuse(handshake.answer(HandshakeStatus.WRONG_SECRET), description);
                return;
            }
            HandshakeStatus status = policy.check(connectionType, rank);
            socket.send(handshake.answer(status));
            removePending();
            if (status == HandshakeStatus.ACCEPTED) policy.admit(connectionType, rank, socket);
            else socket.close();
        }

        private void refuse(byte[] reply, String description) {
            policy.refused("a caller at " + SocketAddresses.remoteHost(socket) + " " + description);
            socket.send(reply);
            reject();
        }

        private void reject() {
            removePending();
            socket.close();
        }

        private void removePending() {
            if (timeout != null) timeout.cancel();
            pending.remove(this);
        }
    }
}
