package io.muster.internal.net;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One rank's TCP connections to the others of a join, each made when first needed. A service thread does all that is
 * off the data path, so peers are accepted, watched and answered even while the rank is busy elsewhere.
 *
 * <p>Any thread may call any method.
 */
public final class Mesh implements AutoCloseable {
    /** The longest that closing waits for peers, which only a stopped or cut-off one uses up. */
    private static final long LEAVE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long LEAVE_STEP_MILLIS = 2;

    final Config config;
    final Reactor reactor = new Reactor();

    private final List<Contact> contacts;
    private final Observer observer;
    private final DataSelector selector;

    /** Set once, by {@link #start}. */
    private volatile @Nullable Thread service;

    /** The ranks that this one has had contact with, as a list and by rank. */
    private final Queue<MeshPeer> peers = new ConcurrentLinkedQueue<>();

    private final AtomicReferenceArray<@Nullable MeshPeer> byRank;
    private volatile byte[] notice = new byte[0];
    private volatile boolean closing;

    /** @param linkTimeout after how long a silent network counts as cut, in whole seconds from 2 */
    public record Config(Credentials self, FrameFormat format, Duration linkTimeout) {}

    /** Called on the service thread, which it must not hold up. */
    public interface Observer {
        /** The answer to a peer's {@link #askStatus}. */
        byte[] ownStatus();

        /** The first failure notice has come from another rank. */
        default void noticeArrived(byte[] notice) {}

        /** This rank's own network thread has died, so that no peer can be reached any more. */
        default void broke(String reason) {}

        /** A peer is no longer live. Frames that it sent may still be unread. */
        default void peerEnded(int rank, PeerState state) {}
    }

    private Mesh(Config config, List<Contact> contactsByRank, Observer observer) throws IOException {
        this.config = config;
        this.observer = observer;
        contacts = List.copyOf(contactsByRank);
        byRank = new AtomicReferenceArray<>(contacts.size());
        try {
            selector = new DataSelector();
        } catch (IOException e) {
            reactor.close();
            throw e;
        }
    }

    /** Takes over the listener, whose contact the others have learned by other means, and starts the thread. */
    public static Mesh start(Config config, Listener listener, List<Contact> contactsByRank, Observer observer)
            throws IOException {
        Mesh mesh = new Mesh(config, contactsByRank, observer);
        try {
            new Acceptor(mesh.reactor, config.self(), config.linkTimeout()).listen(listener, mesh.new Admission());
        } catch (IOException e) {
            mesh.release("could not listen");
            throw e;
        }
        Thread thread = new Thread(mesh::serve, "muster-net-" + config.self().rank());
        thread.setDaemon(true);
        mesh.service = thread;
        thread.start();
        return mesh;
    }

    /** Always the same object for a rank. Asking for it does not connect. */
    public DataConnection connection(int rank) {
        return peer(rank).data;
    }

    /** Costs nothing for a rank that this one has had no contact with. */
    public boolean isConnected(int rank) {
        MeshPeer peer = byRank.get(rank);
        return peer != null && peer.data.isConnected();
    }

    public DataSelector selector() {
        return selector;
    }

    /** Keeps {@link #state} up to date from now on, as it is for every peer with which frames have passed. */
    public void watch(int rank) {
        reactor.post(peer(rank)::watch);
    }

    public PeerState state(int rank) {
        return peer(rank).state;
    }

    /** What the peer's {@link Observer#ownStatus} says: cancelled if the peer ends first, late if it is stopped. */
    public CompletableFuture<byte[]> askStatus(int rank) {
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        MeshPeer peer = peer(rank);
        reactor.post(() -> peer.askStatus(answer));
        if (closing) answer.cancel(false);
        return answer;
    }

    /** Tells every rank of a failure, in at least one byte. Does nothing if a notice is known already. */
    public void announce(byte[] failure) {
        reactor.post(() -> {
            if (notice.length > 0) return;
            notice = failure;
            for (int rank = 0; rank < contacts.size(); rank++) {
                if (rank != config.self().rank()) peer(rank).sendNotice();
            }
        });
    }

    /** The first failure notice, or no bytes. */
    byte[] notice() {
        return notice;
    }

    /** Passes a notice on to connected peers, in case its author dies or cannot reach them. */
    void receiveNotice(byte[] failure) {
        if (notice.length > 0) return;
        notice = failure;
        peers.stream().filter(MeshPeer::isConnected).forEach(MeshPeer::sendNotice);
        observer.noticeArrived(failure);
        selector.wakeUp();
    }

    byte[] ownStatus() {
        return observer.ownStatus();
    }

    void peerEnded(int rank, PeerState state) {
        if (!closing) observer.peerEnded(rank, state);
        selector.wakeUp();
    }

    private MeshPeer peer(int rank) {
        MeshPeer known = byRank.get(rank);
        return known != null ? known : addPeer(rank);
    }

    private synchronized MeshPeer addPeer(int rank) {
        MeshPeer peer = byRank.get(rank);
        if (peer == null) {
            DataConnection data = new DataConnection(
                    config.format(),
                    selector,
                    () -> reactor.post(() -> peer(rank).requestData()),
                    how -> reactor.post(() -> peer(rank).dataBroke(how)));
            peer = new MeshPeer(this, rank, contacts.get(rank), data);
            peers.add(peer);
            byRank.set(rank, peer);
        }
        return peer;
    }

    /**
     * Says goodbye to every watched or connected peer, waits briefly until what was sent is safe with them, and gives
     * everything back. Keeps an interrupt.
     */
    @Override
    public void close() {
        closing = true;
        Thread thread = service;
        if (thread != null && !thread.equals(Thread.currentThread())) {
            reactor.post(() -> {});
            joinUninterruptibly(thread);
        }
    }

    private static void joinUninterruptibly(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) Thread.currentThread().interrupt();
    }

    private void serve() {
        String reason = "is out of reach: this rank's network thread failed";
        try {
            while (!closing) reactor.poll(Long.MAX_VALUE);
            leave();
            reason = "is out of reach: this rank has closed";
        } catch (RuntimeException e) {
            reason += " with " + e;
            System.getLogger(Mesh.class.getName()).log(Level.ERROR, "The network thread failed.", e);
        } finally {
            if (!closing) observer.broke(reason);
            closing = true;
            release(reason);
        }
    }

    private void leave() {
        long deadline = System.nanoTime() + LEAVE_NANOS;
        reactor.poll(0); // Runs what was posted before the close, such as an announcement.
        while (peers.stream().filter(peer -> !peer.leave()).count() > 0 && System.nanoTime() - deadline < 0) {
            reactor.poll(LEAVE_STEP_MILLIS);
        }
    }

    private void release(String reason) {
        peers.forEach(peer -> peer.release(new PeerState(PeerState.Kind.UNREACHABLE, reason)));
        selector.close();
        reactor.close();
    }

    private final class Admission implements Acceptor.Policy {
        @Override
        public HandshakeStatus check(ConnectionType connectionType, int rank) {
            boolean isPeer =
                    rank >= 0 && rank < contacts.size() && rank != config.self().rank();
            if (!isPeer || connectionType == ConnectionType.RENDEZVOUS) return HandshakeStatus.OTHER_JOB;
            MeshPeer peer = peer(rank);
            return peer.state.isLive() ? peer.slot(connectionType).checkIncoming() : HandshakeStatus.PEER_LOST;
        }

        @Override
        public void admit(ConnectionType connectionType, int rank, SocketConnection socket) {
            peer(rank).adopt(connectionType, socket);
        }
    }
}
