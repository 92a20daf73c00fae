package io.muster.internal.net;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's TCP connections to the others of a join, each made when first needed. A service thread does all that is
 * off the data path, so peers are let in, watched and answered even while the rank is busy elsewhere.
 *
 * <p>Listen, exchange {@link #card cards} by other means, then {@link #start}. After that, any thread may call any
 * method.
 */
public final class Mesh implements AutoCloseable {
    /** The longest that closing waits for peers, which only a stopped or cut-off one uses up. */
    private static final long LEAVE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long LEAVE_STEP_MILLIS = 2;
    private static final int MOST_ADDRESSES = 16;

    final Terms terms;
    final Reactor reactor;

    private final Sleeper sleeper;
    private final Doorkeeper door;
    private final Map<Integer, Peer> peers = new ConcurrentHashMap<>();
    private Card card = new Card(List.of());
    private List<Card> cards = List.of();
    private @Nullable Observer observer;
    private @Nullable Thread service;
    private volatile byte[] notice = new byte[0];
    private volatile boolean closing;

    /** @param linkTimeout after how long a silent network counts as cut, in whole seconds from 2 */
    public record Terms(Credentials self, FrameFormat format, Duration linkTimeout) {}

    /** Called on the service thread, which it must not hold up. */
    public interface Observer {
        /** The answer to a peer's {@link #askStatus}. */
        byte[] status();

        /** The first failure notice has come from another rank. */
        default void noticeArrived(byte[] notice) {}

        /** A peer is no longer live. Frames that it sent may still be unread. */
        default void peerEnded(int rank, PeerState state) {}
    }

    private Mesh(Terms terms) throws IOException {
        this.terms = terms;
        reactor = new Reactor();
        try {
            sleeper = new Sleeper();
        } catch (IOException e) {
            reactor.close();
            throw e;
        }
        door = new Doorkeeper(reactor, terms.self(), terms.linkTimeout(), new Admission());
    }

    /** A mesh that only this host can reach. */
    public static Mesh onLoopback(Terms terms) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        return listen(terms, new InetSocketAddress(loopback, 0), List.of(loopback));
    }

    /** A mesh that listens on all addresses of this host, and advertises the given one first. */
    public static Mesh onAllAddresses(Terms terms, Optional<InetAddress> likeliest) throws IOException {
        List<InetAddress> hosts = Stream.concat(likeliest.stream(), Addresses.ofThisHost().stream())
                .distinct()
                .limit(MOST_ADDRESSES)
                .toList();
        return hosts.isEmpty() ? onLoopback(terms) : listen(terms, new InetSocketAddress(0), hosts);
    }

    private static Mesh listen(Terms terms, InetSocketAddress place, List<InetAddress> hosts) throws IOException {
        Mesh mesh = new Mesh(terms);
        try {
            int port = mesh.door.listen(place);
            mesh.card = new Card(hosts.stream()
                    .map(host -> new InetSocketAddress(host, port))
                    .toList());
            return mesh;
        } catch (IOException e) {
            mesh.close();
            throw e;
        }
    }

    public Card card() {
        return card;
    }

    /** Starts the service thread. Those who call before that wait in the kernel's queue. */
    public void start(List<Card> cardsByRank, Observer events) {
        cards = List.copyOf(cardsByRank);
        observer = events;
        service = new Thread(this::serve, "muster-net-" + terms.self().rank());
        service.setDaemon(true);
        service.start();
    }

    /** Always the same object for a rank. Asking for it does not connect. */
    public DataConnection connection(int rank) {
        return peer(rank).data;
    }

    public Sleeper sleeper() {
        return sleeper;
    }

    /** Keeps {@link #state} up to date from now on, as it is for every peer with which frames have passed. */
    public void watch(int rank) {
        reactor.post(peer(rank)::watch);
    }

    public PeerState state(int rank) {
        return peer(rank).state;
    }

    /** What the peer's {@link Observer#status} says. It is cancelled if the peer ends first; a stopped peer is late. */
    public CompletableFuture<byte[]> askStatus(int rank) {
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        Peer peer = peer(rank);
        reactor.post(() -> peer.askStatus(answer));
        if (closing) answer.cancel(false);
        return answer;
    }

    /** Tells every rank of a failure, in at least one byte. Does nothing if a notice is known already. */
    public void announce(byte[] failure) {
        reactor.post(() -> {
            if (notice.length > 0) return;
            notice = failure;
            for (int rank = 0; rank < cards.size(); rank++) {
                if (rank != terms.self().rank()) peer(rank).tell();
            }
        });
    }

    /** The first failure notice, or no bytes. */
    byte[] notice() {
        return notice;
    }

    /** Passes a notice on to connected peers, in case its author dies or cannot reach them. */
    void learn(byte[] failure) {
        if (notice.length > 0) return;
        notice = failure;
        peers.values().stream().filter(Peer::isConnected).forEach(Peer::tell);
        if (observer != null) observer.noticeArrived(failure);
        sleeper.wakeUp();
    }

    byte[] ownStatus() {
        return observer == null ? new byte[0] : observer.status();
    }

    void peerEnded(int rank, PeerState state) {
        if (observer != null && !closing) observer.peerEnded(rank, state);
        sleeper.wakeUp();
    }

    private Peer peer(int rank) {
        Peer known = peers.get(rank);
        return known != null ? known : peers.computeIfAbsent(rank, key -> new Peer(this, rank, cards.get(rank)));
    }

    /** Says goodbye once what was sent is safe with its receivers, and gives everything back. Keeps an interrupt. */
    @Override
    public void close() {
        closing = true;
        if (service == null) {
            release("is out of reach: this rank has closed");
        } else if (Thread.currentThread() != service) {
            reactor.post(() -> {});
            joinUninterruptibly(service);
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
            closing = true;
            release(reason);
        }
    }

    private void leave() {
        long deadline = System.nanoTime() + LEAVE_NANOS;
        reactor.poll(0); // Runs what was posted before the close, such as an announcement.
        door.close();
        List<Peer> waiting = new ArrayList<>(peers.values());
        waiting.removeIf(Peer::leave);
        while (!waiting.isEmpty() && System.nanoTime() - deadline < 0) {
            reactor.poll(LEAVE_STEP_MILLIS);
            waiting.removeIf(Peer::leave);
        }
    }

    private void release(String reason) {
        peers.values().forEach(peer -> peer.release(new PeerState(PeerState.Kind.UNREACHABLE, reason)));
        sleeper.close();
        reactor.close();
    }

    private final class Admission implements Doorkeeper.Host {
        @Override
        public Verdict judge(Purpose purpose, int rank) {
            boolean isPeer =
                    rank >= 0 && rank < cards.size() && rank != terms.self().rank();
            if (!isPeer || purpose == Purpose.RENDEZVOUS) return Verdict.OTHER_JOB;
            Peer peer = peer(rank);
            return peer.state.isLive() ? peer.line(purpose).judgeCall() : Verdict.SHUNNED;
        }

        @Override
        public void admit(Purpose purpose, int rank, Wire wire) {
            peer(rank).line(purpose).adopt(wire);
        }
    }
}
