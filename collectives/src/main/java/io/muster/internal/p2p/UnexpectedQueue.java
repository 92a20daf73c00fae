package io.muster.internal.p2p;

import io.muster.internal.os.Memory;

/**
 * The messages from one peer that no receive has matched yet, oldest first. They lie off the heap, so that an early
 * message makes no garbage. An entry is a link to the next, an offer's number, the frame's header and any payload.
 */
final class UnexpectedQueue {
    private static final int NEXT = 0;
    private static final int OFFER = 8;
    private static final int HEADER = 16;
    private static final int PAYLOAD = HEADER + Header.BYTES;

    private final Header header = new Header();
    private long first;
    private long last;
    private long bytes;

    long add(Header arrived, long offer) {
        long entry = Memory.allocate(entryBytes(arrived));
        Memory.putLong(entry + NEXT, 0);
        Memory.putLong(entry + OFFER, offer);
        arrived.write(null, entry + HEADER);
        if (last == 0) {
            first = entry;
        } else {
            Memory.putLong(last + NEXT, entry);
        }
        last = entry;
        bytes += entryBytes(arrived);
        return entry;
    }

    /** The oldest entry that a receive matches, or 0. */
    long find(Message receive) {
        for (long entry = first; entry != 0; entry = Memory.getLong(entry + NEXT)) {
            if (receive.matches(headerOf(entry).context, header.tag)) {
                return entry;
            }
        }
        return 0;
    }

    /** An entry's header, which the next call overwrites. */
    Header headerOf(long entry) {
        header.read(null, entry + HEADER);
        return header;
    }

    static long offerOf(long entry) {
        return Memory.getLong(entry + OFFER);
    }

    static long payloadOf(long entry) {
        return entry + PAYLOAD;
    }

    void remove(long entry) {
        long before = 0;
        for (long each = first; each != entry; each = Memory.getLong(each + NEXT)) {
            before = each;
        }
        long after = Memory.getLong(entry + NEXT);
        if (before == 0) {
            first = after;
        } else {
            Memory.putLong(before + NEXT, after);
        }
        if (last == entry) {
            last = before;
        }
        bytes -= entryBytes(headerOf(entry));
        Memory.free(entry);
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        while (first != 0) {
            remove(first);
        }
    }

    private static long entryBytes(Header of) {
        return PAYLOAD + (of.kind == Header.EAGER ? of.size : 0);
    }
}
