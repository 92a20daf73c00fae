package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Hands one shuffle's records to its handler, a chunk at a time. All but {@link #run} needs the gate. */
final class Delivery {
    private static final BooleanSupplier NEVER = () -> false;

    private final ShuffleContext context;
    private final Inbox inbox;
    private final PartitionHandler handler;
    private final RecordBytes record = new RecordBytes();

    /** Without the gate, a thread may ask only whether it is the one. */
    private @Nullable Thread runner;

    private volatile @Nullable Throwable failure;
    private BooleanSupplier paused = NEVER;

    Delivery(ShuffleContext context, Inbox inbox, PartitionHandler handler) {
        this.context = context;
        this.inbox = inbox;
        this.handler = handler;
    }

    /** Any thread may ask. */
    boolean runsOnThisThread() {
        return runner == Thread.currentThread();
    }

    /** What the handler threw. Any thread may ask. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Delivers no further chunk for as long as this holds. */
    void pauseWhile(BooleanSupplier condition) {
        paused = condition;
    }

    boolean canBegin() {
        return inbox.hasReady() && runner == null && failure == null && !paused.getAsBoolean();
    }

    IncomingChunk begin() {
        runner = Thread.currentThread();
        paused = NEVER;
        return inbox.ready().remove();
    }

    /** If it throws, the rest of the chunk is lost, so the shuffle must not go on. */
    void run(IncomingChunk chunk) {
        try {
            handOver(chunk, record, handler);
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            record.invalidate();
        }
    }

    private static void handOver(IncomingChunk chunk, RecordBytes record, PartitionHandler handler) {
        MemoryRange memory = chunk.memory;
        long end = memory.bytes();
        for (long position = chunk.next; position < end; ) {
            long header = chunk.headerAt(position);
            long length = RecordHeader.length(header);
            handler.onRecord(
                    chunk.source,
                    RecordHeader.partition(header),
                    record.forReading(memory, position + RecordHeader.BYTES, length));
            position += RecordHeader.stride(length);
        }
    }

    void end(IncomingChunk chunk) {
        runner = null;
        if (failure == null && context.engine().health().works()) {
            inbox.finishReading(chunk);
        }
    }
}
