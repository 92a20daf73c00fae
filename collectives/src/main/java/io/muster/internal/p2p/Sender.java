package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import org.jspecify.annotations.Nullable;

/** The outgoing half of the traffic with one peer. Messages leave in order; answers and credit go first. */
final class Sender {
    private static final IoVec NO_PAYLOAD = new IoVec();

    private final int peer;
    private final Credits credits;
    private final Header header = new Header();
    private final MessageQueue waiting = new MessageQueue();

    /** Sends that the link has taken, but that still need this rank to push them on. */
    private final MessageQueue unflushed = new MessageQueue();

    /** Receives that have matched an offer, and must ask for it. */
    private final MessageQueue accepting = new MessageQueue();

    /** For all peers: the sends that have been offered, and the receives that have asked for theirs. */
    private final MessageTable offered;

    private final MessageTable accepted;

    private long credit;
    private long creditOwed;
    private long offers;
    private long moves;
    private boolean flushed = true;

    Sender(int peer, Credits credits, MessageTable offered, MessageTable accepted) {
        this.peer = peer;
        this.credits = credits;
        this.offered = offered;
        this.accepted = accepted;
        credit = credits.bytes();
    }

    void send(Message message) {
        message.nextKind = Header.EAGER;
        waiting.add(message);
    }

    /** Writes a tagged message straight into the pipe, if nothing waits before it and it has credit and room. */
    boolean trySend(PipeLink pipe, long context, int tag, long check, @Nullable Object base, long address, long bytes) {
        long left = credit - credits.costOf(tag, bytes);
        boolean sent = left >= 0 && waiting.isEmpty() && pipe.trySendWhole(context, tag, check, base, address, bytes);
        credit = sent ? left : credit;
        return sent;
    }

    void accept(Message receive, long offer) {
        receive.offer = offer;
        accepting.add(receive);
    }

    Message takeAccepted(long offer) {
        return accepted.takeOffer(peer, offer);
    }

    void grant(long offer) {
        Message message = offered.takeOffer(peer, offer);
        message.nextKind = Header.GRANTED;
        waiting.add(message);
    }

    void addCredit(long bytes) {
        credit += bytes;
    }

    void oweCredit(int tag, long size) {
        creditOwed += credits.costOf(tag, size);
    }

    /** Whether anything is still to be written. */
    boolean hasWork() {
        return !waiting.isEmpty() || !accepting.isEmpty() || !flushed || owesCredit();
    }

    boolean owesCredit() {
        return creditOwed >= credits.returnThreshold();
    }

    /** Whether the peer's frames must be read for a transfer to go on. A blocked write counts, or both could block. */
    boolean needsPeer() {
        return !waiting.isEmpty() || !accepting.isEmpty() || !flushed || offered.awaits(peer) || accepted.awaits(peer);
    }

    /** Whether credit may be waiting in the link that this message should have. */
    boolean lacksCredit(Message message) {
        return message.size <= Link.EAGER_BYTES && credit < credits.costOf(message.tag, message.size);
    }

    /** Grows with each frame written, and whenever the link has passed on all that it took. */
    long moves() {
        return moves;
    }

    /** Writes the control frames, then one that carries a message. */
    void push(Link link) {
        if (owesCredit() && sendControl(link, Header.CREDIT, creditOwed)) {
            creditOwed = 0;
        }
        for (Message receive = accepting.first();
                receive != null && sendControl(link, Header.ACCEPT, receive.offer);
                receive = accepting.first()) {
            accepted.addOffer(accepting.removeFirst());
        }
        Message message = waiting.first();
        if (message != null) {
            sendFrame(link, message);
        }
        if (!flushed && link.flush()) {
            // The link may have refused a frame just before. With no backlog left, no event would end a sleep now.
            moves++;
            flushed = true;
        }
        while (flushed && !unflushed.isEmpty()) {
            unflushed.removeFirst().finish();
        }
    }

    private boolean sendControl(Link link, int kind, long value) {
        header.kind = kind;
        header.size = value;
        return write(link, NO_PAYLOAD, 0, 0);
    }

    /** Writes the first waiting message's next frame, if there is room. */
    private void sendFrame(Link link, Message message) {
        boolean offersFirst = message.nextKind == Header.EAGER
                && (message.synchronous || message.size > Link.EAGER_BYTES || lacksCredit(message));
        header.kind = offersFirst ? Header.OFFER : message.nextKind;
        header.tag = message.tag;
        header.context = message.context;
        header.check = message.check;
        header.size = header.kind == Header.GRANTED ? message.offer : message.size;
        int length = offersFirst ? 0 : (int) Math.min(link.largestPayload(message.size), message.size - message.moved);
        if (!write(link, message.data, message.moved, length)) {
            return;
        }
        if (offersFirst) {
            message.offer = offers++;
            offered.addOffer(waiting.removeFirst());
            return;
        }
        if (header.kind == Header.EAGER) {
            credit -= credits.costOf(message.tag, message.size);
        }
        message.nextKind = Header.MORE;
        message.moved += length;
        if (message.moved == message.size) {
            unflushed.add(waiting.removeFirst());
        }
    }

    private boolean write(Link link, IoVec data, long from, int length) {
        boolean taken = link.trySend(header, data, from, length);
        if (taken) {
            moves++;
            flushed = false;
        }
        return taken;
    }
}
