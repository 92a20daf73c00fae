package io.muster.shuffle;

import io.muster.internal.layer.Layer;
import io.muster.internal.progress.ProgressEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The shuffles of one join. The engine moves their chunks in every call, but a handler is the program's code: it runs
 * outside the gate, and only on a thread that is in a shuffle's call. Methods need the gate unless they say otherwise.
 */
final class OpenShuffles {
    private static final long ONE_START = 1L << Integer.SIZE;

    /** What one thread is doing. */
    static final class Caller {
        /** The number of handlers that it is in, one within another. */
        int depth;

        @Nullable
        Delivery innermost;

        long changesAtLastAwait;

        private int callsThatForbidWaits;

        /**
         * Whether it is in a handler that must not wait for room. Within another handler, the chunks that it would wait
         * for may be due to one that their reader is in, further out, and that cannot run twice.
         */
        boolean mustNotWait() {
            return depth > 1 || (depth > 0 && callsThatForbidWaits > 0);
        }
    }

    final Layer layer;

    private final ProgressEngine engine;
    private final List<Delivery> deliveries = new ArrayList<>();
    private final ThreadLocal<Caller> callers = ThreadLocal.withInitial(Caller::new);
    private int opened;
    private int firstServed;
    private long changes;
    private volatile int handlers;

    /** How many handlers have been started, above how many are running. */
    private volatile long handlerActivity;

    OpenShuffles(Layer layer) {
        this.layer = layer;
        engine = layer.state().session().engine();
    }

    /** Does some work inside the gate, which the caller must not hold, unless the group has failed. */
    <T extends @Nullable Object> T call(Supplier<T> work) {
        engine.enter();
        try {
            engine.health().check();
            return work.get();
        } catch (RuntimeException | Error e) {
            throw layer.translate(e);
        } finally {
            engine.leave();
        }
    }

    <T extends @Nullable Object> T callEvenIfFailed(Supplier<T> work) {
        engine.enter();
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            throw layer.translate(e);
        } finally {
            engine.leave();
        }
    }

    void run(Runnable work) {
        runEvenIfFailed(() -> {
            engine.health().check();
            work.run();
        });
    }

    void runEvenIfFailed(Runnable work) {
        callEvenIfFailed(() -> {
            work.run();
            return true;
        });
    }

    boolean works() {
        return engine.health().works();
    }

    /** It needs no gate. */
    Caller caller() {
        return callers.get();
    }

    /** For {@link #hasHandlerRunSince}. Neither needs the gate. */
    long handlerMark() {
        return handlerActivity;
    }

    boolean hasHandlerRunSince(long mark) {
        return (int) mark != 0 || handlerActivity != mark;
    }

    /** It needs no gate. */
    boolean hasHandlersBeside(@Nullable Delivery own) {
        return handlers > (own == null ? 0 : 1);
    }

    String nextName() {
        return Integer.toString(++opened);
    }

    /** Null stands for a shuffle without a handler, whose batches a thread that has never called may take or close. */
    void add(@Nullable Delivery delivery) {
        if (delivery == null) {
            engine.countHandedOut(1);
        } else {
            deliveries.add(delivery);
            handlers = deliveries.size();
        }
    }

    void remove(@Nullable Delivery delivery) {
        if (delivery == null) {
            engine.countHandedOut(-1);
        } else {
            deliveries.remove(delivery);
            handlers = deliveries.size();
        }
    }

    /** Records have come or been read, room has been freed, or a rank has ended its writes. */
    void countChange() {
        changes++;
    }

    long changes() {
        return changes;
    }

    /** For a call that the readers of what a handler writes may be waiting for. */
    void withoutWaitsInHandlers(Runnable call) {
        Caller caller = caller();
        caller.callsThatForbidWaits++;
        try {
            call.run();
        } finally {
            caller.callsThatForbidWaits--;
        }
    }

    /** Waits, and delivers chunks meanwhile: those of the waiting shuffle first. */
    void await(ShuffleWait wait, @Nullable Delivery own) {
        while (!wait.isDone()) {
            if (deliverOne(own)) {
                engine.poll();
            } else {
                engine.await(wait.orUntil(this::hasDelivery));
            }
        }
    }

    /** Delivers one chunk: of this shuffle, or else of the others in turn. False if there is none. */
    boolean deliverOne(@Nullable Delivery own) {
        if (deliver(own)) {
            return true;
        }
        for (int left = deliveries.size(); left > 0; left--) {
            firstServed = (firstServed + 1) % deliveries.size();
            if (deliver(deliveries.get(firstServed))) {
                return true;
            }
        }
        return false;
    }

    /** Delivers one chunk, and lets go of the gate meanwhile; false if there is none. */
    boolean deliver(@Nullable Delivery delivery) {
        if (delivery == null || !delivery.canBegin()) {
            return false;
        }
        Caller caller = caller();
        Delivery outer = caller.innermost;
        IncomingChunk chunk = delivery.begin();
        caller.innermost = delivery;
        caller.depth++;
        countHandlers(ONE_START + 1);
        try {
            engine.leave();
            delivery.run(chunk);
        } finally {
            engine.enter();
            countHandlers(-1);
            caller.depth--;
            caller.innermost = outer;
            delivery.end(chunk);
        }
        // If another thread closed the join meanwhile, the handler has read blank memory.
        engine.health().checkAfterCall();
        return true;
    }

    private boolean hasDelivery() {
        for (int index = 0; index < deliveries.size(); index++) {
            if (deliveries.get(index).canBegin()) {
                return true;
            }
        }
        return false;
    }

    private void countHandlers(long change) {
        long before = handlerActivity;
        handlerActivity = before + change;
    }
}
