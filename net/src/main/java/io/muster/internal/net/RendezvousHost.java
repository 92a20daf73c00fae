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
final class RendezvousHost extends Rendezvous implements Doorkeeper.Host {
    private static final int MOST_REFUSALS_KEPT = 8;
    private static final int MOST_RANKS_NAMED = 32;
    private static final long RIVAL_MILLIS = 1000;

    private final Doorkeeper door = new Doorkeeper(reactor, terms.self(), terms.linkTimeout());
    private final Map<Integer, Wire> guests = new HashMap<>();
    private final Map<Integer, byte[]> parts = new TreeMap<>();
    private final Map<Integer, RendezvousException> departures = new TreeMap<>();
    private final Set<String> refusals = new LinkedHashSet<>();
    private @Nullable RendezvousException failure;
    private boolean loopback;
    private boolean guestOutOfTime;
    private int arrivals = 1;
    private int largestSize = terms.size();

    RendezvousHost(Terms terms) throws IOException {
        super(terms);
    }

    @Override
    void assemble() throws IOException {
        listen();
        // After a failure the door stays open, so that those still to come learn the cause too.
        await(() -> arrivals >= largestSize || guestOutOfTime, deadline);
        door.close();
        if (guests.size() < terms.size() - 1) fail(missing(rank -> !guests.containsKey(rank), "did not join"));
        if (failure != null) throw failure;
        broadcast(List.of());
    }

    /** Another job may hold the port for as long as its own rendezvous lasts. */
    private void listen() throws IOException {
        while (true) {
            RendezvousAddress.Resolved resolved = terms.address().resolve();
            loopback = resolved.isLoopback();
            List<String> problems = new ArrayList<>(resolved.unknownNames());
            List<InetSocketAddress> places = resolved.addresses().stream()
                    .map(address -> loopback ? address : new InetSocketAddress(address.getPort()))
                    .distinct()
                    .toList();
            for (InetSocketAddress place : places) {
                try {
                    door.listen(Listener.at(place), this);
                } catch (IOException e) {
                    problems.add(Addresses.format(place) + " (" + e.getMessage() + ")");
                }
            }
            if (door.isListening()) return;
            if (isOverdue()) {
                throw new RendezvousException(
                        Kind.TIMEOUT,
                        0,
                        "rank 0 could not listen at " + terms.address() + " " + withinTimeout() + ". Tried "
                                + String.join(", ", problems) + ". Give an address of rank 0's host and a free port");
            }
            try (RendezvousGuest rival = new RendezvousGuest(terms)) {
                rival.challengeRival(RIVAL_MILLIS);
            }
        }
    }

    @Override
    public Verdict judge(Purpose purpose, int rank) {
        return purpose == Purpose.RENDEZVOUS ? Verdict.WELCOME : Verdict.OTHER_JOB;
    }

    @Override
    public void admit(Purpose purpose, int rank, Wire wire) {
        wire.onMessage((type, body) -> {
            switch (type) {
                case ENTER -> enter(rank, ByteBuffer.wrap(body).getInt(), wire);
                case PART -> parts.put(rank, body);
                case OUT_OF_TIME -> guestOutOfTime = true;
                default -> fail(RendezvousException.decode(body));
            }
        });
    }

    @Override
    public void refused(String description) {
        if (refusals.size() < MOST_REFUSALS_KEPT) refusals.add(description);
    }

    private void enter(int rank, int size, Wire wire) {
        arrivals++;
        largestSize = Math.max(largestSize, size);
        String place = Addresses.remoteHost(wire);
        Wire rival = guests.get(rank);
        if (size != terms.size()) {
            fail(new RendezvousException(
                    Kind.MISMATCH,
                    rank,
                    "sizes differ: rank 0 says " + terms.size() + " but rank " + rank + " at " + place + " says " + size
                            + ". Give all members the same size"));
        } else if (rank == 0 || rival != null) {
            String first = rival == null ? terms.address().toString() : Addresses.remoteHost(rival);
            fail(new RendezvousException(
                    Kind.MISMATCH,
                    rank,
                    "two members claim rank " + rank + ", at " + first + " and " + place
                            + ". Give each member a rank of its own"));
        }
        if (failure != null) {
            wire.sendMessage(FAILED, failure.encode());
            return;
        }
        guests.put(rank, wire);
        wire.onEnd(ending -> {
            String message = "rank " + rank + " left before the group had formed (" + ending + ")";
            RendezvousException departure = new RendezvousException(Kind.MEMBER_FAILED, rank, message);
            // Leaving after the last round is in order, so later on it counts only if another round follows.
            if (door.isListening()) fail(departure);
            else departures.put(rank, departure);
        });
    }

    @Override
    public List<byte[]> allGather(byte[] part) throws RendezvousException {
        parts.put(0, part);
        await(
                () -> parts.size() == terms.size() || failure != null || guestOutOfTime || !departures.isEmpty(),
                deadline);
        departures.values().forEach(this::fail);
        if (parts.size() < terms.size()) fail(missing(rank -> !parts.containsKey(rank), "came but did not answer"));
        if (failure != null) throw failure;
        List<byte[]> all = List.copyOf(parts.values());
        parts.clear();
        broadcast(all);
        return all;
    }

    private void broadcast(List<byte[]> all) throws RendezvousException {
        byte[] packed = pack(all);
        guests.values().forEach(wire -> wire.sendMessage(ALL_PARTS, packed));
        if (!await(() -> guests.values().stream().allMatch(Wire::isFlushed), deadline)) {
            throw missing(rank -> guests.get(rank) != null && !guests.get(rank).isFlushed(), "did not listen");
        }
    }

    private RendezvousException missing(IntPredicate isMissing, String what) {
        int[] ranks = IntStream.range(1, terms.size()).filter(isMissing).toArray();
        StringBuilder message = new StringBuilder(ranks.length == 1 ? "rank " : "ranks ");
        message.append(IntStream.of(ranks)
                .limit(MOST_RANKS_NAMED)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", ")));
        if (ranks.length > MOST_RANKS_NAMED) message.append(" and " + (ranks.length - MOST_RANKS_NAMED) + " more");
        message.append(" of " + terms.size() + " " + what + " at " + terms.address() + " ");
        message.append(guestOutOfTime ? "by a member's deadline" : withinTimeout());
        if (!refusals.isEmpty()) message.append(". Refused: ").append(String.join("; ", refusals));
        if (loopback) message.append(". That is a loopback address on rank 0's host, so no other host can join");
        return new RendezvousException(Kind.TIMEOUT, ranks[0], message.toString());
    }

    private void fail(RendezvousException cause) {
        if (failure != null) return;
        failure = cause;
        guests.values().forEach(wire -> wire.sendMessage(FAILED, cause.encode()));
    }

    @Override
    void tellOthers(RendezvousException cause) {
        fail(cause);
    }

    @Override
    boolean isLoopback() {
        return loopback;
    }

    @Override
    Optional<InetAddress> provenAddress() {
        return guests.values().stream()
                .map(wire -> wire.channel().socket().getLocalAddress())
                .filter(address -> !address.isLoopbackAddress())
                .findFirst();
    }
}
