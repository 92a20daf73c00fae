package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.os.OsException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Shares a rank's budget among its writers. It needs the gate. */
final class ChunkAllocator {
    /** What one writer holds. */
    static final class Account {
        /** Makes the writer send its open chunks, now or when its record ends. It must run outside the gate. */
        private Runnable askToFlush = () -> {};

        private int openChunks;
        private boolean askedToFlush;
    }

    /** A writer's need of a chunk: for a batch of {@code bytes}, or for records of which the first may be that long. */
    static final class Need {
        final Account writer;
        final int destination;
        final long bytes;
        final boolean batch;

        /** A handler's need, which readers may be waiting behind. */
        boolean urgent;

        Need(Account writer, int destination, long bytes, boolean batch) {
            this.writer = writer;
            this.destination = destination;
            this.bytes = bytes;
            this.batch = batch;
        }

        private long least() {
            return ShuffleBudget.aligned(batch ? bytes : RecordHeader.BYTES + bytes);
        }
    }

    private final ShuffleBudget budget;
    private final ShufflePool pool;
    private final PrivateBlocks blocks;
    private final List<Account> writers = new ArrayList<>();

    /** Waiting needs of more than a chunk, oldest first. Small ones would otherwise take all that comes back. */
    private final Queue<Need> large = new ArrayDeque<>();

    private long chunkBytes;

    /** In the chunks of records that writers are filling. */
    private long openBytes;

    private long unreadBytes;
    private int privateChunksSent;
    private int privateChunksUnread;

    /** Whether the file system had no more pages, and no chunk has been read since. */
    private boolean outOfPages;

    ChunkAllocator(ShuffleBudget budget, ShufflePool pool, PrivateBlocks blocks) {
        this.budget = budget;
        this.pool = pool;
        this.blocks = blocks;
    }

    void addWriter(Account writer, Runnable askToFlush) {
        writer.askToFlush = askToFlush;
        writers.add(writer);
        resizeChunks();
    }

    void removeWriter(Account writer) {
        writers.remove(writer);
        resizeChunks();
    }

    int writers() {
        return writers.size();
    }

    boolean hasUnread() {
        return unreadBytes > 0;
    }

    boolean hasUnreadPrivateChunks() {
        return privateChunksUnread > 0;
    }

    void beginWait(Need need) {
        if (need.least() > chunkBytes && !exceedsPool(need)) {
            large.add(need);
        }
    }

    void endWait(Need need) {
        large.remove(need);
    }

    boolean hasRoom(Need need) {
        if (exceedsPool(need)) {
            return privateChunksSent == 0;
        }
        Need oldest = large.peek();
        boolean yields = oldest != null && oldest != need && !need.urgent && (hasUnread() || pool.has(oldest.least()));
        // While more will come back, records wait for a whole chunk: the gaps between others would get ever smaller.
        long wanted = need.batch || !hasUnread() ? need.least() : Math.max(need.least(), chunkBytes);
        return !yields && !outOfPages && pool.has(wanted);
    }

    /** Throws {@link OsException} if the file system is full, and no chunk is due back. */
    @Nullable
    OutgoingChunk tryAllocate(Need need) {
        if (!hasRoom(need)) {
            return null;
        }
        if (exceedsPool(need)) {
            return allocatePrivate(need);
        }
        long bytes = Math.max(need.least(), Math.min(preferredBytes(need), pool.longestFree()));
        try {
            long offset = pool.take(bytes);
            return open(need, pool.slice(offset, bytes), offset, null);
        } catch (OsException full) {
            if (!hasUnread()) {
                throw full;
            }
            outOfPages = true;
            return null;
        }
    }

    /** A chunk outside the budget. */
    OutgoingChunk allocatePrivate(Need need) {
        long bytes = preferredBytes(need);
        NativeBlock block = blocks.take(bytes);
        return open(need, MemoryRange.of(block).slice(0, bytes), Notice.NOT_SHARED, block);
    }

    /** Whether chunks that writers hold open stand in the way of a need that has no room. */
    boolean needsFlush(Need need) {
        if (exceedsPool(need) || (openBytes < unreadBytes && need.least() <= chunkBytes)) {
            return false;
        }
        for (int index = 0; index < writers.size(); index++) {
            if (canBeAsked(writers.get(index))) {
                return true;
            }
        }
        return false;
    }

    /** The requests to flush, which the caller must run. */
    List<Runnable> takeFlushRequests() {
        List<Runnable> requests = new ArrayList<>();
        for (Account writer : writers) {
            if (canBeAsked(writer)) {
                writer.askedToFlush = true;
                requests.add(writer.askToFlush);
            }
        }
        return requests;
    }

    void onFlushed(Account writer) {
        writer.askedToFlush = false;
    }

    /** Frees the part that the writer did not use. The rest is unread from now on. */
    void takeFromWriter(Account writer, OutgoingChunk chunk) {
        if (chunk.partition == Notice.PACKED) {
            writer.openChunks--;
            openBytes -= chunk.bytes();
        }
        long held = chunk.records == 0 ? 0 : chunk.heldBytes();
        unreadBytes += held;
        if (chunk.block == null) {
            pool.give(chunk.offset + held, chunk.bytes() - held);
        } else if (held == 0) {
            blocks.give(chunk.block);
        } else {
            privateChunksSent++;
            privateChunksUnread++;
        }
    }

    void countRead(OutgoingChunk chunk) {
        unreadBytes -= chunk.heldBytes();
        privateChunksUnread -= chunk.block == null ? 0 : 1;
        outOfPages = false;
    }

    void free(OutgoingChunk chunk) {
        if (chunk.block == null) {
            pool.give(chunk.offset, chunk.heldBytes());
        } else {
            blocks.give(chunk.block);
            privateChunksSent--;
        }
    }

    private boolean exceedsPool(Need need) {
        return !need.batch && need.least() > budget.poolBytes();
    }

    /** A record often turns out far shorter than it might have been, and others can then follow it. */
    private long preferredBytes(Need need) {
        return need.batch ? need.least() : need.least() <= chunkBytes / 2 ? chunkBytes : need.least() + chunkBytes;
    }

    private OutgoingChunk open(Need need, MemoryRange memory, long offset, @Nullable NativeBlock block) {
        OutgoingChunk chunk = new OutgoingChunk(need.destination, memory, offset, block, chunkBytes);
        if (need.batch) {
            chunk.partition = need.destination;
        } else {
            need.writer.openChunks++;
            openBytes += memory.bytes();
        }
        return chunk;
    }

    /** The shuffle's own writer is always there, and is seldom used beside others. */
    private void resizeChunks() {
        chunkBytes = budget.chunkBytes(Math.max(1, writers.size() - 1));
    }

    private static boolean canBeAsked(Account writer) {
        return writer.openChunks > 0 && !writer.askedToFlush;
    }
}
