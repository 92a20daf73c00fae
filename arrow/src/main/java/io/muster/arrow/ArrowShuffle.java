package io.muster.arrow;

import io.muster.Span;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * Writes and takes Arrow batches in a shuffle that has no handler. Each is a whole Arrow IPC stream, with its schema
 * and the dictionaries that it uses, so any thread can read any batch, and schemas may differ.
 */
public final class ArrowShuffle {
    private static final DictionaryProvider NO_DICTIONARIES = new DictionaryProvider.MapDictionaryProvider();

    private ArrowShuffle() {}

    /** Copies the rows to a partition, after which {@code rows} may be changed. It may wait for room in the budget. */
    public static void write(ShuffleWriter out, int partition, VectorSchemaRoot rows) {
        write(out, partition, rows, NO_DICTIONARIES);
    }

    /** As {@link #write(ShuffleWriter, int, VectorSchemaRoot)}, for rows with dictionary-encoded fields. */
    public static void write(ShuffleWriter out, int partition, VectorSchemaRoot rows, DictionaryProvider dictionaries) {
        try (IpcEncoder stream = new IpcEncoder(rows, dictionaries)) {
            fill(out, out.reserve(partition, stream.bytes()), stream);
        }
    }

    /** As {@code write}, but false if that would wait. */
    public static boolean tryWrite(ShuffleWriter out, int partition, VectorSchemaRoot rows) {
        return tryWrite(out, partition, rows, NO_DICTIONARIES);
    }

    /** As {@code write}, but false if that would wait. */
    public static boolean tryWrite(
            ShuffleWriter out, int partition, VectorSchemaRoot rows, DictionaryProvider dictionaries) {
        try (IpcEncoder stream = new IpcEncoder(rows, dictionaries)) {
            Span room = out.tryReserve(partition, stream.bytes());
            if (room != null) {
                fill(out, room, stream);
            }
            return room != null;
        }
    }

    /**
     * The next batch, or null once the stream has ended. It may wait. The allocator accounts for the batch's memory,
     * but does not provide it.
     *
     * @throws IllegalArgumentException if the next record was not written by this class
     */
    public static @Nullable ArrowBatch take(Shuffle shuffle, BufferAllocator allocator) {
        return decode(shuffle.take(), allocator);
    }

    /** As {@link #take}, but null at once if no batch has come. */
    public static @Nullable ArrowBatch tryTake(Shuffle shuffle, BufferAllocator allocator) {
        return decode(shuffle.tryTake(), allocator);
    }

    private static @Nullable ArrowBatch decode(@Nullable Batch batch, BufferAllocator allocator) {
        return batch == null ? null : IpcDecoder.decode(batch, allocator);
    }

    private static void fill(ShuffleWriter out, Span room, IpcEncoder stream) {
        try {
            stream.writeTo(room);
        } catch (RuntimeException | Error e) {
            out.abandon();
            throw e;
        }
        out.commit();
    }
}
