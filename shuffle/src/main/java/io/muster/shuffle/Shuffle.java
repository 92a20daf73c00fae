package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.lang.ref.Reference;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesOut;
import org.agrona.DirectBuffer;

/**
 * One rank's end of a shuffle: it writes records to any rank, and its handler gets those written to it.
 *
 * <pre>{@code
 * try (Shuffle shuffle = Shuffle.open(world, 16 << 20, (source, record) -> add(record.readLong()))) {
 *     for (long key : keys) {
 *         shuffle.begin(Math.floorMod(key, world.size()), Long.BYTES).writeLong(key);
 *         shuffle.commit();
 *     }
 *     shuffle.finish();
 * }
 * }</pre>
 *
 * <p>A write that finds the budget used up waits for the readers, and meanwhile hands over what has arrived, so ranks
 * that all write and read cannot deadlock. The handler runs on the caller's thread, inside this class's methods, and
 * must not call them.
 */
public final class Shuffle implements AutoCloseable {
    private static final int NO_RANK = -1;

    private enum State {
        WRITING,
        READING,
        CLOSED
    }

    private final int size;
    private final ShuffleBudget budget;
    private final ShuffleExchange exchange;
    private final ChunkWriter writer;
    private final LongRecordBuffer longRecord;

    private State state = State.WRITING;
    private int begunFor = NO_RANK;
    private long begunBytes;

    private Shuffle(Communicator ranks, ShuffleBudget budget, RecordHandler handler) {
        this.budget = budget;
        size = ranks.size();
        exchange = new ShuffleExchange(ranks, budget, handler);
        writer = exchange.writer;
        longRecord = new LongRecordBuffer(budget.bytes() / size);
    }

    /**
     * Opens a shuffle. All ranks call this together, with the same budget.
     *
     * @param budgetBytes the memory that this rank's end may use; at least 8 KiB for each rank
     */
    public static Shuffle open(Communicator ranks, long budgetBytes, RecordHandler handler) {
        Objects.requireNonNull(handler, "handler");
        ShuffleBudget budget = ShuffleBudget.of(budgetBytes, ranks.size(), ranks.nodes());
        long[] extremes = {budgetBytes, -budgetBytes};
        ranks.allreduce(Span.of(extremes), Span.of(extremes), Op.MAX);
        if (extremes[0] != -extremes[1]) {
            throw new IllegalArgumentException("the ranks' budgets range from " + -extremes[1] + " to " + extremes[0]
                    + " bytes. Give all the same.");
        }
        return new Shuffle(ranks, budget, handler);
    }

    /** Begins a record of at most {@code mostBytes}, to be written in place and then committed. It may wait. */
    public BytesOut<?> begin(int destination, long mostBytes) {
        checkWrite(destination, mostBytes);
        boolean packed = makeRoom(destination, mostBytes);
        begunFor = destination;
        begunBytes = mostBytes;
        return packed
                ? exchange.pool.forWriting(writer.recordOffset(destination), mostBytes)
                : longRecord.of(mostBytes).forWriting(0, mostBytes);
    }

    /** Ends the record that was begun, at its write position. */
    public void commit() {
        int destination = begunFor;
        if (destination == NO_RANK) {
            throw new IllegalStateException("no record has been begun.");
        }
        begunFor = NO_RANK;
        if (begunBytes <= budget.longestPacked()) {
            long length = exchange.pool.writePosition() - writer.recordOffset(destination);
            writer.addRecord(destination, (int) Objects.checkIndex(length, begunBytes + 1));
        } else {
            RecordBuffer written = longRecord.of(begunBytes);
            long length = written.writePosition();
            if (makeRoom(destination, length)) {
                exchange.pool.put(writer.recordOffset(destination), written, (int) length);
                writer.addRecord(destination, (int) length);
            } else {
                writeInParts(destination, written.span().slice(0, length));
            }
            longRecord.recycle();
        }
    }

    /** Writes part of an array as one record. It may wait. */
    public void write(int destination, byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkWrite(destination, length);
        if (makeRoom(destination, length)) {
            exchange.pool.put(writer.recordOffset(destination), bytes, offset, length);
            writer.addRecord(destination, length);
        } else {
            writeInParts(destination, Span.of(bytes).slice(offset, length));
        }
    }

    /** Writes {@code records} records of one length, which lie back to back in an Agrona buffer. It may wait. */
    public void writeBatch(int destination, DirectBuffer batch, int offset, int recordBytes, int records) {
        Objects.checkFromIndexSize(offset, (long) recordBytes * records, records < 0 ? -1 : batch.capacity());
        try {
            for (int index = 0; index < records; index++) {
                write(destination, batch, offset + index * recordBytes, recordBytes);
            }
        } finally {
            Reference.reachabilityFence(batch);
        }
    }

    /** Whether such a record can be begun without waiting. One that is longer than a chunk may still wait part way. */
    public boolean hasRoom(int destination, long mostBytes) {
        checkWrite(destination, mostBytes);
        return writer.fits(destination, mostBytes) || writer.tryOpen(destination);
    }

    /** Sends what has been written so far. Otherwise records leave when their chunk is full, or when writes end. */
    public void flush() {
        checkWrite(0, 0);
        for (int destination = 0; destination < size; destination++) {
            writer.flush(destination);
        }
    }

    /** Tells all ranks that this one will write no more. */
    public void endWrites() {
        checkIdle();
        if (state == State.WRITING) {
            state = State.READING;
            exchange.endWrites();
        }
    }

    /** Hands over at most one chunk of records, without waiting; false if nothing has happened. */
    public boolean poll() {
        checkIdle();
        return !exchange.isFinished() && exchange.handleNext(false);
    }

    /** As {@link #poll}, but waits until records come, room is freed or a rank ends its writes. */
    public void await() {
        checkIdle();
        if (!exchange.isFinished()) {
            exchange.handleNext(true);
        }
    }

    /** Whether the stream has ended: all ranks have ended their writes, and this one has handed over every record. */
    public boolean isFinished() {
        return exchange.isFinished();
    }

    /** Ends this rank's writes, and hands over records until the stream has ended. */
    public void finish() {
        endWrites();
        while (!isFinished()) {
            await();
        }
    }

    /**
     * Gives the memory back, together with the other ranks of this node. Closing before the stream has ended fails the
     * whole group, so that no rank takes a short stream for a whole one.
     */
    @Override
    public void close() {
        if (state == State.CLOSED) {
            return;
        }
        state = State.CLOSED;
        begunFor = NO_RANK;
        longRecord.close();
        if (isFinished()) {
            exchange.close();
            return;
        }
        exchange.abort("it closed a shuffle before the stream had ended");
        try {
            exchange.close();
        } catch (MusterException expected) {
            // The group has just been failed, and the caller has the reason already.
        }
    }

    private void write(int destination, DirectBuffer source, int offset, int length) {
        checkWrite(destination, length);
        if (makeRoom(destination, length)) {
            exchange.pool.put(writer.recordOffset(destination), source, offset, length);
            writer.addRecord(destination, length);
        } else {
            writeInParts(destination, Span.of(source, Type.BYTE).slice(offset, length));
        }
    }

    private void writeInParts(int destination, Span record) {
        for (long sent = 0; sent < record.bytes(); ) {
            openChunk(destination);
            sent += writer.sendPart(destination, record, sent);
        }
    }

    /** Gets the destination an open chunk with room for a record; false if no chunk could hold it. */
    private boolean makeRoom(int destination, long length) {
        if (writer.fits(destination, length)) {
            return true;
        }
        boolean packed = length <= budget.longestPacked();
        if (packed) {
            openChunk(destination);
        }
        return packed;
    }

    /** Reads first: that frees the other ranks' chunks while they are warm, and brings this rank's back. */
    private void openChunk(int destination) {
        writer.flush(destination);
        boolean more = true;
        for (int turn = 0; more && turn < 2 * size; turn++) {
            more = exchange.handleNext(false);
        }
        while (!writer.tryOpen(destination)) {
            exchange.handleNext(true);
        }
    }

    private void checkWrite(int destination, long length) {
        checkIdle();
        if (state != State.WRITING) {
            throw new IllegalStateException("this rank has ended its writes.");
        }
        if (destination < 0 || destination >= size || length < 0) {
            throw new IllegalArgumentException("cannot write " + length + " bytes to rank " + destination
                    + ": ranks run from 0 to " + (size - 1) + ", and a length is 0 or more.");
        }
    }

    private void checkIdle() {
        if (state == State.CLOSED) {
            throw new IllegalStateException("the shuffle is closed.");
        }
        if (begunFor != NO_RANK) {
            throw new IllegalStateException("a record for rank " + begunFor + " has been begun. Commit it first.");
        }
        if (exchange.isDelivering()) {
            throw new IllegalStateException("the handler is running or has thrown. A handler must not use its shuffle,"
                    + " and once it has thrown the shuffle can only be closed.");
        }
    }
}
