package io.muster.shuffle;

import io.muster.Communicator;
import java.util.Objects;
import java.util.function.Supplier;
import net.openhft.chronicle.bytes.BytesOut;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a shuffle: its writers send records to any partition, and it gets those of its own partitions,
 * through a handler or as batches.
 *
 * <pre>{@code
 * try (Shuffle shuffle = Shuffle.builder(world).partitions(200)
 *         .onRecord((source, partition, record) -> add(partition, record.readLong())).open()) {
 *     try (ShuffleWriter out = shuffle.writer()) {
 *         for (long key : keys) {
 *             out.begin(Math.floorMod(key, 200), Long.BYTES).writeLong(key);
 *             out.commit();
 *         }
 *     }
 *     shuffle.finish();
 * }
 * }</pre>
 *
 * <p>Any thread may call it. A thread that waits in one shuffle runs the handlers of all that are open on the join, so
 * ranks that write and read cannot deadlock. A handler never runs twice at once, and never in a call that is not a
 * shuffle's. It may write to another shuffle, but must not use its own.
 *
 * <p>The methods that write are those of a {@link ShuffleWriter} that the shuffle owns, for one thread at a time.
 */
public final class Shuffle implements AutoCloseable {
    private final ShuffleExchange exchange;
    private final OpenShuffles shuffles;
    private final ShuffleWriter own;
    private final BatchReader batches;
    private final Supplier<Boolean> poll;

    Shuffle(ShuffleExchange exchange) {
        this.exchange = exchange;
        shuffles = exchange.shuffles;
        own = shuffles.call(() -> new ShuffleWriter(exchange, false));
        batches = new BatchReader(exchange);
        poll = exchange::poll;
    }

    /** Begins to describe a shuffle among these ranks. */
    public static ShuffleBuilder builder(Communicator ranks) {
        return new ShuffleBuilder(ranks);
    }

    /**
     * Opens a shuffle with one partition for each rank. This is a collective, and all ranks give the same budget.
     *
     * @param budgetBytes see {@link ShuffleBuilder#budget}
     */
    public static Shuffle open(Communicator ranks, long budgetBytes, RecordHandler handler) {
        Objects.requireNonNull(handler, "handler");
        return builder(ranks)
                .budget(budgetBytes)
                .onRecord((source, partition, record) -> handler.onRecord(source, record))
                .open();
    }

    /** The name that it was given, or else its number among the join's shuffles. */
    public String name() {
        return exchange.context.name();
    }

    /** The number of partitions. Partition p belongs to rank p mod size. */
    public int partitions() {
        return exchange.context.partitions();
    }

    /** A new writer, for one thread. It must be closed before this rank ends its writes. */
    public ShuffleWriter writer() {
        exchange.checkCall();
        return shuffles.call(() -> {
            exchange.checkWritable();
            return new ShuffleWriter(exchange, true);
        });
    }

    /** As {@link ShuffleWriter#begin}. */
    public BytesOut<?> begin(int partition, long mostBytes) {
        return own.begin(partition, mostBytes);
    }

    /** As {@link ShuffleWriter#commit}. */
    public void commit() {
        own.commit();
    }

    /** As {@link ShuffleWriter#abandon}. */
    public void abandon() {
        own.abandon();
    }

    /** As {@link ShuffleWriter#write}. */
    public void write(int partition, byte[] bytes, int offset, int length) {
        own.write(partition, bytes, offset, length);
    }

    /** As {@link ShuffleWriter#writeBatch}. */
    public void writeBatch(int partition, DirectBuffer batch, int offset, int recordBytes, int records) {
        own.writeBatch(partition, batch, offset, recordBytes, records);
    }

    /** As {@link ShuffleWriter#hasRoom}. */
    public boolean hasRoom(int partition, long mostBytes) {
        return own.hasRoom(partition, mostBytes);
    }

    /** As {@link ShuffleWriter#flush}. */
    public void flush() {
        own.flush();
    }

    /** Tells all ranks that this one will write no more. Its writers must be closed. Calling it again does nothing. */
    public void endWrites() {
        own.endWrites();
    }

    /**
     * The next record of this rank's partitions, or null once the stream has ended. It may wait. Each thread gets the
     * records of one writer and partition in their order.
     *
     * @throws IllegalStateException if the shuffle has a handler
     */
    public @Nullable Batch take() {
        exchange.checkCall();
        return shuffles.call(() -> batches.take(true));
    }

    /** As {@link #take}, but null at once if no record has come. */
    public @Nullable Batch tryTake() {
        exchange.checkCall();
        return shuffles.call(() -> batches.take(false));
    }

    /** Passes at most one chunk of records to the handler, without waiting. Returns false if it made no progress. */
    public boolean poll() {
        checkIdle();
        return shuffles.call(poll);
    }

    /** As {@link #poll}, but waits until records come, room is freed or a rank ends its writes. */
    public void await() {
        checkIdle();
        shuffles.run(exchange::awaitChange);
    }

    /**
     * Whether the stream has ended: all ranks have ended their writes, this rank has delivered every record that it
     * received, and the records that it sent have been read.
     */
    public boolean isFinished() {
        return shuffles.callEvenIfFailed(exchange::isFinished);
    }

    /**
     * Ends this rank's writes, and passes records to the handler until the stream has ended.
     *
     * @throws IllegalStateException if the shuffle has no handler, and records may be left to take
     */
    public void finish() {
        if (exchange.delivery == null && !shuffles.call(exchange.inbox::hasEnded)) {
            throw new IllegalStateException("the shuffle " + name() + " has no handler to give its records to. Call"
                    + " endWrites(), and take() until it returns null.");
        }
        endWrites();
        shuffles.run(exchange::awaitFinish);
    }

    /** This rank's counters so far. It may be called after {@link #close} too. */
    public ShuffleMetrics metrics() {
        return shuffles.callEvenIfFailed(exchange::metrics);
    }

    /**
     * Waits until the other ranks have finished with this rank's records, or have closed too, and frees the memory.
     * Closing before the stream has ended fails the whole group, so that no rank mistakes part of a stream for all of
     * it.
     */
    @Override
    public void close() {
        own.abandonIfBegun();
        shuffles.runEvenIfFailed(exchange::close);
    }

    private void checkIdle() {
        exchange.checkCall();
        own.checkNothingBegun();
    }
}
