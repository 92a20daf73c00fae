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
    private final MessageTable posted;
    private final UnexpectedQueue unexpected;
    private final Header header = new Header();

    /** A payload that has come in part goes to this receive, or else to an entry of the unexpected queue. */
    private @Nullable Message unfinished;

    private int entry = MatchTable.NONE;
    private long arrived;
    private long expected;

    private long offers;

    Receiver(int peer, Sender sender, MessageTable posted, UnexpectedQueue unexpected) {
        this.peer = peer;
        this.sender = sender;
        this.posted = posted;
        this.unexpected = unexpected;
    }

    boolean needsPeer() {
        return posted.awaits(peer) || unfinished != null;
    }

    /** Gives a receive this peer's message from the unexpected queue. */
    void takeUnexpected(Message receive, int found) {
        Header early = unexpected.headerOf(found);
        match(receive, early, unexpected.offerOf(found));
        if (early.kind == Header.EAGER) {
            long present = found == entry ? arrived : early.size;
            receive.data.write(0, null, unexpected.payloadOf(found), Math.min(present, receive.data.bytes()));
            if (found == entry) {
                entry = MatchTable.NONE;
                unfinished = receive;
            } else {
                receive.finish();
            }
        }
        unexpected.remove(found);
    }

    /** Drops this peer's message from the unexpected queue, and whatever is still to come of it. */
    void discardUnexpected(int found) {
        returnCredit(unexpected.headerOf(found));
        entry = found == entry ? MatchTable.NONE : entry;
        unexpected.remove(found);
    }

    /** Reads up to so many frames, while each is the whole message of the oldest posted receive; false if none was. */
    boolean pullInOrder(PipeLink pipe, int most) {
        int left = most;
        for (Message receive = posted.oldest();
                left > 0 && receive != null && receive.peer == peer;
                receive = posted.oldest()) {
            IoVec room = receive.data;
            long bytes = room.count() != 1
                    ? -1
                    : pipe.tryReceiveWhole(
                            receive.context,
                            receive.tag,
                            receive.check,
                            room.base(0),
                            room.address(0),
                            room.bytes(),
                            0);
            if (bytes < 0) {
                break;
            }
            left--;
            posted.remove(receive);
            sender.oweCredit(receive.tag, bytes);
            receive.size = bytes;
            receive.finish();
        }
        return left != most;
    }

    /** Reads one frame, or as much of it as has come; false if nothing had. */
    boolean pull(Link link) {
        Message receive = unfinished;
        boolean moved = link.remaining() == 0;
        if (moved) {
            if (!link.nextFrame(header)) {
                return false;
            }
            receive = open();
            if (link.remaining() > expected - arrived) {
                throw new IllegalStateException("a frame from rank " + peer + " is longer than its message.");
            }
        }
        while (link.remaining() > 0 && readPayload(link, receive)) {
            moved = true;
        }
        if (arrived == expected) {
            entry = MatchTable.NONE;
            unfinished = null;
            if (receive != null) {
                receive.finish();
            }
        } else if (unfinished == null) {
            unfinished = receive;
        }
        return moved;
    }

    /** Acts on a frame's header, and returns the receive that any payload goes to. */
    private @Nullable Message open() {
        switch (header.kind) {
            case Header.EAGER -> {
                return expect(matchOrQueue(0), header.size);
            }
            case Header.GRANTED -> {
                Message receive = sender.takeAccepted(header.size);
                return expect(receive, receive.size);
            }
            case Header.OFFER -> matchOrQueue(offers++);
            case Header.ACCEPT -> sender.grant(header.size);
            case Header.CREDIT -> sender.addCredit(header.size);
            case Header.MORE -> {}
            default -> throw new IllegalStateException("rank " + peer + " sent a frame of kind " + header.kind + ".");
        }
        return unfinished;
    }

    private @Nullable Message expect(@Nullable Message receive, long size) {
        arrived = 0;
        expected = size;
        return receive;
    }

    /** Gives the current frame's message to the earliest receive that it matches, or else to the unexpected queue. */
    private @Nullable Message matchOrQueue(long offer) {
        Message receive = posted.take(header.context, peer, header.tag);

        if (receive != null) {
            match(receive, header, offer);
        } else if (unexpected.isClosed(header.context)) {
            returnCredit(header);
        } else {
            entry = unexpected.add(peer, header, offer);
        }
        return receive;
    }

    private void match(Message receive, Header message, long offer) {
        receive.matched = true;
        receive.describe(peer, message);
        if (message.kind == Header.OFFER) {
            sender.accept(receive, offer);
        }
        returnCredit(message);
    }

    private void returnCredit(Header message) {
        if (message.kind == Header.EAGER) {
            sender.oweCredit(message.tag, message.size);
        }
    }

    private boolean readPayload(Link link, @Nullable Message receive) {
        long bytes;
        if (entry != MatchTable.NONE) {
            bytes = link.read(null, unexpected.payloadOf(entry) + arrived, expected - arrived);
        } else if (receive != null && arrived < receive.data.bytes()) {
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
