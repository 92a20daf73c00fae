package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** The incoming half of the traffic with one peer. Every frame can be read at once, so none blocks a later one. */
final class Receiver {
    private static final int DROP_BYTES = 4096;
    private static final long DROP_START = Memory.arrayStart(byte[].class);

    /** Where the part of a message that does not fit its receive goes. Nothing reads it. */
    private static final byte[] DROPPED = new byte[DROP_BYTES];

    private final int peer;
    private final Sender sender;
    private final MessageQueue fromAnyone;
    private final MessageQueue posted = new MessageQueue();
    private final UnexpectedQueue unexpected = new UnexpectedQueue();
    private final Header header = new Header();

    /** The payload that is coming in goes to a receive, or else to a unexpected entry. */
    private @Nullable Message target;

    private long entry;
    private long arrived;
    private long expected;

    private long offers;
    private long reads;

    Receiver(int peer, Sender sender, MessageQueue fromAnyone) {
        this.peer = peer;
        this.sender = sender;
        this.fromAnyone = fromAnyone;
    }

    UnexpectedQueue unexpected() {
        return unexpected;
    }

    MessageQueue posted() {
        return posted;
    }

    boolean needsPeer() {
        return !posted.isEmpty() || target != null;
    }

    long reads() {
        return reads;
    }

    /** Fills in a receive's peer, tag, check and size from the oldest message in the unexpected that it matches. */
    boolean describe(Message receive) {
        long found = unexpected.find(receive);
        if (found != 0) {
            adopt(receive, unexpected.headerOf(found));
        }
        return found != 0;
    }

    /** Gives a receive the oldest message in the unexpected that it matches, if there is one. */
    boolean takeFromBacklog(Message receive) {
        long found = unexpected.find(receive);
        if (found == 0) {
            return false;
        }
        Header early = unexpected.headerOf(found);
        adopt(receive, early);
        if (early.kind == Header.OFFER) {
            sender.accept(receive, UnexpectedQueue.offerOf(found));
        } else {
            sender.oweCredit(early.tag, early.size);
            long present = found == entry ? arrived : early.size;
            receive.data.write(0, null, UnexpectedQueue.payloadOf(found), Math.min(present, receive.data.bytes()));
            if (found == entry) {
                entry = 0;
                target = receive;
            } else {
                receive.finish();
            }
        }
        unexpected.remove(found);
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
            Message complete = target;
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
                Message receive = match();
                if (receive == null) {
                    entry = unexpected.add(header, 0);
                } else {
                    sender.oweCredit(header.tag, header.size);
                }
                expect(receive, header.size);
            }
            case Header.OFFER -> {
                Message receive = match();
                if (receive == null) {
                    unexpected.add(header, offers++);
                } else {
                    sender.accept(receive, offers++);
                }
            }
            case Header.GRANTED -> {
                Message receive = sender.takeAccepted(header.size);
                expect(receive, receive.size);
            }
            case Header.ACCEPT -> sender.grant(header.size);
            case Header.CREDIT -> sender.addCredit(header.size);
            case Header.MORE -> {}
            default -> throw new IllegalStateException("rank " + peer + " sent a frame of kind " + header.kind + ".");
        }
    }

    private void expect(@Nullable Message receive, long size) {
        target = receive;
        arrived = 0;
        expected = size;
    }

    /** Takes the earliest posted receive that the current frame matches. */
    private @Nullable Message match() {
        Message named = posted.matching(header.context, header.tag);
        Message wild = fromAnyone.matching(header.context, header.tag);
        Message earliest = wild != null && (named == null || wild.number < named.number) ? wild : named;
        if (earliest != null) {
            (earliest == wild ? fromAnyone : posted).remove(earliest);
            adopt(earliest, header);
        }
        return earliest;
    }

    private void adopt(Message receive, Header message) {
        receive.address(peer, message.context, message.tag, message.check);
        receive.size = message.size;
    }

    private boolean readPayload(Link link) {
        Message receive = target;
        long bytes;
        if (receive == null) {
            bytes = link.read(null, UnexpectedQueue.payloadOf(entry) + arrived, expected - arrived);
        } else if (arrived < receive.data.bytes()) {
            IoVec data = receive.data;
            Object base = data.base(data.seek(arrived));
            bytes = link.read(base, data.addressOf(arrived), data.restOf(arrived));
        } else {
            bytes = link.read(DROPPED, DROP_START, DROP_BYTES);
        }
        arrived += bytes;
        return bytes > 0;
    }
}
