package io.muster.spark;

import io.muster.Communicator;
import io.muster.shuffle.Shuffle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import net.openhft.chronicle.bytes.BytesOut;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** One task's output of a repartition. Asking for a record drives the shuffle, so neither side is held in memory. */
final class Repartition<K extends @Nullable Object, V extends @Nullable Object> implements Iterator<Tuple2<K, V>> {
    private static final long SMALLEST_BUDGET = 4 << 20;
    private static final long BUDGET_PER_TASK = 256 << 10;

    /** Records written between two polls for received records. */
    private static final int WRITES_PER_POLL = 1024;

    private final Iterator<Tuple2<K, V>> input;
    private final Partitioner partitioner;
    private final Codec<K> keys;
    private final Codec<V> values;
    private final boolean keysAreRows;
    private final Shuffle shuffle;
    private final Deque<Tuple2<K, V>> received;

    /** A record that found no room. */
    private @Nullable Tuple2<K, V> pending;

    private boolean writing = true;
    private boolean ended;

    Repartition(
            Communicator world, Iterator<Tuple2<K, V>> input, Partitioner partitioner, Codec<K> keys, Codec<V> values) {
        this.input = input;
        this.partitioner = partitioner;
        this.keys = keys;
        this.values = values;
        keysAreRows = (keys instanceof Codecs.OrNull<?> orNull ? orNull.codec() : keys) instanceof RowCodec;
        Deque<Tuple2<K, V>> queue = new ArrayDeque<>();
        received = queue;
        shuffle = Shuffle.open(
                world,
                Math.max(SMALLEST_BUDGET, BUDGET_PER_TASK * world.size()),
                (source, record) -> queue.add(new Tuple2<>(keys.read(record), values.read(record))));
    }

    @Override
    public boolean hasNext() {
        while (received.isEmpty() && !ended) {
            progress();
        }
        return !received.isEmpty();
    }

    @Override
    public Tuple2<K, V> next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return received.remove();
    }

    /** Ends the shuffle now, and keeps or drops the records that are still to come. */
    void runToEnd(boolean keeps) {
        while (!ended) {
            progress();
            if (!keeps) {
                received.clear();
            }
        }
    }

    private void progress() {
        if (!shuffle.poll() && !(writing && writeSome())) {
            shuffle.await();
        }
        if (shuffle.isFinished()) {
            ended = true;
            shuffle.close();
        }
    }

    /** False if it must wait for room. */
    private boolean writeSome() {
        for (int written = 0; written < WRITES_PER_POLL; written++) {
            if (pending == null && !input.hasNext()) {
                writing = false;
                shuffle.endWrites();
                return true;
            }
            Tuple2<K, V> record = pending != null ? pending : input.next();
            pending = tryWrite(record._1(), record._2()) ? null : record;
            if (pending != null) {
                return false;
            }
        }
        return true;
    }

    private boolean tryWrite(K key, V value) {
        if (partitioner instanceof HashPartitioner && hashesByIdentity(key)) {
            throw new IllegalArgumentException("a key is or holds an array, which a HashPartitioner hashes by identity,"
                    + " so equal keys would part. Use a partitioner that hashes their content.");
        }
        int destination = partitioner.getPartition(key);
        long mostBytes = mostBytes(keys, key, "key") + mostBytes(values, value, "value");
        if (!shuffle.hasRoom(destination, mostBytes)) {
            return false;
        }
        BytesOut<?> out = shuffle.begin(destination, mostBytes);
        write(keys, key, "key", out);
        write(values, value, "value", out);
        shuffle.commit();
        return true;
    }

    private boolean hashesByIdentity(K key) {
        return key != null && (key.getClass().isArray() || (keysAreRows && RowCodec.holdsArray(key)));
    }

    private static <T extends @Nullable Object> long mostBytes(Codec<T> codec, T item, String role) {
        try {
            return codec.mostBytes(item);
        } catch (NullPointerException e) {
            throw explain(e, item, role);
        }
    }

    private static <T extends @Nullable Object> void write(Codec<T> codec, T item, String role, BytesOut<?> out) {
        try {
            codec.write(item, out);
        } catch (NullPointerException e) {
            throw explain(e, item, role);
        }
    }

    /** A program's own codec may take null, so null is refused only once the codec has failed on it. */
    private static RuntimeException explain(NullPointerException failure, @Nullable Object item, String role) {
        return item != null
                ? failure
                : new IllegalArgumentException(
                        "a " + role + " is null, and the codec of the " + role + "s cannot write null. "
                                + Codecs.NULL_REMEDY,
                        failure);
    }
}
