package io.muster.shuffle;

import io.muster.Span;
import io.muster.internal.layer.MemoryRange;
import io.muster.internal.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/** Hands out the records of a shuffle that has no handler. */
final class BatchReader {
    private final ShuffleExchange exchange;
    private final ProgressEngine engine;
    private final Inbox inbox;
    private final Runnable tellSender = this::tellSender;

    BatchReader(ShuffleExchange exchange) {
        this.exchange = exchange;
        engine = exchange.context.engine();
        inbox = exchange.inbox;
    }

    /** Null once the stream has ended or, unless it {@code waits}, if no record has come. It needs the gate. */
    @Nullable
    Batch take(boolean waits) {
        if (exchange.delivery != null) {
            throw new IllegalStateException("the shuffle " + exchange.context.name()
                    + " has a handler, which gets all its records. To take batches, open it without onRecord.");
        }
        if (!inbox.hasReady()) {
            // A handler may write to this very shuffle, whose room this thread is the one to free.
            exchange.shuffles.withoutWaitsInHandlers(waits ? this::awaitRecord : exchange::poll);
        }
        IncomingChunk chunk = inbox.ready().peek();
        if (chunk == null) {
            return null;
        }
        long header = chunk.headerAt(chunk.next);
        MemoryRange record = chunk.memory.slice(chunk.next + RecordHeader.BYTES, RecordHeader.length(header));
        Span data = (Span) exchange.shuffles.layer.lend(record, true, () -> inbox.closeBatch(chunk));
        inbox.countTaken(record.bytes());
        return new Batch(chunk.source, RecordHeader.partition(header), data, tellSender);
    }

    private void awaitRecord() {
        exchange.await(() -> inbox.hasReady() || inbox.hasEnded(), inbox::awaits, () -> exchange.describe("take"));
    }

    /** The sender may be waiting for this memory, while no thread of this rank is in a call. */
    private void tellSender() {
        if (engine.gate().isHeldByCurrentThread() || !engine.health().works()) {
            return;
        }
        engine.enter();
        try {
            engine.poll();
        } catch (RuntimeException groupFailed) {
            // The next call reports it. A close has nothing left to give back.
        } finally {
            engine.leave();
        }
    }
}
