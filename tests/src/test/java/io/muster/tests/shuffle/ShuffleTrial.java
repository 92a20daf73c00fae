package io.muster.tests.shuffle;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.Type;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongUnaryOperator;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/**
 * Three streams at once, with several writers each: one to a handler, one to a thread that takes batches, and one that
 * the first handler forwards to. It checks that each committed record arrives once, whole and in order.
 */
public final class ShuffleTrial {
    private static final int WRITERS = 2;
    private static final int PARTITIONS = 11;
    private static final int[] MOST_WORDS = {1, 8, 8, 200, 3000};

    private final Communicator ranks;
    private final Executor threads;
    private final long seed;
    private final int records;
    private final Ledger handled;
    private final Ledger taken;
    private final Ledger forwarded;

    private ShuffleTrial(Communicator ranks, Executor threads, long seed, int records) {
        this.ranks = ranks;
        this.threads = threads;
        this.seed = seed;
        this.records = records;
        handled = new Ledger(WRITERS);
        taken = new Ledger(WRITERS);
        forwarded = new Ledger(1);
    }

    /** All ranks give the same seed. Each writer writes so many records. */
    public static void run(Communicator ranks, Executor threads, long seed, int records) {
        new ShuffleTrial(ranks, threads, seed, records).run();
    }

    private void run() {
        long budget = (32L << 10) * ranks.size() << new Random(seed).nextInt(4);
        try (Shuffle last = Shuffle.builder(ranks)
                        .budget(budget)
                        .partitions(PARTITIONS)
                        .onRecord(forwarded::receive)
                        .open();
                Shuffle first = Shuffle.builder(ranks)
                        .budget(budget)
                        .partitions(PARTITIONS)
                        .onRecord((source, partition, record) -> {
                            int words = handled.receive(source, partition, record);
                            int next = (partition + 1) % PARTITIONS;
                            forwarded.fill(last.begin(next, 8L * words), 0, next, words);
                            last.commit();
                        })
                        .open();
                Shuffle batches = Shuffle.builder(ranks)
                        .budget(budget)
                        .partitions(PARTITIONS)
                        .open()) {
            CompletableFuture<Void> taker = start(() -> takeAll(batches));
            List<CompletableFuture<Void>> writers = new ArrayList<>();
            for (int writer = 0; writer < WRITERS; writer++) {
                writers.add(write(first, handled, writer));
                writers.add(write(batches, taken, writer));
            }
            try {
                await(CompletableFuture.allOf(
                        endAfter(writers, first).thenRunAsync(guarded(first::finish), threads),
                        endAfter(writers, batches)));
                last.finish();
            } finally {
                await(taker);
            }
        }
        List.of(handled, taken, forwarded).forEach(Ledger::checkAllArrived);
    }

    private CompletableFuture<Void> endAfter(List<CompletableFuture<Void>> writers, Shuffle shuffle) {
        return CompletableFuture.allOf(writers.toArray(CompletableFuture<?>[]::new))
                .thenRun(guarded(shuffle::endWrites));
    }

    private CompletableFuture<Void> write(Shuffle shuffle, Ledger ledger, int writer) {
        Random random = new Random(seed + 31L * ranks.rank() + writer);
        return start(() -> {
            try (ShuffleWriter out = shuffle.writer()) {
                for (int index = 0; index < records; index++) {
                    // Half of all records go to one partition.
                    int partition = random.nextBoolean() ? 0 : random.nextInt(PARTITIONS);
                    writeOne(out, ledger, writer, partition, random);
                }
            }
        });
    }

    private static void writeOne(ShuffleWriter out, Ledger ledger, int writer, int partition, Random random) {
        int words = 1 + random.nextInt(MOST_WORDS[random.nextInt(MOST_WORDS.length)]);
        switch (random.nextInt(10)) {
            case 0 -> {
                out.begin(partition, 8L * words).writeLong(-1);
                out.abandon();
            }
            case 1 -> {
                Span room = out.reserve(partition, 8L * words).as(Type.LONG);
                long first = ledger.next(writer, partition);
                for (int word = 0; word < words; word++) room.setLong(word, first + word);
                out.commit();
            }
            default -> {
                ledger.fill(out.begin(partition, 8L * words + random.nextInt(100)), writer, partition, words);
                out.commit();
            }
        }
    }

    private void takeAll(Shuffle shuffle) {
        for (Batch next = shuffle.take(); next != null; next = shuffle.take()) {
            try (Batch batch = next) {
                Span words = batch.data().as(Type.LONG);
                taken.receive(batch.source(), batch.partition(), (int) words.count(), words::getLong);
            }
        }
    }

    private CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(guarded(work), threads);
    }

    /** Whatever goes wrong in one thread must end the waits of the others. */
    private Runnable guarded(Runnable work) {
        return () -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                ranks.abort(e.toString());
                throw e;
            }
        };
    }

    /** Throws the group's first failure, of which what the threads throw may be only a consequence. */
    private void await(CompletableFuture<Void> work) {
        try {
            work.join();
        } catch (CompletionException e) {
            ranks.barrier();
            throw e;
        }
    }

    /** Numbers the records of each writer and partition. A record's words count up from its writer and number. */
    private final class Ledger {
        private final int writers;
        private final AtomicLongArray written;
        private final long[] received;
        private final AtomicBoolean receiving = new AtomicBoolean();

        Ledger(int writers) {
            this.writers = writers;
            written = new AtomicLongArray(writers * PARTITIONS);
            received = new long[ranks.size() * written.length()];
        }

        long next(int writer, int partition) {
            return ((long) writer << Integer.SIZE) + written.getAndIncrement(writer * PARTITIONS + partition);
        }

        void fill(BytesOut<?> out, int writer, int partition, int words) {
            long first = next(writer, partition);
            for (int word = 0; word < words; word++) out.writeLong(first + word);
        }

        int receive(int source, int partition, BytesIn<?> record) {
            int words = (int) record.readRemaining() / Long.BYTES;
            receive(source, partition, words, word -> record.readLong());
            return words;
        }

        void receive(int source, int partition, int words, LongUnaryOperator wordAt) {
            check(!receiving.getAndSet(true), "a handler runs twice at once");
            long first = wordAt.applyAsLong(0);
            boolean whole = true;
            for (int word = 1; word < words; word++) whole &= wordAt.applyAsLong(word) == first + word;
            int stream = (source * writers + (int) (first >> Integer.SIZE)) * PARTITIONS + partition;
            check(whole && stream >= 0 && stream < received.length, "a record is damaged");
            check((int) first == received[stream]++, "a record is out of order");
            receiving.set(false);
        }

        void checkAllArrived() {
            long[] own = new long[written.length()];
            long[] all = new long[received.length];
            for (int stream = 0; stream < own.length; stream++) own[stream] = written.get(stream);
            ranks.allgather(Span.of(own), Span.of(all));
            for (int stream = 0; stream < all.length; stream++) {
                boolean here = stream % PARTITIONS % ranks.size() == ranks.rank();
                check(received[stream] == (here ? all[stream] : 0), "records are missing");
            }
        }

        private static void check(boolean condition, String fault) {
            if (!condition) throw new AssertionError(fault);
        }
    }
}
