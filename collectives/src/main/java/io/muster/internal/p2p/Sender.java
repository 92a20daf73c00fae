package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;

/** The outgoing half of the traffic with one peer. Messages leave in order; answers and credit go first. */
final class Sender {
    private final Credits credits;
    private final Header header = new Header();
    private final IoVec noPayload = new IoVec();

    private final MessageQueue waiting = new MessageQueue();
    private final MessageQueue offered = new MessageQueue();

    /** Sends that the link has taken, but that still need this rank to push them on. */
    private final MessageQueue unflushed = new MessageQueue();

    /** Receives that have matched an offer and must ask for it, and those that have. */
    private final MessageQueue accepting = new MessageQueue();

    private final MessageQueue accepted = new MessageQueue();

    private long credit;
    private long creditOwed;
    private long offers;
    private long moves;
    private boolean flushed = true;

    Sender(Credits credits) {
        this.credits = credits;
        credit = credits.bytes();
    }

    void send(Message message) {
        message.nextKind = Header.EAGER;
        waiting.add(message);
    }

    void accept(Message receive, long offer) {
        receive.number = offer;
        accepting.add(receive);
    }

    Message takeAccepted(long offer) {
        return accepted.take(offer);
    }

    void grant(long offer) {
        Message message = offered.take(offer);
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
        return !waiting.isEmpty() || !accepting.isEmpty() || !flushed;
    }

    /** Whether the peer's frames must be read for a transfer to go on. A blocked write counts, or both could block. */
    boolean needsPeer() {
        return hasWork() || !offered.isEmpty() || !accepted.isEmpty();
    }

    /** Whether credit may be waiting in the link that this message should have. */
    boolean lacksCredit(Message message, Link link) {
        return message.size <= link.eagerLimit() && credit < credits.costOf(message.tag, message.size);
    }

    /** Grows with each frame written and each send ended. */
    long moves() {
        return moves;
    }

    /** Writes the frames that steer, then one that carries a message. */
    void push(Link link) {
        if (creditOwed >= credits.lump() && sendControl(link, Header.CREDIT, creditOwed)) {
            creditOwed = 0;
        }
        for (Message receive = accepting.first();
                receive != null && sendControl(link, Header.ACCEPT, receive.number);
                receive = accepting.first()) {
            accepting.remove(receive);
            accepted.add(receive);
        }
        Message message = waiting.first();
        if (message != null) {
            sendFrame(link, message);
        }
        flushed = flushed || link.flush();
        for (Message sent = unflushed.first(); flushed && sent != null; sent = unflushed.first()) {
            unflushed.remove(sent);
            moves++;
            sent.finish();
        }
    }

    private boolean sendControl(Link link, int kind, long value) {
        header.kind = kind;
        header.size = value;
        return write(link, noPayload, 0, 0);
    }

    private void sendFrame(Link link, Message message) {
        boolean asksFirst = message.nextKind == Header.EAGER
                && (message.synchronous || message.size > link.eagerLimit() || lacksCredit(message, link));
        header.kind = asksFirst ? Header.OFFER : message.nextKind;
        header.tag = message.tag;
        header.context = message.context;
        header.check = message.check;
        header.size = header.kind == Header.GRANTED ? message.number : message.size;
        int length = asksFirst ? 0 : (int) Math.min(link.largestPayload(), message.size - message.moved);
        if (!write(link, message.data, message.moved, length)) {
            return;
        }
        if (asksFirst) {
            message.number = offers++;
            waiting.remove(message);
            offered.add(message);
            return;
        }
        if (header.kind == Header.EAGER) {
            credit -= credits.costOf(message.tag, message.size);
        }
        message.nextKind = Header.MORE;
        message.moved += length;
        if (message.moved == message.size) {
            waiting.remove(message);
            unflushed.add(message);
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
