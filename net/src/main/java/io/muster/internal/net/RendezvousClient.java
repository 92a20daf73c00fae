package io.muster.internal.net;

import io.muster.internal.net.RendezvousException.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The rendezvous as every rank but 0 sees it. */
final class RendezvousClient extends Rendezvous {
    /** How long past the deadline rank 0 may take to say who is missing. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long RESOLVE_AGAIN_MILLIS = 1000;

    private @Nullable SocketConnection server;
    private @Nullable List<byte[]> parts;
    private @Nullable RendezvousException failure;
    private boolean loopback;

    RendezvousClient(Config config) throws IOException {
        super(config);
    }

    @Override
    void awaitMembers() throws RendezvousException {
        Connector connector = newConnector();
        while (true) {
            RendezvousAddress.Resolved resolved = config.address().resolve();
            loopback = resolved.isLoopback();
            connector.add(resolved.addresses());
            if (await(() -> server != null, soon(RESOLVE_AGAIN_MILLIS))) break;
            if (isOverdue()) throw serverNotFound(connector, resolved);
        }
        awaitParts();
    }

    /** Joins as a second rank 0 if one answers in time, so that all learn of the clash. Returns if none does. */
    void probeForDuplicate(long millis) throws RendezvousException {
        Connector connector = newConnector();
        connector.add(config.address().resolve().addresses());
        if (await(() -> server != null, soon(millis))) awaitParts();
    }

    private Connector newConnector() {
        Connector.Target target =
                new Connector.Target(config.self(), ConnectionType.RENDEZVOUS, 0, config.linkTimeout());
        return new Connector(reactor, target, this::join, null);
    }

    private RendezvousException serverNotFound(Connector connector, RendezvousAddress.Resolved resolved) {
        List<String> tried = new ArrayList<>(resolved.unknownNames());
        if (!connector.report().isEmpty()) tried.add(0, connector.report());
        return new RendezvousException(
                Kind.TIMEOUT,
                0,
                "rank " + config.self().rank() + " did not find rank 0 at " + config.address() + " " + withinTimeout()
                        + ". Tried " + String.join(", ", tried) + ". Check that rank 0 runs on that host, with the"
                        + " same group name and secret, and that no firewall blocks the port");
    }

    private void join(SocketConnection socket) {
        server = socket;
        socket.onEnd(reason -> fail(new RendezvousException(
                Kind.MEMBER_FAILED, 0, "rank 0 left before the group had formed (" + reason + ")")));
        socket.onMessage((type, body) -> {
            if (type == ALL_PARTS) parts = unpack(body);
            else fail(RendezvousException.decode(body));
        });
        socket.sendMessage(
                JOIN, ByteBuffer.allocate(Integer.BYTES).putInt(config.size()).array());
    }

    private void fail(RendezvousException cause) {
        if (failure == null) failure = cause;
    }

    @Override
    public List<byte[]> allGather(byte[] part) throws RendezvousException {
        send(PART, part);
        return awaitParts();
    }

    private List<byte[]> awaitParts() throws RendezvousException {
        if (!await(this::isAnswered, deadline)) {
            send(TIMED_OUT, new byte[0]);
            if (!await(this::isAnswered, System.nanoTime() + GRACE_NANOS)) {
                throw new RendezvousException(Kind.TIMEOUT, 0, "rank 0 came but did not answer " + withinTimeout());
            }
        }
        List<byte[]> received = parts;
        parts = null;
        if (received == null) throw Objects.requireNonNull(failure);
        return received;
    }

    private boolean isAnswered() {
        return parts != null || failure != null;
    }

    @Override
    void reportFailure(RendezvousException cause) {
        send(FAILED, cause.encode());
    }

    private void send(byte type, byte[] body) {
        if (server != null) server.sendMessage(type, body);
    }

    @Override
    boolean isLoopback() {
        return loopback;
    }

    @Override
    Optional<InetAddress> provenAddress() {
        return Optional.ofNullable(server)
                .map(socket -> socket.channel().socket().getLocalAddress());
    }
}
