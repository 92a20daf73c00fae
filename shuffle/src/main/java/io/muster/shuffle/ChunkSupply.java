package io.muster.shuffle;

import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.shm.status.ShuffleSlot.Counter;
import io.muster.shuffle.ChunkAllocator.Account;
import io.muster.shuffle.ChunkAllocator.Need;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gets writers their chunks, and holds them back while the budget is used up. It needs the gate. */
final class ChunkSupply {
    private static final int READS_PER_RANK = 2;

    private final ShuffleExchange exchange;
    private final ProgressEngine engine;
    private final OpenShuffles shuffles;
    private final ChunkAllocator allocator;
    private final Outbox outbox;

    ChunkSupply(ShuffleExchange exchange) {
        this.exchange = exchange;
        engine = exchange.context.engine();
        shuffles = exchange.shuffles;
        allocator = exchange.allocator;
        outbox = exchange.outbox;
    }

    /** Takes a chunk back from its writer, and sends what it holds. */
    void send(Account writer, OutgoingChunk chunk) {
        outbox.send(writer, chunk);
        if (chunk.records == 0) {
            shuffles.countChange();
        }
    }

    /** Null if there is no room now. It runs no handler. */
    @Nullable
    OutgoingChunk tryTake(Need need) {
        OpenShuffles.Caller caller = shuffles.caller();
        need.urgent = caller.depth > 0;
        engine.poll();
        OutgoingChunk chunk = tryAllocate(need);
        if (chunk == null && allocator.needsFlush(need)) {
            askWritersToFlush();
            chunk = tryAllocate(need);
        }
        if (chunk == null && caller.mustNotWait()) {
            // So the budget is exceeded by no more than what one chunk makes this handler write.
            Objects.requireNonNull(caller.innermost).pauseWhile(allocator::hasUnreadPrivateChunks);
            chunk = allocator.allocatePrivate(need);
        }
        return chunk;
    }

    OutgoingChunk take(Need need) {
        OpenShuffles.Caller caller = shuffles.caller();
        if (caller.mustNotWait()) {
            return Objects.requireNonNull(tryTake(need));
        }
        need.urgent = caller.depth > 0;
        readFirst();
        OutgoingChunk chunk = tryAllocate(need);
        return chunk != null ? chunk : awaitRoom(need);
    }

    /** That frees the other ranks' chunks while they are warm, and brings this rank's back. */
    private void readFirst() {
        int turns = READS_PER_RANK * exchange.context.group().size();
        do {
            engine.poll();
        } while (turns-- > 0 && shuffles.deliver(exchange.delivery));
    }

    private OutgoingChunk awaitRoom(Need need) {
        allocator.beginWait(need);
        try {
            while (true) {
                if (allocator.needsFlush(need)) {
                    askWritersToFlush();
                } else {
                    holdBack(need);
                }
                OutgoingChunk chunk = tryAllocate(need);
                if (chunk != null) {
                    return chunk;
                }
            }
        } finally {
            allocator.endWait(need);
        }
    }

    private void holdBack(Need need) {
        int holder = outbox.largestHolder();
        long start = System.nanoTime();
        try {
            exchange.await(
                    () -> allocator.hasRoom(need) || allocator.needsFlush(need),
                    rank -> outbox.heldBy(rank) > 0,
                    () -> exchange.describe("write") + " (its budget is used up: " + outbox.describeHolders() + ")");
        } finally {
            exchange.context.counters().add(holder, Counter.HELD_BACK_NANOS, System.nanoTime() - start);
        }
    }

    private @Nullable OutgoingChunk tryAllocate(Need need) {
        exchange.checkWritable();
        return allocator.tryAllocate(need);
    }

    /** A writer's lock comes before the gate. */
    private void askWritersToFlush() {
        List<Runnable> requests = allocator.takeFlushRequests();
        try {
            engine.leave();
            requests.forEach(Runnable::run);
        } finally {
            engine.enter();
        }
        engine.poll();
    }
}
