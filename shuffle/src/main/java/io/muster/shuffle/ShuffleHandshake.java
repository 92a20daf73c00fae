package io.muster.shuffle;

import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.MessageOperation;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.reduce.Element;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How a shuffle opens: each rank tells every other what it asks for, and where its pool lies. Unlike a collective, it
 * serves the other shuffles while it waits. It needs the gate.
 */
final class ShuffleHandshake {
    private static final int TAG = 2;

    // The words of an offer.
    private static final int NAME = 0;
    private static final int PARTITIONS = 8;
    private static final int BUDGET = 16;
    private static final int POOL = 24;
    private static final int BYTES = 32;

    private final ProgressEngine engine;
    private final RankGroup group;
    private final UnsafeBuffer own = new UnsafeBuffer(new byte[BYTES]);
    private final UnsafeBuffer offers;
    private final MessageOperation[] exchanges;

    /** {@code name} is null unless the program gave one, and {@code pool} may be {@link Notice#NOT_SHARED}. */
    ShuffleHandshake(
            ProgressEngine engine, RankGroup group, @Nullable String name, int partitions, long budget, long pool) {
        this.engine = engine;
        this.group = group;
        own.putLong(NAME, name == null ? Long.MIN_VALUE : name.hashCode());
        own.putLong(PARTITIONS, partitions);
        own.putLong(BUDGET, budget);
        own.putLong(POOL, pool);
        offers = new UnsafeBuffer(new byte[group.size() * BYTES]);
        exchanges = new MessageOperation[group.size()];
        Arrays.setAll(exchanges, rank -> start(new MessageOperation(engine, group), rank));
    }

    /**
     * Waits for all offers, and serves the other shuffles meanwhile: a rank may have to finish writing to one before it
     * gets here. A second round, in which no handler runs, keeps each rank from going on until all have stopped
     * serving. It might write to a handler that expects this shuffle to be open.
     */
    void await(OpenShuffles shuffles, String name) {
        ShuffleWait wait = new ShuffleWait(group, this::hasEnded, this::awaits, () -> "open of shuffle " + name);
        try {
            shuffles.withoutWaitsInHandlers(() -> shuffles.await(wait, null));
        } catch (Throwable thrown) {
            // If a handler threw, the other ranks would wait for the second round.
            engine.health().failQuietly(thrown);
            throw thrown;
        }
        Arrays.setAll(exchanges, rank -> start(exchanges[rank], rank));
        engine.await(wait);
    }

    /** Throws on all ranks or on none. {@code refusal} is why this rank got no pool. */
    void check(String name, @Nullable Throwable refusal) {
        checkEqual(BUDGET, "budgets", " bytes");
        checkEqual(PARTITIONS, "numbers of partitions", "");
        for (int rank = 0; rank < group.size(); rank++) {
            if (get(rank, NAME) != own.getLong(NAME)) {
                throw new IllegalArgumentException("rank " + group.rank() + " opens the shuffle " + name + ", and rank "
                        + rank + " one of another name. Open shuffles in the same order on all ranks.");
            }
        }
        for (int rank = 0; rank < group.size(); rank++) {
            if (poolOf(rank) == Notice.NOT_SHARED) {
                throw new IllegalArgumentException(
                        "rank " + rank + " has no shared memory for a budget of " + own.getLong(BUDGET)
                                + " bytes. Lower the budget.",
                        refusal);
            }
        }
    }

    private boolean hasEnded() {
        return Arrays.stream(exchanges).allMatch(MessageOperation::isDone);
    }

    long poolOf(int rank) {
        return get(rank, POOL);
    }

    private boolean awaits(int rank) {
        return !exchanges[rank].isDone();
    }

    private void checkEqual(int word, String what, String unit) {
        LongSummaryStatistics range = IntStream.range(0, group.size())
                .mapToLong(rank -> get(rank, word))
                .summaryStatistics();
        if (range.getMin() != range.getMax()) {
            throw new IllegalArgumentException("the ranks' " + what + " range from " + range.getMin() + " to "
                    + range.getMax() + unit + ". Give all the same.");
        }
    }

    private long get(int rank, int word) {
        return offers.getLong(rank * BYTES + word);
    }

    private MessageOperation start(MessageOperation exchange, int rank) {
        long place = offers.addressOffset() + (long) rank * BYTES;
        exchange.receive(offers.byteArray(), place, BYTES, Element.BYTE, rank, TAG);
        exchange.send(own.byteArray(), own.addressOffset(), BYTES, Element.BYTE, rank, TAG, false);
        if (!exchange.isDone()) {
            exchange.stall();
        }
        return exchange;
    }
}
