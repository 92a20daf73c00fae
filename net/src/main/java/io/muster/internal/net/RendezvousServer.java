package io.muster.internal.net;

import io.muster.internal.net.RendezvousException.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rendezvous as rank 0 sees it. */
final class RendezvousServer extends Rendezvous implements Acceptor.Policy {
    private static final int MOST_REFUSALS_KEPT = 8;
    private static final int MOST_RANKS_NAMED = 32;
    private static final long DUPLICATE_PROBE_MILLIS = 1000;

    private final Acceptor acceptor = new Acceptor(reactor, config.self(), config.linkTimeout());
    private final Map<Integer, SocketConnection> clients = new HashMap<>();
    private final Map<Integer, byte[]> parts = new TreeMap<>();
    private final Map<Integer, RendezvousException> departures = new TreeMap<>();
    private final Set<String> refusals = new LinkedHashSet<>();
    private @Nullable RendezvousException failure;
    private boolean loopback;
    private boolean clientTimedOut;
    private int arrivals = 1;
    private int largestSize = config.size();

    RendezvousServer(Config config) throws IOException {
        super(config);
    }

    @Override
    void awaitMembers() throws IOException {
        listen();
        // After a failure the port stays open, so that those still to come learn the cause too.
        await(() -> arrivals >= largestSize || clientTimedOut, deadline);
        acceptor.close();
        if (clients.size() < config.size() - 1) fail(missing(rank -> !clients.containsKey(rank), "did not join"));
        if (failure != null) throw failure;
        broadcast(List.of());
    }

    /** Another job may hold the port for as long as its own rendezvous lasts. */
    private void listen() throws IOException {
        while (true) {
            RendezvousAddress.Resolved resolved = config.address().resolve();
            loopback = resolved.isLoopback();
            List<String> problems = new ArrayList<>(resolved.unknownNames());
            List<InetSocketAddress> places = resolved.addresses().stream()
                    .map(address -> loopback ? address : new InetSocketAddress(address.getPort()))
                    .distinct()
                    .toList();
            for (InetSocketAddress place : places) {
                try {
                    acceptor.listen(Listener.at(place), this);
                } catch (IOException e) {
                    problems.add(SocketAddresses.format(place) + " (" + e.getMessage() + ")");
                }
            }
            if (acceptor.isListening()) return;
            if (isOverdue()) {
                throw new RendezvousException(
                        Kind.TIMEOUT,
                        0,
                        "rank 0 could not listen at " + config.address() + " " + withinTimeout() + ". Tried "
                                + String.join(", ", problems) + ". Give an address of rank 0's host and a free port");
            }
            try (RendezvousClient duplicate = new RendezvousClient(config)) {
                duplicate.probeForDuplicate(DUPLICATE_PROBE_MILLIS);
            }
        }
    }

    @Override
    public HandshakeStatus check(ConnectionType connectionType, int rank) {
        return connectionType == ConnectionType.RENDEZVOUS ? HandshakeStatus.ACCEPTED : HandshakeStatus.OTHER_JOB;
    }

    @Override
    public void admit(ConnectionType connectionType, int rank, SocketConnection socket) {
        socket.onMessage((type, body) -> {
            switch (type) {
                case JOIN -> join(rank, ByteBuffer.wrap(body).getInt(), socket);
                case PART -> parts.put(rank, body);
                case TIMED_OUT -> clientTimedOut = true;
                default -> fail(RendezvousException.decode(body));
            }
        });
    }

    @Override
    public void refused(String description) {
        if (refusals.size() < MOST_REFUSALS_KEPT) refusals.add(description);
    }

    private void join(int rank, int size, SocketConnection socket) {
        arrivals++;
        largestSize = Math.max(largestSize, size);
        String place = SocketAddresses.remoteHost(socket);
        SocketConnection duplicate = clients.get(rank);
        if (size != config.size()) {
            fail(new RendezvousException(
                    Kind.MISMATCH,
                    rank,
                    "sizes differ: rank 0 says " + config.size() + " but rank " + rank + " at " + place + " says "
                            + size + ". Give all members the same size"));
        } else if (rank == 0 || duplicate != null) {
            String first = duplicate == null ? config.address().toString() : SocketAddresses.remoteHost(duplicate);
            fail(new RendezvousException(
                    Kind.MISMATCH,
                    rank,
                    "two members claim rank " + rank + ", at " + first + " and " + place
                            + ". Give each member a rank of its own"));
        }
        if (failure != null) {
            socket.sendMessage(FAILED, failure.encode());
            return;
        }
        clients.put(rank, socket);
        socket.onEnd(reason -> {
            String message = "rank " + rank + " left before the group had formed (" + reason + ")";
            RendezvousException departure = new RendezvousException(Kind.MEMBER_FAILED, rank, message);
            // Leaving after the last round is in order, so later on it counts only if another round follows.
            if (acceptor.isListening()) fail(departure);
            else departures.put(rank, departure);
        });
    }

    @Override
    public List<byte[]> allGather(byte[] part) throws RendezvousException {
        parts.put(0, part);
        await(
                () -> parts.size() == config.size() || failure != null || clientTimedOut || !departures.isEmpty(),
                deadline);
        departures.values().forEach(this::fail);
        if (parts.size() < config.size()) fail(missing(rank -> !parts.containsKey(rank), "came but did not answer"));
        if (failure != null) throw failure;
        List<byte[]> all = List.copyOf(parts.values());
        parts.clear();
        broadcast(all);
        return all;
    }

    private void broadcast(List<byte[]> all) throws RendezvousException {
        byte[] packed = pack(all);
        clients.values().forEach(socket -> socket.sendMessage(ALL_PARTS, packed));
        if (!await(() -> clients.values().stream().allMatch(SocketConnection::isFlushed), deadline)) {
            throw missing(
                    rank -> clients.get(rank) != null && !clients.get(rank).isFlushed(), "did not listen");
        }
    }

    private RendezvousException missing(IntPredicate isMissing, String what) {
        int[] ranks = IntStream.range(1, config.size()).filter(isMissing).toArray();
        StringBuilder message = new StringBuilder(ranks.length == 1 ? "rank " : "ranks ");
        message.append(IntStream.of(ranks)
                .limit(MOST_RANKS_NAMED)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", ")));
        if (ranks.length > MOST_RANKS_NAMED) message.append(" and " + (ranks.length - MOST_RANKS_NAMED) + " more");
        message.append(" of " + config.size() + " " + what + " at " + config.address() + " ");
        message.append(clientTimedOut ? "by a member's deadline" : withinTimeout());
        if (!refusals.isEmpty()) message.append(". Refused: ").append(String.join("; ", refusals));
        if (loopback) message.append(". That is a loopback address on rank 0's host, so no other host can join");
        return new RendezvousException(Kind.TIMEOUT, ranks[0], message.toString());
    }

    private void fail(RendezvousException cause) {
        if (failure != null) return;
        failure = cause;
        clients.values().forEach(socket -> socket.sendMessage(FAILED, cause.encode()));
    }

    @Override
    void reportFailure(RendezvousException cause) {
        fail(cause);
    }

    @Override
    boolean isLoopback() {
        return loopback;
    }

    @Override
    Optional<InetAddress> provenAddress() {
        return clients.values().stream()
                .map(socket -> socket.channel().socket().getLocalAddress())
                .filter(address -> !address.isLoopbackAddress())
                .findFirst();
    }
}
