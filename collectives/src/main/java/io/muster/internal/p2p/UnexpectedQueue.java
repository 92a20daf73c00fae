package io.muster.internal.p2p;

import io.muster.internal.os.Memory;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.agrona.collections.LongHashSet;

/**
 * The messages that no receive has matched yet. They lie off the heap, so that an early message makes no garbage: an
 * offer's number, the frame's header, and any payload.
 */
final class UnexpectedQueue {
    private static final int HEADER_OFFSET = Long.BYTES;
    private static final int PAYLOAD_OFFSET = HEADER_OFFSET + Header.BYTES;

    /** Messages that were on their way at a close come soon after it, so the oldest closes are forgotten. */
    private static final int CLOSED_CONTEXTS_KEPT = 1 << 12;

    private final MatchTable table = new MatchTable();
    private final Header header = new Header();
    private long[] addresses = new long[table.capacity()];
    private long bytes;

    /** When the newer set is full, it replaces the older. */
    private LongHashSet newerClosed = new LongHashSet();

    private LongHashSet olderClosed = new LongHashSet();

    int add(int source, Header arrived, long offer) {
        long address = Memory.allocate(bytesOf(arrived));
        Memory.putLong(address, offer);
        arrived.write(null, address + HEADER_OFFSET);
        bytes += bytesOf(arrived);
        int entry = table.add(arrived.context, source, arrived.tag);
        if (entry >= addresses.length) {
            addresses = Arrays.copyOf(addresses, table.capacity());
        }
        addresses[entry] = address;
        return entry;
    }

    /** The oldest entry that a receive matches, or {@link MatchTable#NONE}. */
    int find(Message receive) {
        return table.isEmpty()
                ? MatchTable.NONE
                : receive.hasWildcard() ? table.scan(receive) : table.find(receive.context, receive.peer, receive.tag);
    }

    boolean contains(long context, int source, int tag) {
        return !table.isEmpty() && table.find(context, source, tag) != MatchTable.NONE;
    }

    /** Notes that no receive will be started in a context any more, and hands its entries to {@code discard}. */
    void close(long context, IntConsumer discard) {
        if (newerClosed.size() == CLOSED_CONTEXTS_KEPT) {
            olderClosed = newerClosed;
            newerClosed = new LongHashSet();
        }
        newerClosed.add(context);
        for (int entry = table.oldest(); entry != MatchTable.NONE; ) {
            int newer = table.newerThan(entry);
            if (headerOf(entry).context == context) {
                discard.accept(entry);
            }
            entry = newer;
        }
    }

    boolean isClosed(long context) {
        return !newerClosed.isEmpty() && (newerClosed.contains(context) || olderClosed.contains(context));
    }

    int sourceOf(int entry) {
        return table.sourceOf(entry);
    }

    /** An entry's header, which the next call overwrites. */
    Header headerOf(int entry) {
        header.read(null, addresses[entry] + HEADER_OFFSET);
        return header;
    }

    long offerOf(int entry) {
        return Memory.getLong(addresses[entry]);
    }

    long payloadOf(int entry) {
        return addresses[entry] + PAYLOAD_OFFSET;
    }

    void remove(int entry) {
        bytes -= bytesOf(headerOf(entry));
        table.remove(entry);
        Memory.free(addresses[entry]);
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        while (!table.isEmpty()) {
            remove(table.oldest());
        }
    }

    private static long bytesOf(Header of) {
        return PAYLOAD_OFFSET + (of.kind == Header.EAGER ? of.size : 0);
    }
}
