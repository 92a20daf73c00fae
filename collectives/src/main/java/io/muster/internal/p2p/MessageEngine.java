package io.muster.internal.p2p;

import io.muster.internal.os.Reclaimer;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One rank's point-to-point traffic. Messages between two ranks match in order, by communicator and tag.
 *
 * <p>Only the peers that a transfer depends on are polled, so an early message usually stays in its link until its
 * receive is started, and is copied once.
 */
public final class MessageEngine {

    /** Frames per peer and poll, so that one busy link cannot starve the rest. */
    private static final int FRAMES_PER_TURN = 8;

    private final Doorbells doorbells;
    private final MessageTable posted;
    private final UnexpectedQueue unexpected = new UnexpectedQueue();
    private final Endpoint[] endpoints;
    private final int[] active;
    private int activeCount;
    private int firstPolled;

    private MessageEngine(int ranks, Links links, Doorbells doorbells) {
        this.doorbells = doorbells;
        posted = new MessageTable(ranks);
        active = new int[ranks];
        endpoints = new Endpoint[ranks];
        MessageTable offered = new MessageTable(ranks);
        MessageTable accepted = new MessageTable(ranks);
        for (int rank = 0; rank < ranks; rank++) {
            Sender sender = new Sender(rank, Credits.among(ranks), offered, accepted);
            endpoints[rank] = new Endpoint(rank, links, sender, new Receiver(rank, sender, posted, unexpected));
        }
    }

    /** The doorbells are told whenever a frame has gone or come. */
    public static MessageEngine create(int ranks, Links links, Doorbells doorbells) {
        MessageEngine engine = new MessageEngine(ranks, links, doorbells);
        // Not freed on close, when another thread may still be in a call.
        Reclaimer.register(engine, engine.unexpected::clear);
        return engine;
    }

    /** Writes a tagged message straight into its pipe; false if it must be {@linkplain #send started} instead. */
    public boolean trySend(
            int rank, long context, int tag, long check, @Nullable Object base, long address, long bytes) {
        Endpoint peer = endpoints[rank];
        return peer.link instanceof PipeLink pipe
                && peer.sender.trySend(pipe, context, tag, check, base, address, bytes);
    }

    /**
     * Reads a message straight out of its pipe, if no receive is posted before this one, and the next frame comes
     * within so many polls and is all of it. Returns its size, or -1 if the receive must be {@linkplain #receive
     * started}.
     */
    public long tryReceive(
            int rank, long context, int tag, long check, @Nullable Object base, long address, long room, int polls) {
        Endpoint peer = endpoints[rank];
        if (!(peer.link instanceof PipeLink pipe)
                || posted.competesFor(rank)
                || unexpected.contains(context, rank, tag)) {
            return -1;
        }
        long bytes = pipe.tryReceiveWhole(context, tag, check, base, address, room, polls);
        if (bytes >= 0) {
            peer.sender.oweCredit(tag, bytes);
            if (peer.sender.owesCredit()) {
                push(peer);
            }
        }
        return bytes;
    }

    public void send(Message message, boolean synchronous) {
        message.done = false;
        message.synchronous = synchronous;
        message.size = message.data.bytes();
        message.moved = 0;
        Endpoint peer = endpoints[message.peer];
        if (peer.sender.lacksCredit(message)) {
            work(peer, true);
        }
        peer.sender.send(message);
        push(peer);
    }

    public void receive(Message message) {
        message.done = false;
        message.matched = false;
        int early = unexpected.find(message);
        if (early != MatchTable.NONE) {
            endpoints[unexpected.sourceOf(early)].receiver.takeUnexpected(message, early);
        } else {
            posted.add(message, message.context, message.tag);
        }
        if (message.peer != Message.ANY) {
            push(endpoints[message.peer]);
        }
    }

    /** Whether a message that this receive would match has come; if so, the receive now describes it. */
    public boolean probe(Message receive) {
        if (receive.peer == Message.ANY) {
            pollAll();
        } else {
            work(endpoints[receive.peer], true);
        }
        int early = unexpected.find(receive);
        if (early != MatchTable.NONE) {
            receive.describe(unexpected.sourceOf(early), unexpected.headerOf(early));
        }
        return early != MatchTable.NONE;
    }

    /** Withdraws a receive that no message has matched; false if one has. */
    public boolean cancel(Message receive) {
        if (receive.matched || receive.done) {
            return false;
        }
        posted.remove(receive);
        receive.finish();
        return true;
    }

    /**
     * Drops the messages of a closed communicator that no receive matches, now and later, and gives their credit back.
     */
    public void closeContext(long context) {
        unexpected.close(context, entry -> {
            Endpoint peer = endpoints[unexpected.sourceOf(entry)];
            peer.receiver.discardUnexpected(entry);
            push(peer);
        });
    }

    /** Moves the transfers in flight on. */
    public void poll() {
        if (posted.awaits(Message.ANY)) {
            pollAll();
        }
        int kept = 0;
        for (int index = 0; index < activeCount; index++) {
            Endpoint peer = endpoints[active[index]];
            work(peer, false);
            peer.active = peer.isNeeded();
            if (peer.active) {
                active[kept++] = peer.rank;
            }
        }
        activeCount = kept;
    }

    /** Also reads from peers that nothing here waits for, whose sends may be waiting for room. */
    public void pollAll() {
        // Starts at another peer each time, so that one busy sender cannot take every wildcard receive.
        firstPolled = firstPolled + 1 < endpoints.length ? firstPolled + 1 : 0;
        for (int nth = 0; nth < endpoints.length; nth++) {
            int rank = firstPolled + nth;
            work(endpoints[rank < endpoints.length ? rank : rank - endpoints.length], true);
        }
    }

    /** Reads all that has come from a peer that sends no more. */
    public void drain(int rank) {
        Endpoint peer = endpoints[rank];
        Link link = peer.link(false);
        while (link != null && peer.receiver.pull(link)) {
            doorbells.moved();
        }
        activate(peer);
    }

    /** Adds the ranks whose frames would move a transfer on. */
    public void addAwaited(BitSet ranks) {
        if (posted.awaits(Message.ANY)) {
            ranks.set(0, endpoints.length);
        }
        for (int index = 0; index < activeCount; index++) {
            ranks.set(active[index]);
        }
    }

    /** The memory that messages hold which came before their receive. */
    public long unexpectedBytes() {
        return unexpected.bytes();
    }

    private void push(Endpoint peer) {
        Link link = peer.sender.hasWork() ? peer.link(true) : null;
        if (link != null) {
            peer.sender.push(link);
        }
        activate(peer);
    }

    /** Takes turns at reading and writing, for as long as a transfer needs it or, if {@code drains}, frames come. */
    private void work(Endpoint peer, boolean drains) {
        Link link = peer.link(peer.sender.hasWork());
        if (link instanceof PipeLink pipe && peer.receiver.pullInOrder(pipe, FRAMES_PER_TURN) && !drains) {
            push(peer);
            return;
        }
        for (int turn = 0; link != null && turn < FRAMES_PER_TURN && (drains || peer.isNeeded()); turn++) {
            long before = peer.sender.moves();
            boolean read = peer.receiver.pull(link);
            if (peer.sender.hasWork()) {
                peer.sender.push(link);
            }
            if (!read && peer.sender.moves() == before) {
                if (turn == 0 && link instanceof PipeLink pipe) {
                    pipe.clearWhileIdle();
                }
                break;
            }
            doorbells.moved();
        }
        activate(peer);
    }

    private void activate(Endpoint peer) {
        if (!peer.active && peer.isNeeded()) {
            peer.active = true;
            active[activeCount++] = peer.rank;
        }
    }

    private static final class Endpoint {
        final int rank;
        final Sender sender;
        final Receiver receiver;
        boolean active;

        @Nullable
        Link link;

        private final Links links;

        Endpoint(int rank, Links links, Sender sender, Receiver receiver) {
            this.rank = rank;
            this.links = links;
            this.sender = sender;
            this.receiver = receiver;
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
    }
}
