package io.muster.shuffle;

import io.muster.Span;
import io.muster.internal.layer.MemoryRange;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesOut;
import org.agrona.BufferUtil;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to a shuffle's partitions. Those of one writer and partition arrive in the order of their commits.
 *
 * <p>Each thread needs its own writer. A writer may pass to another thread between records, but a call made while
 * another thread is using it throws {@link IllegalStateException} and writes nothing. When the budget is used up, a
 * write waits for the readers, and meanwhile runs the handlers of all open shuffles of the join.
 */
public final class ShuffleWriter implements AutoCloseable {
    private final ShuffleExchange exchange;
    private final WriterLock lock;
    private final OpenChunks chunks;
    private final int ranks;
    private final int partitions;

    // The rest needs the lock, which is held from a record's begin to its end.
    private @Nullable String whyClosed;

    /** Made at the first begin, so that a program that only copies or reserves does not load Chronicle Bytes. */
    private @Nullable RecordBytes record;

    private int begunPartition;
    private OutgoingChunk begun = OutgoingChunk.NONE;

    /** Null unless what has been begun is a batch. */
    private @Nullable Span reservation;

    /** It needs the gate. */
    ShuffleWriter(ShuffleExchange exchange, boolean handedOut) {
        this.exchange = exchange;
        ranks = exchange.context.group().size();
        partitions = exchange.context.partitions();
        lock = new WriterLock(
                exchange.shuffles,
                exchange.context.engine().health().doorbells().hasMembarrier());
        chunks = OpenChunks.open(exchange, lock);
        chunks.countAsHandedOut(handedOut);
    }

    /**
     * Begins a record of at most {@code mostBytes}, to be written in place and then committed or abandoned by this
     * thread. It may wait.
     */
    public BytesOut<?> begin(int partition, long mostBytes) {
        OutgoingChunk open = lockForRecord(partition, mostBytes);
        OutgoingChunk chunk = open.fits(mostBytes) ? open : awaitChunk(partition, mostBytes);
        begunPartition = partition;
        // A store of a reference costs a barrier of the collector's.
        if (begun != chunk) {
            begun = chunk;
        }
        RecordBytes bytes = record;
        return (bytes != null ? bytes : firstRecord()).forWriting(chunk, chunk.nextRecord(), mostBytes);
    }

    /**
     * Begins a batch: a record of exactly this size, at most the budget, that has 64-byte aligned shared memory to
     * itself. The span's initial content is undefined, and it is valid until this thread commits or abandons it. It may
     * wait.
     */
    public Span reserve(int partition, long bytes) {
        return Objects.requireNonNull(reserve(partition, bytes, true));
    }

    /** As {@link #reserve}, but null if that would wait. A thread that also takes batches must write with this. */
    public @Nullable Span tryReserve(int partition, long bytes) {
        return reserve(partition, bytes, false);
    }

    /** Ends the record that was begun, at its write position, or sends the batch that was reserved. */
    public void commit() {
        checkBegun();
        RecordBytes bytes = record;
        if (reservation != null || bytes == null) {
            endReservation(true);
            return;
        }
        long length = bytes.finishWriting();
        addAndUnlock(begun, begunPartition, length);
    }

    /** Drops the record that was begun or the batch that was reserved. Nothing of it arrives. */
    public void abandon() {
        checkBegun();
        if (reservation != null || record == null) {
            endReservation(false);
        } else {
            record.invalidate();
            lock.unlock();
        }
    }

    /** Writes part of an array as one record. It may wait. */
    public void write(int partition, byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        copy(partition, bytes, BufferUtil.ARRAY_BASE_OFFSET + offset, length, 1, true);
    }

    /** Writes {@code records} records of one length, which lie back to back in an Agrona buffer. It may wait. */
    public void writeBatch(int partition, DirectBuffer batch, int offset, int recordBytes, int records) {
        Objects.checkFromIndexSize(offset, (long) recordBytes * records, records < 0 ? -1 : batch.capacity());
        // A handler may point the buffer elsewhere meanwhile.
        ByteBuffer owner = batch.byteBuffer();
        try {
            copy(partition, batch.byteArray(), batch.addressOffset() + offset, recordBytes, records, true);
        } finally {
            Reference.reachabilityFence(owner);
            Reference.reachabilityFence(batch);
        }
    }

    /** Whether a record of at most this size can now be begun or written without waiting. */
    public boolean hasRoom(int partition, long mostBytes) {
        boolean hasRoom = lockForRecord(partition, mostBytes).fits(mostBytes)
                || chunks.replace(rankOf(partition), mostBytes, false, false) != null;
        lock.unlock();
        return hasRoom;
    }

    /** Sends what has been committed. Otherwise records leave when their chunk is full, or when the writer closes. */
    public void flush() {
        lockOpen();
        try {
            chunks.flushAll();
        } finally {
            lock.unlock();
        }
    }

    /**
     * Sends what has been committed, without waiting. Closing again does nothing.
     *
     * @throws IllegalStateException if a record was begun and not ended, which is then abandoned
     */
    @Override
    public void close() {
        boolean drops = lock.isHeldByCurrentThread();
        if (drops) {
            abandon();
        }
        lock.lock();
        try {
            if (whyClosed == null) {
                refuseFromNowOn("the writer is closed.");
                closeChunks();
            }
        } finally {
            lock.unlock();
        }
        if (drops) {
            throw new IllegalStateException("the writer was closed with a record that had been begun and not"
                    + " committed. That record is dropped; those before it are sent.");
        }
    }

    /** Ends the writes of the shuffle whose own writer this is. */
    void endWrites() {
        exchange.checkCall();
        lock.lockPatiently();
        try {
            if (whyClosed == null) {
                chunks.flushAll();
                exchange.shuffles.run(exchange::endWrites);
                refuseFromNowOn("this rank has ended its writes.");
            }
        } finally {
            lock.unlock();
        }
    }

    void checkNothingBegun() {
        if (lock.isHeldByCurrentThread()) {
            throw WriterLock.recordIsBegun();
        }
    }

    /** For the close of the shuffle. */
    void abandonIfBegun() {
        if (lock.isHeldByCurrentThread() && reservation == null) {
            abandon();
        }
    }

    private void refuseFromNowOn(String reason) {
        whyClosed = reason;
        lock.forgetBias();
    }

    private void closeChunks() {
        try {
            if (exchange.isUsable()) {
                chunks.flushAll();
            }
        } finally {
            chunks.close();
        }
    }

    /** {@code shared} tells whether the source is the program's, which another shuffle's handler may reuse. */
    private void copy(int partition, byte @Nullable [] base, long address, int length, int records, boolean shared) {
        for (int index = 0; index < records; index++) {
            long from = address + (long) index * length;
            OutgoingChunk chunk = lockForRecord(partition, length);
            if (!chunk.fits(length)) {
                if (shared && exchange.shuffles.hasHandlersBeside(exchange.delivery)) {
                    lock.unlock();
                    byte[] rest = MemoryRange.toArray(base, from, (records - index) * length);
                    copy(partition, rest, BufferUtil.ARRAY_BASE_OFFSET, length, records - index, false);
                    return;
                }
                chunk = awaitChunk(partition, length);
            }
            chunk.put(chunk.nextRecord(), base, from, length);
            addAndUnlock(chunk, partition, length);
        }
    }

    /** Returns the open chunk of the partition's rank. */
    private OutgoingChunk lockForRecord(int partition, long length) {
        checkRecord(partition, length);
        lockOpen();
        return chunks.of(rankOf(partition));
    }

    private OutgoingChunk awaitChunk(int partition, long length) {
        return Objects.requireNonNull(chunks.replace(rankOf(partition), length, false, true));
    }

    private void addAndUnlock(OutgoingChunk chunk, int partition, long length) {
        try {
            if (chunk.addRecord(partition, length)) {
                chunks.flush(chunk.destination);
            }
        } finally {
            lock.unlock();
        }
    }

    private RecordBytes firstRecord() {
        try {
            ChronicleSetup.ensureDone();
            record = new RecordBytes();
            return record;
        } catch (RuntimeException | Error e) {
            lock.unlock();
            throw e;
        }
    }

    private @Nullable Span reserve(int partition, long bytes, boolean waits) {
        checkRecord(partition, bytes);
        long budget = exchange.context.budget().bytes();
        if (bytes > budget) {
            throw new IllegalArgumentException("a batch of " + bytes + " bytes exceeds the budget of the shuffle "
                    + exchange.context.name() + ", " + budget + " bytes. Raise the budget, or write smaller batches.");
        }
        lockOpen();
        OutgoingChunk chunk = chunks.replace(rankOf(partition), bytes, true, waits);
        if (chunk == null) {
            lock.unlock();
            return null;
        }
        Span room = (Span) exchange.shuffles.layer.lend(chunk.slice(0, bytes), false, () -> {});
        begunPartition = partition;
        begun = chunk;
        reservation = room;
        // Closing a slice does nothing, so the loan lasts until the batch ends.
        return room.slice(0, bytes);
    }

    private void endReservation(boolean sends) {
        Span room = Objects.requireNonNull(reservation);
        exchange.shuffles.runEvenIfFailed(() -> {
            if (exchange.shuffles.works() && exchange.shuffles.layer.isInUse(room)) {
                throw new IllegalStateException("a request in flight uses the batch. Await it first.");
            }
            room.close();
        });
        reservation = null;
        try {
            if (sends) {
                begun.holdBatch(begunPartition, room.bytes());
                chunks.send(begun);
            } else {
                chunks.giveBack(begun);
            }
        } finally {
            lock.unlock();
        }
    }

    private void lockOpen() {
        exchange.checkCall();
        if (!lock.tryLockCheaply()) {
            lockOpenSlowly();
        }
    }

    private void lockOpenSlowly() {
        lock.lock();
        String closed = whyClosed;
        if (closed != null) {
            lock.unlock();
            throw new IllegalStateException(closed);
        }
        lock.keepBias();
    }

    private void checkBegun() {
        if (!lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("no record has been begun by this thread.");
        }
    }

    private void checkRecord(int partition, long length) {
        if (partition < 0 || partition >= partitions || length < 0 || length > RecordHeader.LONGEST_RECORD) {
            throw badRecord(partition, length);
        }
    }

    private IllegalArgumentException badRecord(int partition, long length) {
        return new IllegalArgumentException("cannot write " + length + " bytes to partition " + partition
                + ": partitions run from 0 to " + (partitions - 1) + ", and lengths from 0 to "
                + RecordHeader.LONGEST_RECORD + ".");
    }

    private int rankOf(int partition) {
        return partition < ranks ? partition : partition % ranks;
    }
}
