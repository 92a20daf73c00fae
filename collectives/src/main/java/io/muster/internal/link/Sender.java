package io.muster.internal.link;

import io.muster.internal.os.Pieces;

/** The outgoing half of the traffic with one peer. Messages leave in order; answers and credit go first. */
final class Sender {
    private final Allowance allowance;
    private final Header header = new Header();
    private final Pieces noPayload = new Pieces();

    private final ParcelQueue waiting = new ParcelQueue();
    private final ParcelQueue offered = new ParcelQueue();

    /** Sends that the link has taken, but that still need this rank to push them on. */
    private final ParcelQueue unflushed = new ParcelQueue();

    /** Receives that have matched an offer and must ask for it, and those that have. */
    private final ParcelQueue accepting = new ParcelQueue();

    private final ParcelQueue accepted = new ParcelQueue();

    private long credit;
    private long creditOwed;
    private long offers;
    private long moves;
    private boolean flushed = true;

    Sender(Allowance allowance) {
        this.allowance = allowance;
        credit = allowance.bytes();
    }

    void send(Parcel parcel) {
        parcel.nextKind = Header.EAGER;
        waiting.add(parcel);
    }

    void accept(Parcel receive, long offer) {
        receive.number = offer;
        accepting.add(receive);
    }

    Parcel takeAccepted(long offer) {
        return accepted.take(offer);
    }

    void grant(long offer) {
        Parcel parcel = offered.take(offer);
        parcel.nextKind = Header.GRANTED;
        waiting.add(parcel);
    }

    void addCredit(long bytes) {
        credit += bytes;
    }

    void oweCredit(int tag, long size) {
        creditOwed += allowance.costOf(tag, size);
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
    boolean lacksCredit(Parcel parcel, Link link) {
        return parcel.size <= link.eagerLimit() && credit < allowance.costOf(parcel.tag, parcel.size);
    }

    /** Grows with each frame written and each send ended. */
    long moves() {
        return moves;
    }

    /** Writes the frames that steer, then one that carries a message. */
    void push(Link link) {
        if (creditOwed >= allowance.lump() && sendControl(link, Header.CREDIT, creditOwed)) {
            creditOwed = 0;
        }
        for (Parcel receive = accepting.first();
                receive != null && sendControl(link, Header.ACCEPT, receive.number);
                receive = accepting.first()) {
            accepting.remove(receive);
            accepted.add(receive);
        }
        Parcel parcel = waiting.first();
        if (parcel != null) {
            sendFrame(link, parcel);
        }
        flushed = flushed || link.flush();
        for (Parcel sent = unflushed.first(); flushed && sent != null; sent = unflushed.first()) {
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

    private void sendFrame(Link link, Parcel parcel) {
        boolean asksFirst = parcel.nextKind == Header.EAGER
                && (parcel.synchronous || parcel.size > link.eagerLimit() || lacksCredit(parcel, link));
        header.kind = asksFirst ? Header.OFFER : parcel.nextKind;
        header.tag = parcel.tag;
        header.context = parcel.context;
        header.check = parcel.check;
        header.size = header.kind == Header.GRANTED ? parcel.number : parcel.size;
        int length = asksFirst ? 0 : (int) Math.min(link.largestPayload(), parcel.size - parcel.moved);
        if (!write(link, parcel.data, parcel.moved, length)) {
            return;
        }
        if (asksFirst) {
            parcel.number = offers++;
            waiting.remove(parcel);
            offered.add(parcel);
            return;
        }
        if (header.kind == Header.EAGER) {
            credit -= allowance.costOf(parcel.tag, parcel.size);
        }
        parcel.nextKind = Header.MORE;
        parcel.moved += length;
        if (parcel.moved == parcel.size) {
            waiting.remove(parcel);
            unflushed.add(parcel);
        }
    }

    private boolean write(Link link, Pieces data, long from, int length) {
        boolean taken = link.trySend(header, data, from, length);
        if (taken) {
            moves++;
            flushed = false;
        }
        return taken;
    }
}
