package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** The chunks that have been sent to one rank, from their notice until their return. It needs the gate. */
final class Inbox {
    private final ShuffleContext context;
    private final Runnable onChange;
    private final CopyReceiver copies;
    private final Consumer<IncomingChunk> onArrival = this::arrive;
    private final List<Source> sources = new ArrayList<>();
    private final Queue<IncomingChunk> ready = new ArrayDeque<>();

    /** A chunk for each batch that has been closed. Any thread adds to it, without the gate. */
    private final Queue<IncomingChunk> closedBatches = new ConcurrentLinkedQueue<>();

    private final BitSet writing = new BitSet();
    private int unreadChunks;
    private int keptChunks;

    private static final class Source {
        /** From the first that has yet to arrive, in order. */
        final Queue<IncomingChunk> arriving = new ArrayDeque<>();

        final MemoryRange pool;
        int keptChunks;

        Source(MemoryRange pool) {
            this.pool = pool;
        }
    }

    Inbox(ShuffleContext context, IntFunction<MemoryRange> pools, Runnable onChange) {
        this.context = context;
        this.onChange = onChange;
        copies = new CopyReceiver(context);
        for (int rank = 0; rank < context.group().size(); rank++) {
            sources.add(new Source(pools.apply(rank)));
        }
        writing.set(0, sources.size());
    }

    void onChunk(int source, Notice notice) {
        IncomingChunk chunk = new IncomingChunk(source, notice, context.partitions());
        sources.get(source).arriving.add(chunk);
        unreadChunks++;
        if (notice.offset() == Notice.NOT_SHARED) {
            copies.add(chunk);
        } else {
            chunk.memory = sources.get(source).pool.slice(notice.offset(), notice.bytes());
            arrive(chunk);
        }
    }

    void onEnd(int source) {
        writing.clear(source);
    }

    void advance() {
        for (IncomingChunk chunk = closedBatches.poll(); chunk != null; chunk = closedBatches.poll()) {
            if (--chunk.openBatches == 0 && !chunk.hasNext()) {
                countKept(chunk, -1);
                giveBack(chunk);
            }
        }
        copies.advance(onArrival);
    }

    /** The chunks that can be read, oldest first. Whoever removes one must call {@link #finishReading}. */
    Queue<IncomingChunk> ready() {
        return ready;
    }

    boolean hasReady() {
        return !ready.isEmpty();
    }

    /** Moves past the next record of the oldest ready chunk, which is now in a batch. */
    void countTaken(long length) {
        IncomingChunk chunk = ready.element();
        chunk.next += RecordHeader.stride(length);
        chunk.openBatches++;
        if (!chunk.hasNext()) {
            finishReading(ready.remove());
        }
    }

    /** Any thread may call it, at any time. */
    void closeBatch(IncomingChunk chunk) {
        closedBatches.add(chunk);
    }

    void finishReading(IncomingChunk chunk) {
        context.counters().received(chunk.source, chunk.notice.records(), chunk.notice.recordBytes());
        unreadChunks--;
        copies.onRead(chunk);
        if (chunk.openBatches == 0) {
            giveBack(chunk);
        } else {
            countKept(chunk, 1);
            context.notices().post(chunk.source, Notice.about(Notice.Kind.TAKEN, chunk.notice.id()));
        }
        copies.advance(onArrival);
        onChange.run();
    }

    /** Whether all ranks have ended their writes, and every record has been handed over. */
    boolean hasEnded() {
        return unreadChunks == 0 && writing.isEmpty();
    }

    boolean awaits(int source) {
        return writing.get(source) || !sources.get(source).arriving.isEmpty();
    }

    boolean keepsAny() {
        return keptChunks > 0;
    }

    boolean keepsChunksOf(int source) {
        return sources.get(source).keptChunks > 0;
    }

    private void arrive(IncomingChunk chunk) {
        chunk.arrived = true;
        Queue<IncomingChunk> arriving = sources.get(chunk.source).arriving;
        while (!arriving.isEmpty() && arriving.element().arrived) {
            ready.add(arriving.remove());
            onChange.run();
        }
    }

    private void countKept(IncomingChunk chunk, int change) {
        keptChunks += change;
        sources.get(chunk.source).keptChunks += change;
    }

    private void giveBack(IncomingChunk chunk) {
        if (chunk.block != null) {
            context.blocks().give(chunk.block);
        }
        context.notices().post(chunk.source, Notice.about(Notice.Kind.RETURN, chunk.notice.id()));
    }
}
