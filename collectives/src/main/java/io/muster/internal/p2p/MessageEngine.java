package io.muster.internal.p2p;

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
public final class MessageEngine {
    private static final Cleaner CLEANER = Cleaner.create();

    /** Frames per peer and poll, so that one busy link cannot starve the rest. */
    private static final int FRAMES_PER_TURN = 8;

    private final Links links;
    private final Credits credits;
    private final Runnable onMove;
    private final MessageQueue fromAnyone = new MessageQueue();
    private final Peer[] peers;
    private final int[] active;
    private int activeCount;
    private long receives;
    private int firstForAny;

    /** {@code onMove} runs whenever a frame has gone or come. */
    public MessageEngine(int ranks, Links links, Runnable onMove) {
        this.links = links;
        this.onMove = onMove;
        credits = Credits.among(ranks);
        peers = new Peer[ranks];
        Arrays.setAll(peers, Peer::new);
        active = new int[ranks];
        // Not freed on close, when another thread may still be in a call.
        List<UnexpectedQueue> backlogs =
                Arrays.stream(peers).map(peer -> peer.receiver.unexpected()).toList();
        CLEANER.register(this, () -> backlogs.forEach(UnexpectedQueue::clear));
    }

    public void send(Message message, boolean synchronous) {
        message.done = false;
        message.synchronous = synchronous;
        message.size = message.data.bytes();
        message.moved = 0;
        Peer peer = peers[message.peer];
        Link link = peer.link(true);
        if (link != null && peer.sender.lacksCredit(message, link)) {
            peer.work(true);
        }
        peer.sender.send(message);
        start(peer);
    }

    public void receive(Message message) {
        message.done = false;
        message.number = receives++;
        if (message.peer != Message.ANY) {
            Peer peer = peers[message.peer];
            if (!peer.receiver.takeFromBacklog(message)) {
                peer.receiver.posted().add(message);
                activate(peer);
                return;
            }
        } else if (!findForAny(message) || !peers[message.peer].receiver.takeFromBacklog(message)) {
            fromAnyone.add(message);
            return;
        }
        start(peers[message.peer]);
    }

    /** Whether a message that this receive would match has come; if so, the message now describes it. */
    public boolean probe(Message message) {
        if (message.peer == Message.ANY) {
            pollAll();
            return findForAny(message);
        }
        Peer peer = peers[message.peer];
        peer.work(true);
        activate(peer);
        return peer.receiver.describe(message);
    }

    /** Withdraws a receive that no message has matched; false if one has. */
    public boolean cancel(Message message) {
        MessageQueue queue = message.peer == Message.ANY ? fromAnyone : peers[message.peer].receiver.posted();
        boolean withdrawn = queue.remove(message);
        if (withdrawn) {
            message.finish();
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
            bytes += peer.receiver.unexpected().bytes();
        }
        return bytes;
    }

    /** Starts at another peer each time, so that one busy sender cannot hide the others. */
    private boolean findForAny(Message message) {
        for (int tried = 0; tried < peers.length; tried++) {
            Peer peer = peers[(firstForAny + tried) % peers.length];
            if (peer.receiver.describe(message)) {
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
        final Sender sender = new Sender(credits);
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
