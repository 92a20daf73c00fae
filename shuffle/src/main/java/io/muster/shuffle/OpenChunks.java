package io.muster.shuffle;

import io.muster.shuffle.ChunkAllocator.Account;
import io.muster.shuffle.ChunkAllocator.Need;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The chunks that one writer is filling, at most one a rank. Methods need the writer's lock, but not the gate. */
final class OpenChunks {
    private final ShuffleExchange exchange;
    private final OpenShuffles shuffles;
    private final ChunkSupply supply;
    private final WriterLock lock;
    private final Account account = new Account();
    private final OutgoingChunk[] byRank;
    private boolean closed;

    /** Guarded by the gate. */
    private boolean handedOut;

    private OpenChunks(ShuffleExchange exchange, WriterLock lock) {
        this.exchange = exchange;
        this.lock = lock;
        shuffles = exchange.shuffles;
        supply = new ChunkSupply(exchange);
        byRank = new OutgoingChunk[exchange.context.group().size()];
        Arrays.fill(byRank, OutgoingChunk.NONE);
    }

    /** It needs the gate. */
    static OpenChunks open(ShuffleExchange exchange, WriterLock lock) {
        OpenChunks chunks = new OpenChunks(exchange, lock);
        exchange.allocator.addWriter(chunks.account, () -> lock.runBetweenRecords(chunks::flushOnRequest));
        return chunks;
    }

    /** Until its first use, a writer may be with a thread that the watchdog does not know of. It needs the gate. */
    void countAsHandedOut(boolean isHandedOut) {
        if (handedOut != isHandedOut) {
            handedOut = isHandedOut;
            exchange.context.engine().countHandedOut(isHandedOut ? 1 : -1);
        }
    }

    OutgoingChunk of(int rank) {
        return byRank[rank];
    }

    /**
     * Sends a rank's open chunk, and gets one for a batch or else a new open one; null if there is no room, unless it
     * {@code waits}. It lets go of the lock meanwhile, and does not take it back if it throws.
     */
    @Nullable
    OutgoingChunk replace(int rank, long bytes, boolean batch, boolean waits) {
        Need need = new Need(account, rank, bytes, batch);
        OutgoingChunk chunk = null;
        try {
            try {
                flush(rank);
            } finally {
                lock.suspend();
            }
            chunk = shuffles.call(() -> {
                countAsHandedOut(false);
                return waits ? supply.take(need) : supply.tryTake(need);
            });
            lock.resume();
        } catch (Throwable e) {
            lock.giveUp();
            giveBack(chunk);
            throw e;
        }
        return chunk == null ? null : adopt(chunk, batch);
    }

    void flush(int rank) {
        OutgoingChunk chunk = byRank[rank];
        if (chunk != OutgoingChunk.NONE) {
            byRank[rank] = OutgoingChunk.NONE;
            send(chunk);
        }
    }

    void flushAll() {
        for (int rank = 0; rank < byRank.length; rank++) {
            flush(rank);
        }
    }

    /** Sends a chunk that is not an open one or, if it is empty, frees it. */
    void send(OutgoingChunk chunk) {
        shuffles.run(() -> {
            exchange.checkUsable();
            supply.send(account, chunk);
        });
    }

    /** Follows the last flush. */
    void close() {
        closed = true;
        shuffles.runEvenIfFailed(() -> {
            countAsHandedOut(false);
            exchange.allocator.removeWriter(account);
        });
    }

    /** A handler may have used the writer during the wait, and what it wrote comes first. */
    private OutgoingChunk adopt(OutgoingChunk chunk, boolean batch) {
        try {
            if (closed) {
                throw new IllegalStateException("another thread closed the writer while this one waited for room.");
            }
            shuffles.run(exchange::checkWritable);
            flush(chunk.destination);
        } catch (RuntimeException | Error e) {
            lock.unlock();
            giveBack(chunk);
            throw e;
        }
        byRank[chunk.destination] = batch ? OutgoingChunk.NONE : chunk;
        return chunk;
    }

    void giveBack(@Nullable OutgoingChunk empty) {
        if (empty != null) {
            shuffles.runEvenIfFailed(() -> supply.send(account, empty));
        }
    }

    /** It may run in the middle of any call, which must not fail for it: the writer's next chunk will. */
    private void flushOnRequest() {
        shuffles.runEvenIfFailed(() -> {
            exchange.allocator.onFlushed(account);
            for (int rank = 0; rank < byRank.length && exchange.isUsable() && shuffles.works(); rank++) {
                if (byRank[rank] != OutgoingChunk.NONE) {
                    supply.send(account, byRank[rank]);
                    byRank[rank] = OutgoingChunk.NONE;
                }
            }
        });
    }
}
