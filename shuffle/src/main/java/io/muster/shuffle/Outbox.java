package io.muster.shuffle;

import io.muster.internal.shm.status.ShuffleSlot.Counter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.collections.Long2ObjectHashMap;

/** The chunks that one rank has sent, until they come back. It needs the gate. */
final class Outbox {
    private static final int MOST_HOLDERS_NAMED = 3;

    private final ShuffleContext context;
    private final ShuffleCounters counters;
    private final ChunkAllocator allocator;
    private final Long2ObjectHashMap<OutgoingChunk> lent = new Long2ObjectHashMap<>();
    private final List<CopySender> copies = new ArrayList<>();
    private final BitSet copying = new BitSet();
    private long nextId;

    Outbox(ShuffleContext context, ChunkAllocator allocator) {
        this.context = context;
        this.allocator = allocator;
        counters = context.counters();
        for (int rank = 0; rank < context.group().size(); rank++) {
            copies.add(new CopySender(context));
        }
    }

    /** Takes a chunk from its writer, and sends it if it holds anything. */
    void send(ChunkAllocator.Account writer, OutgoingChunk chunk) {
        allocator.takeFromWriter(writer, chunk);
        if (chunk.records == 0) {
            return;
        }
        int rank = chunk.destination;
        long id = nextId++;
        lent.put(id, chunk);
        counters.sent(rank, chunk.records, chunk.recordBytes);
        counters.add(rank, Counter.BYTES_UNREAD, chunk.heldBytes());
        long offset = context.sharesNode(rank) ? chunk.offset : Notice.NOT_SHARED;
        context.notices()
                .post(
                        rank,
                        new Notice(
                                Notice.Kind.CHUNK,
                                id,
                                chunk.partition,
                                offset,
                                chunk.used,
                                chunk.records,
                                chunk.recordBytes));
        if (offset == Notice.NOT_SHARED) {
            copies.get(rank).add(chunk);
            copying.set(rank, !copies.get(rank).advance());
        }
    }

    void onTaken(long id) {
        OutgoingChunk chunk = Objects.requireNonNull(lent.get(id));
        countRead(chunk);
        chunk.taken = true;
        counters.add(chunk.destination, Counter.BYTES_KEPT, chunk.heldBytes());
    }

    void onReturn(long id) {
        OutgoingChunk chunk = Objects.requireNonNull(lent.remove(id));
        if (chunk.taken) {
            counters.add(chunk.destination, Counter.BYTES_KEPT, -chunk.heldBytes());
        } else {
            countRead(chunk);
        }
        allocator.free(chunk);
    }

    void advance() {
        for (int rank = copying.nextSetBit(0); rank >= 0; rank = copying.nextSetBit(rank + 1)) {
            copying.set(rank, !copies.get(rank).advance());
        }
    }

    boolean isEmpty() {
        return lent.isEmpty() && copying.isEmpty();
    }

    long unreadBy(int rank) {
        return counters.get(rank, Counter.BYTES_UNREAD);
    }

    long heldBy(int rank) {
        return unreadBy(rank) + counters.get(rank, Counter.BYTES_KEPT);
    }

    int largestHolder() {
        int largest = context.group().rank();
        for (int rank = 0; rank < copies.size(); rank++) {
            largest = heldBy(rank) > heldBy(largest) ? rank : largest;
        }
        return largest;
    }

    /** As in "rank 2 has yet to read 4096 bytes". */
    String describeHolders() {
        if (lent.isEmpty()) {
            return "this rank's writers hold it, in records that are begun and not committed";
        }
        return IntStream.range(0, copies.size())
                .filter(rank -> heldBy(rank) > 0)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> -heldBy(rank)))
                .limit(MOST_HOLDERS_NAMED)
                .map(this::describeHolder)
                .collect(Collectors.joining(", "));
    }

    private String describeHolder(int rank) {
        long kept = counters.get(rank, Counter.BYTES_KEPT);
        String keeps = " keeps " + kept + " bytes in batches that it has not closed";
        String unread = " has yet to read " + unreadBy(rank) + " bytes";
        return "rank " + context.group().worldRankOf(rank)
                + (kept == 0 ? unread : unreadBy(rank) == 0 ? keeps : keeps + " and" + unread);
    }

    private void countRead(OutgoingChunk chunk) {
        counters.add(chunk.destination, Counter.BYTES_UNREAD, -chunk.heldBytes());
        copies.get(chunk.destination).onRead(chunk);
        allocator.countRead(chunk);
    }
}
