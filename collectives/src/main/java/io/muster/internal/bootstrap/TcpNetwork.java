package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Network;
import io.muster.internal.net.Contact;
import io.muster.internal.net.Listener;
import io.muster.internal.net.Mesh;
import io.muster.internal.net.PeerState;
import io.muster.internal.os.OsException;
import io.muster.internal.p2p.Link;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The engine's network, on a {@link Mesh}. */
final class TcpNetwork implements Network {
    private static final long SNAPSHOT_MILLIS = 200;

    private final StatusFile status;
    private final Mesh mesh;
    private final Contact ownContact;
    private final int[] ranksElsewhere;
    private final BitSet watched;
    private final Map<Integer, CompletableFuture<byte[]>> lateSnapshots = new HashMap<>();

    TcpNetwork(Mesh.Config config, Listener listener, List<Contact> contacts, StatusFile status, Doorbells doorbells)
            throws IOException {
        this.status = status;
        ownContact = contacts.get(status.rank());
        watched = new BitSet(status.size());
        ranksElsewhere = IntStream.range(0, status.size())
                .filter(rank -> status.state(rank) == Presence.ABSENT)
                .toArray();
        mesh = Mesh.start(config, listener, contacts, new Events(status, doorbells));
    }

    @Override
    public @Nullable Link to(int rank, boolean connect) {
        if (mesh.isConnected(rank)) return new TcpLink(mesh.connection(rank), status);
        if (connect) mesh.connection(rank).connect();
        return null;
    }

    @Override
    public Presence presence(int rank) {
        watch(rank);
        return switch (mesh.state(rank).kind()) {
            case LIVE -> Presence.LIVE;
            case CLOSED -> Presence.CLOSED;
            case DEAD, UNREACHABLE -> Presence.DEAD;
        };
    }

    @Override
    public String causeOfDeath(int rank) {
        return mesh.state(rank).reason();
    }

    @Override
    public boolean isDrained(int rank) {
        watch(rank);
        return mesh.connection(rank).drained();
    }

    private void watch(int rank) {
        if (!watched.get(rank)) mesh.watch(rank);
        watched.set(rank);
    }

    /** A rank that has let one query go unanswered, as a stopped one does, is not waited for again until it answers. */
    @Override
    public Optional<byte[]> snapshot(int rank) {
        CompletableFuture<byte[]> late = lateSnapshots.get(rank);
        if (late != null && !late.isDone()) return Optional.empty();
        CompletableFuture<byte[]> answer = mesh.askStatus(rank);
        try {
            return Optional.of(answer.get(SNAPSHOT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException | ExecutionException | CancellationException e) {
            lateSnapshots.put(rank, answer);
        }
        return Optional.empty();
    }

    @Override
    public String newRendezvous() {
        try (Listener probe = Listener.onLoopback()) {
            return ownContact.atPortOf(probe.contact());
        } catch (IOException e) {
            throw new OsException("cannot open a socket: " + e.getMessage() + ". Check ulimit -n.");
        }
    }

    /** Ranks on this machine find the cause in the status file, but may be asleep on their sockets. */
    @Override
    public void announce(String cause) {
        mesh.announce(cause.getBytes(StandardCharsets.UTF_8));
        wakeUp();
    }

    @Override
    public void wakeUp() {
        mesh.selector().wakeUp();
    }

    @Override
    public void sleep(long nanos) {
        mesh.selector().sleep(TimeUnit.NANOSECONDS.toMillis(nanos));
    }

    /**
     * Says goodbye to every rank elsewhere, since a closed port would not tell it later whether this rank closed or
     * died. The goodbye carries the group's failure, so that nobody blames this rank for leaving.
     */
    @Override
    public void close() {
        if (ranksElsewhere.length > 0) status.cause().ifPresent(this::announce);
        for (int rank : ranksElsewhere) mesh.watch(rank);
        mesh.close();
    }

    private record Events(StatusFile status, Doorbells doorbells) implements Mesh.Observer {
        @Override
        public byte[] ownStatus() {
            return status.snapshot(status.rank());
        }

        @Override
        public void noticeArrived(byte[] notice) {
            fail(new String(notice, StandardCharsets.UTF_8));
        }

        /** For a rank on this machine the engine asks the status file, which knows nothing of broken connections. */
        @Override
        public void peerEnded(int rank, PeerState state) {
            if (state.kind() == PeerState.Kind.UNREACHABLE && status.presence(rank) == Presence.LIVE) {
                fail(new Failure(Failure.Kind.PEER_FAILED, rank, "rank " + rank + " " + state.reason() + ".").encode());
            }
        }

        @Override
        public void broke(String reason) {
            int rank = status.rank();
            fail(new Failure(Failure.Kind.PEER_FAILED, rank, "rank " + rank + " " + reason + ".").encode());
        }

        private void fail(String cause) {
            status.fail(cause);
            doorbells.ringAll();
        }
    }
}
