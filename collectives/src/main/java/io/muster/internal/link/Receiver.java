package io.muster.internal.link;

import io.muster.internal.os.Memory;
import io.muster.internal.os.Pieces;
import org.jspecify.annotations.Nullable;

/** The incoming half of the traffic with one peer. Every frame can be read at once, so none blocks a later one. */
final class Receiver {
    private static final int DROP_BYTES = 4096;
    private static final long DROP_START = Memory.arrayStart(byte[].class);

    /** Where the part of a message that does not fit its receive goes. Nothing reads it. */
    private static final byte[] DROPPED = new byte[DROP_BYTES];

    private final int peer;
    private final Sender sender;
    private final ParcelQueue fromAnyone;
    private final ParcelQueue posted = new ParcelQueue();
    private final Backlog backlog = new Backlog();
    private final Header header = new Header();

    /** The payload that is coming in goes to a receive, or else to a backlog entry. */
    private @Nullable Parcel target;

    private long entry;
    private long arrived;
    private long expected;

    private long offers;
    private long reads;

    Receiver(int peer, Sender sender, ParcelQueue fromAnyone) {
        this.peer = peer;
        this.sender = sender;
        this.fromAnyone = fromAnyone;
    }

    Backlog backlog() {
        return backlog;
    }

    ParcelQueue posted() {
        return posted;
    }

    boolean needsPeer() {
        return !posted.isEmpty() || target != null;
    }

    long reads() {
        return reads;
    }

    /** Fills in a receive's peer, tag, check and size from the oldest message in the backlog that it matches. */
    boolean describe(Parcel receive) {
        long found = backlog.find(receive);
        if (found != 0) {
            adopt(receive, backlog.headerOf(found));
        }
        return found != 0;
    }

    /** Gives a receive the oldest message in the backlog that it matches, if there is one. */
    boolean takeFromBacklog(Parcel receive) {
        long found = backlog.find(receive);
        if (found == 0) {
            return false;
        }
        Header early = backlog.headerOf(found);
        adopt(receive, early);
        if (early.kind == Header.OFFER) {
            sender.accept(receive, Backlog.offerOf(found));
        } else {
            sender.oweCredit(early.tag, early.size);
            long present = found == entry ? arrived : early.size;
            receive.data.write(0, null, Backlog.payloadOf(found), Math.min(present, receive.data.bytes()));
            if (found == entry) {
                entry = 0;
                target = receive;
            } else {
                receive.finish();
            }
        }
        backlog.remove(found);
        return true;
    }

    /** Reads one frame, or as much of it as has come; false if nothing had. */
    boolean pull(Link link) {
        long before = reads;
        if (link.remaining() == 0) {
            if (!link.nextFrame(header)) {
                return false;
            }
            reads++;
            open();
            if (link.remaining() > expected - arrived) {
                throw new IllegalStateException("a frame from rank " + peer + " is longer than its message.");
            }
        }
        while (link.remaining() > 0 && readPayload(link)) {
            reads++;
        }
        if (arrived == expected) {
            entry = 0;
            Parcel complete = target;
            if (complete != null) {
                target = null;
                complete.finish();
            }
        }
        return reads != before;
    }

    private void open() {
        switch (header.kind) {
            case Header.EAGER -> {
                Parcel receive = match();
                if (receive == null) {
                    entry = backlog.add(header, 0);
                } else {
                    sender.oweCredit(header.tag, header.size);
                }
                expect(receive, header.size);
            }
            case Header.OFFER -> {
                Parcel receive = match();
                if (receive == null) {
                    backlog.add(header, offers++);
                } else {
                    sender.accept(receive, offers++);
                }
            }
            case Header.GRANTED -> {
                Parcel receive = sender.takeAccepted(header.size);
                expect(receive, receive.size);
            }
            case Header.ACCEPT -> sender.grant(header.size);
            case Header.CREDIT -> sender.addCredit(header.size);
            case Header.MORE -> {}
            default -> throw new IllegalStateException("rank " + peer + " sent a frame of kind " + header.kind + ".");
        }
    }

    private void expect(@Nullable Parcel receive, long size) {
        target = receive;
        arrived = 0;
        expected = size;
    }

    /** Takes the earliest posted receive that the current frame matches. */
    private @Nullable Parcel match() {
        Parcel named = posted.matching(header.context, header.tag);
        Parcel wild = fromAnyone.matching(header.context, header.tag);
        Parcel earliest = wild != null && (named == null || wild.number < named.number) ? wild : named;
        if (earliest != null) {
            (earliest == wild ? fromAnyone : posted).remove(earliest);
            adopt(earliest, header);
        }
        return earliest;
    }

    private void adopt(Parcel receive, Header message) {
        receive.address(peer, message.context, message.tag, message.check);
        receive.size = message.size;
    }

    private boolean readPayload(Link link) {
        Parcel receive = target;
        long bytes;
        if (receive == null) {
            bytes = link.read(null, Backlog.payloadOf(entry) + arrived, expected - arrived);
        } else if (arrived < receive.data.bytes()) {
            Pieces data = receive.data;
            Object base = data.base(data.seek(arrived));
            bytes = link.read(base, data.addressOf(arrived), data.restOf(arrived));
        } else {
            bytes = link.read(DROPPED, DROP_START, DROP_BYTES);
        }
        arrived += bytes;
        return bytes > 0;
    }
}
