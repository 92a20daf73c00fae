package io.muster.shuffle;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Health;
import io.muster.internal.layer.MemoryRange;
import io.muster.internal.progress.Pollable;
import io.muster.internal.progress.ProgressEngine;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a shuffle, inside the engine. Every poll of the join moves its chunks, from its opening until, some
 * time after its close, the last of them has come back. Methods need the gate unless they say otherwise.
 */
final class ShuffleExchange implements Pollable {
    final ShuffleContext context;
    final OpenShuffles shuffles;
    final ChunkAllocator allocator;
    final Outbox outbox;
    final Inbox inbox;

    /** Null if the program takes batches. */
    final @Nullable Delivery delivery;

    private final ProgressEngine engine;
    private final CommState channel;
    private final ShufflePool pool;
    private final ObjIntConsumer<Notice> listener = this::onNotice;
    private final BitSet closedRanks = new BitSet();

    private @Nullable ShuffleWait stream;
    private boolean writesEnded;
    private boolean finished;
    private volatile boolean closed;

    ShuffleExchange(
            ShuffleContext context,
            OpenShuffles shuffles,
            CommState channel,
            ShufflePool pool,
            IntFunction<MemoryRange> pools,
            @Nullable PartitionHandler handler) {
        this.context = context;
        this.shuffles = shuffles;
        this.channel = channel;
        this.pool = pool;
        engine = context.engine();
        allocator = new ChunkAllocator(context.budget(), pool, context.blocks());
        outbox = new Outbox(context, allocator);
        inbox = new Inbox(context, pools, shuffles::countChange);
        delivery = handler == null ? null : new Delivery(context, inbox, handler);
    }

    /** From now on the join's polls move its chunks, and its shuffles' waits run its handler. */
    ShuffleExchange start() {
        shuffles.add(delivery);
        engine.schedule(this);
        return this;
    }

    @Override
    public boolean advance() {
        // Batches that have been closed may be this rank's own, whose return the notices then bring at once.
        inbox.advance();
        context.notices().advance(listener);
        inbox.advance();
        outbox.advance();
        return closed && release();
    }

    @Override
    public void addAwaited(BitSet ranks) {
        // The message engine does, for the notices and copies.
    }

    /** Any thread may ask, without the gate. */
    boolean isUsable() {
        return !closed && (delivery == null || delivery.failure() == null);
    }

    /** As {@link #isUsable}. */
    void checkUsable() {
        if (closed) {
            throw new IllegalStateException("the shuffle " + context.name() + " is closed.");
        }
        Throwable thrown = delivery == null ? null : delivery.failure();
        if (thrown != null) {
            throw new IllegalStateException(
                    "the handler of the shuffle " + context.name() + " has thrown, so it can only be closed.", thrown);
        }
    }

    /** Begins each call of the program's, outside the gate. */
    void checkCall() {
        Delivery own = delivery;
        if (closed || (own != null && (own.failure() != null || own.runsOnThisThread()))) {
            checkUsable();
            if (shuffles.caller().innermost == own) {
                throw new IllegalStateException(
                        "the handler is running. A handler must not use its own shuffle, " + context.name() + ".");
            }
        }
    }

    void checkWritable() {
        checkUsable();
        if (writesEnded) {
            throw new IllegalStateException("this rank has ended its writes.");
        }
    }

    /** The shuffle's own writer has sent all that it had. */
    void endWrites() {
        int others = allocator.writers() - 1;
        if (others > 0) {
            throw new IllegalStateException("the shuffle " + context.name() + " still has " + others
                    + (others == 1 ? " open writer" : " open writers") + " on this rank. Close them first.");
        }
        writesEnded = true;
        ranks().forEach(rank -> context.notices().post(rank, Notice.of(Notice.Kind.END)));
    }

    boolean isFinished() {
        finished = finished
                || (inbox.hasEnded()
                        && !allocator.hasUnread()
                        && !context.notices().isSending());
        return finished;
    }

    /** Delivers at most one chunk; false if nothing has happened. */
    boolean poll() {
        if (isFinished()) {
            return false;
        }
        if (stream == null) {
            stream = new ShuffleWait(context.group(), this::isFinished, this::needsToFinish, () -> describe("poll"));
        }
        long before = shuffles.changes();
        return engine.test(stream) || shuffles.deliverOne(delivery) || shuffles.changes() != before;
    }

    /** Waits until something has happened since this thread's last such wait, in any shuffle. */
    void awaitChange() {
        OpenShuffles.Caller caller = shuffles.caller();
        long seen = caller.changesAtLastAwait;
        if (!poll()) {
            await(
                    () -> shuffles.changes() != seen || isFinished() || (delivery == null && inbox.hasReady()),
                    this::needsToFinish,
                    () -> describe("await"));
            shuffles.deliverOne(delivery);
        }
        caller.changesAtLastAwait = shuffles.changes();
    }

    void awaitFinish() {
        await(this::isFinished, this::needsToFinish, () -> describe("finish"));
    }

    /** Waits, and delivers the chunks of all shuffles meanwhile. It {@code needs} some ranks to stay. */
    void await(BooleanSupplier isOver, IntPredicate needs, Supplier<String> description) {
        shuffles.await(
                new ShuffleWait(context.group(), () -> isOver.getAsBoolean() || !isUsable(), needs, description),
                delivery);
        if (!isOver.getAsBoolean()) {
            checkUsable();
        }
    }

    String describe(String call) {
        return call + " of shuffle " + context.name();
    }

    ShuffleMetrics metrics() {
        return new ShuffleMetrics(
                context.name(),
                context.budget().bytes(),
                pool.reservedBytes(),
                context.blocks().bytes(),
                context.counters().peers());
    }

    void close() {
        if (closed) {
            return;
        }
        Health health = engine.health();
        if (!inbox.hasEnded()) {
            health.abort("aborted: it closed a shuffle before the stream had ended");
        }
        closed = true;
        shuffles.remove(delivery);
        try {
            if (health.works()) {
                awaitReaders();
                engine.poll();
            }
        } finally {
            context.counters().close();
            context.blocks().close();
        }
    }

    /** A rank that has closed too may keep its batches for as long as it likes, and the pool then stays. */
    private void awaitReaders() {
        NoticeChannel notices = context.notices();
        inbox.advance();
        ranks().filter(inbox::keepsChunksOf).forEach(rank -> notices.post(rank, Notice.of(Notice.Kind.CLOSED)));
        notices.mark();
        IntPredicate needs =
                rank -> (outbox.heldBy(rank) > 0 && !closedRanks.get(rank)) || !notices.hasSentUpToMark(rank);
        shuffles.await(
                new ShuffleWait(
                        context.group(),
                        () -> ranks().noneMatch(needs),
                        needs,
                        () -> describe("close") + (outbox.isEmpty() ? "" : " (" + outbox.describeHolders() + ")")),
                null);
    }

    /** True once nothing is left to do. */
    private boolean release() {
        if (!outbox.isEmpty()) {
            return false;
        }
        pool.close();
        if (inbox.keepsAny() || !context.notices().tryClose()) {
            return false;
        }
        channel.close();
        return true;
    }

    private boolean needsToFinish(int rank) {
        return inbox.awaits(rank)
                || outbox.unreadBy(rank) > 0
                || context.notices().isSendingTo(rank);
    }

    private IntStream ranks() {
        return IntStream.range(0, context.group().size());
    }

    private void onNotice(Notice notice, int source) {
        switch (notice.kind()) {
            case CHUNK -> inbox.onChunk(source, notice);
            case TAKEN -> outbox.onTaken(notice.id());
            case RETURN -> outbox.onReturn(notice.id());
            case END -> inbox.onEnd(source);
            case CLOSED -> closedRanks.set(source);
        }
        shuffles.countChange();
    }
}
