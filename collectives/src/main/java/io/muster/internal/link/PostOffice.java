package io.muster.internal.link;

import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One rank's point-to-point traffic. Messages between two ranks match in order, by communicator and tag.
 *
 * <p>Only the peers that a transfer depends on are polled, so an early message usually stays in its link until its
 * receive is posted, and is copied once.
 */
public final class PostOffice {
    private static final Cleaner CLEANER = Cleaner.create();

    /** Frames per peer and poll, so that one busy link cannot starve the rest. */
    private static final int FRAMES_PER_TURN = 8;

    private final Links links;
    private final Allowance allowance;
    private final Runnable onMove;
    private final ParcelQueue fromAnyone = new ParcelQueue();
    private final Peer[] peers;
    private final int[] active;
    private int activeCount;
    private long receives;
    private int firstForAny;

    /** {@code onMove} runs whenever a frame has gone or come. */
    public PostOffice(int ranks, Links links, Runnable onMove) {
        this.links = links;
        this.onMove = onMove;
        allowance = Allowance.among(ranks);
        peers = new Peer[ranks];
        Arrays.setAll(peers, Peer::new);
        active = new int[ranks];
        // Not freed on close, when another thread may still be in a call.
        List<Backlog> backlogs =
                Arrays.stream(peers).map(peer -> peer.receiver.backlog()).toList();
        CLEANER.register(this, () -> backlogs.forEach(Backlog::clear));
    }

    public void send(Parcel parcel, boolean synchronous) {
        parcel.done = false;
        parcel.synchronous = synchronous;
        parcel.size = parcel.data.bytes();
        parcel.moved = 0;
        Peer peer = peers[parcel.peer];
        Link link = peer.link(true);
        if (link != null && peer.sender.lacksCredit(parcel, link)) {
            peer.work(true);
        }
        peer.sender.send(parcel);
        start(peer);
    }

    public void receive(Parcel parcel) {
        parcel.done = false;
        parcel.number = receives++;
        if (parcel.peer != Parcel.ANY) {
            Peer peer = peers[parcel.peer];
            if (!peer.receiver.takeFromBacklog(parcel)) {
                peer.receiver.posted().add(parcel);
                activate(peer);
                return;
            }
        } else if (!findForAny(parcel) || !peers[parcel.peer].receiver.takeFromBacklog(parcel)) {
            fromAnyone.add(parcel);
            return;
        }
        start(peers[parcel.peer]);
    }

    /** Whether a message that this receive would match has come; if so, the parcel now describes it. */
    public boolean probe(Parcel parcel) {
        if (parcel.peer == Parcel.ANY) {
            pollAll();
            return findForAny(parcel);
        }
        Peer peer = peers[parcel.peer];
        peer.work(true);
        activate(peer);
        return peer.receiver.describe(parcel);
    }

    /** Withdraws a receive that no message has matched; false if one has. */
    public boolean cancel(Parcel parcel) {
        ParcelQueue queue = parcel.peer == Parcel.ANY ? fromAnyone : peers[parcel.peer].receiver.posted();
        boolean withdrawn = queue.remove(parcel);
        if (withdrawn) {
            parcel.finish();
        }
        return withdrawn;
    }

    /** Moves the transfers in flight on. */
    public void poll() {
        if (!fromAnyone.isEmpty()) {
            pollAll();
        }
        int kept = 0;
        for (int index = 0; index < activeCount; index++) {
            Peer peer = peers[active[index]];
            peer.work(false);
            peer.active = peer.isNeeded();
            if (peer.active) {
                active[kept++] = peer.rank;
            }
        }
        activeCount = kept;
    }

    /** Also reads from peers that nothing here waits for, whose sends may be waiting for room. */
    public void pollAll() {
        for (int rank = 0; rank < peers.length; rank++) {
            Peer peer = peers[rank];
            peer.work(true);
            activate(peer);
        }
    }

    /** Reads all that has come from a peer that sends no more. */
    public void drain(int rank) {
        Peer peer = peers[rank];
        Link link = peer.link(false);
        while (link != null && peer.receiver.pull(link)) {
            onMove.run();
        }
        activate(peer);
    }

    /** Adds the ranks whose frames would move a transfer on. */
    public void addAwaited(BitSet ranks) {
        if (!fromAnyone.isEmpty()) {
            ranks.set(0, peers.length);
        }
        for (int index = 0; index < activeCount; index++) {
            ranks.set(active[index]);
        }
    }

    /** The memory that messages hold which came before their receive. */
    public long backlogBytes() {
        long bytes = 0;
        for (Peer peer : peers) {
            bytes += peer.receiver.backlog().bytes();
        }
        return bytes;
    }

    /** Starts at another peer each time, so that one busy sender cannot hide the others. */
    private boolean findForAny(Parcel parcel) {
        for (int tried = 0; tried < peers.length; tried++) {
            Peer peer = peers[(firstForAny + tried) % peers.length];
            if (peer.receiver.describe(parcel)) {
                firstForAny = peer.rank + 1;
                return true;
            }
        }
        return false;
    }

    private void start(Peer peer) {
        Link link = peer.link(true);
        if (link != null) {
            peer.sender.push(link);
        }
        activate(peer);
    }

    private void activate(Peer peer) {
        if (!peer.active && peer.isNeeded()) {
            peer.active = true;
            active[activeCount++] = peer.rank;
        }
    }

    private final class Peer {
        final int rank;
        final Sender sender = new Sender(allowance);
        final Receiver receiver;
        boolean active;
        private @Nullable Link link;

        Peer(int rank) {
            this.rank = rank;
            receiver = new Receiver(rank, sender, fromAnyone);
            link = links.to(rank, false);
        }

        @Nullable
        Link link(boolean connect) {
            if (link == null) {
                link = links.to(rank, connect);
            }
            return link;
        }

        boolean isNeeded() {
            return sender.needsPeer() || receiver.needsPeer();
        }

        /**
         * Takes turns at reading and writing, for as long as a transfer needs it or, if {@code drains}, frames come.
         */
        void work(boolean drains) {
            Link open = link(sender.hasWork());
            for (int turn = 0; open != null && turn < FRAMES_PER_TURN && (drains || isNeeded()); turn++) {
                long before = sender.moves() + receiver.reads();
                receiver.pull(open);
                sender.push(open);
                if (sender.moves() + receiver.reads() == before) {
                    return;
                }
                onMove.run();
            }
        }
    }
}
