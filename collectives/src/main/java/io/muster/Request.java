package io.muster;

import io.muster.internal.call.Call;
import io.muster.internal.health.Purpose;
import io.muster.internal.progress.AnyOf;
import io.muster.internal.progress.MessageOperation;
import io.muster.internal.progress.Operation;
import io.muster.internal.progress.ProgressEngine;
import io.muster.spi.Collective;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A nonblocking or persistent call. A request is active from its start until a test or await reports that it has
 * completed. Meanwhile its inputs must not be written, nor its outputs used.
 *
 * <p>Requests make progress while any thread is in a call, test or await of the same join, and at all times with the
 * setting {@code progress=background}. A request need not be freed, and can be started again.
 */
public final class Request {
    /** What {@link #awaitAny} and {@link #testAny} return when there is no request to report. */
    public static final int NONE = -1;

    /** What a request needs of its communicator. */
    record Owner(ProgressEngine engine, Collectives collectives, Messages messages, int size) {}

    private static final Collective[] COLLECTIVES = Collective.values();

    /** In place of a source, since negative ones stand for what a wildcard has matched. */
    private static final short FROM_NO_RANK = Short.MAX_VALUE;

    private static final byte MESSAGE = -1;
    private static final byte SYNCHRONOUS_MESSAGE = -2;

    // A request is all that a call allocates, and fresh heap costs more than a short call does, so the fields are
    // narrow.

    private final Owner owner;

    /**
     * A collective's ordinal, or else a send, a receive or both, whose spans are null for the half that is left out.
     */
    private final byte kind;

    private final @Nullable Object input;
    private final @Nullable Object output;
    private final @Nullable Op op;
    private final short rootOrDestination;
    private final int sendTag;

    /** A wildcard is negative. Once it has matched, it is the complement of what it matched. */
    private short source;

    private int receiveTag;

    /** {@link #NONE} unless a message was received. */
    private long receivedBytes = NONE;

    private boolean active;

    /** Null unless the request is active, and even then if its call ended at once. */
    private @Nullable Operation operation;

    Request(Owner owner, Collective collective, Object input, Object output, @Nullable Op op, int root) {
        this(owner, (byte) collective.ordinal(), input, output, op, root, 0);
    }

    Request(
            Owner owner,
            @Nullable Span input,
            int destination,
            int sendTag,
            boolean synchronous,
            @Nullable Span output,
            int source,
            int receiveTag) {
        this(
                owner,
                synchronous ? SYNCHRONOUS_MESSAGE : MESSAGE,
                destination == Communicator.NO_RANK ? null : input,
                source == Communicator.NO_RANK ? null : output,
                null,
                destination,
                sendTag);
        this.source = source == Communicator.NO_RANK ? FROM_NO_RANK : (short) source;
        this.receiveTag = receiveTag;
    }

    /** The ranks and tags must have been checked. */
    private Request(
            Owner owner,
            byte kind,
            @Nullable Object input,
            @Nullable Object output,
            @Nullable Op op,
            int rank,
            int tag) {
        this.owner = owner;
        this.kind = kind;
        this.input = input;
        this.output = output;
        this.op = op;
        rootOrDestination = (short) rank;
        sendTag = tag;
    }

    /**
     * Starts the call with the current contents of its spans and counts, and returns this request.
     *
     * @throws IllegalStateException if the request is active
     */
    public Request start() {
        ProgressEngine engine = enter();
        try {
            return startInGate();
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, engine.health());
        } finally {
            engine.leave();
        }
    }

    /** Whether the request has been started, and no test or await has yet reported its completion. */
    public boolean isActive() {
        return active;
    }

    /** Makes progress without waiting. Returns true if the call has completed, or the request is not active. */
    public boolean test() {
        boolean ended = advance(false, true);
        if (!ended) {
            owner.engine.yieldIfCrowded();
        }
        return ended;
    }

    /**
     * Waits for the call to complete, like {@code MPI_Wait}, and returns this request. If it is not active, returns at
     * once.
     */
    public Request await() {
        advance(true, true);
        return this;
    }

    /**
     * Returns a future that completes when the call does. No await is needed, because a background thread makes
     * progress meanwhile. The request is then inactive, as after {@link #await}; an exception that {@code await} would
     * have thrown completes the future exceptionally. Callbacks may block or make calls. Cancelling the future does not
     * cancel the request.
     */
    public CompletableFuture<Void> toCompletableFuture() {
        CompletableFuture<Void> future = new CompletableFuture<>();
        ProgressEngine engine = enter();
        try {
            if (active) {
                engine.health().check();
            }
            Operation started = operation;
            if (started == null) {
                active = false;
                future.complete(null);
            } else {
                engine.whenDone(started, failure -> {
                    try {
                        complete(future, started, failure);
                    } catch (OutOfMemoryError e) {
                        // There is no thread to be had for the callbacks, and the group is about to fail.
                        future.completeExceptionally(e);
                        throw e;
                    }
                });
            }
        } catch (RuntimeException | Error e) {
            future.completeExceptionally(Exceptions.translate(e, engine.health()));
        } finally {
            engine.leave();
        }
        return future;
    }

    /**
     * Describes the message of a receive or sendrecv that has completed.
     *
     * @throws IllegalStateException if this request is active, or has received no message
     */
    public Status status() {
        if (!active && source == FROM_NO_RANK) {
            return Status.OF_NO_RANK;
        }
        if (active || receivedBytes == NONE) {
            throw new IllegalStateException("only a receive has a status, once a test or await has seen it end.");
        }
        return owner.messages.statusOf(
                source < 0 ? ~source : source, receiveTag < 0 ? ~receiveTag : receiveTag, receivedBytes);
    }

    /** Cancels a receive that no message has matched yet, and returns true. For any other request, returns false. */
    public boolean cancel() {
        ProgressEngine engine = enter();
        try {
            if (input != null || !(operation instanceof MessageOperation receive)) {
                return false;
            }
            engine.health().check();
            if (receive.cancel()) {
                end(receive);
            }
            return !active;
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, engine.health());
        } finally {
            engine.leave();
        }
    }

    /** Waits for all the requests to complete. */
    public static void awaitAll(Request... requests) {
        for (Request request : requests) {
            request.await();
        }
    }

    /** Makes progress without waiting. Returns true if all the requests have completed; until then, all stay active. */
    public static boolean testAll(Request... requests) {
        for (Request request : requests) {
            if (!request.advance(false, false)) {
                request.owner.engine.yieldIfCrowded();
                return false;
            }
        }
        awaitAll(requests);
        return true;
    }

    /**
     * Waits until one of the active requests completes, and returns its index, or {@link #NONE} if none is active. The
     * requests must belong to one join.
     */
    public static int awaitAny(Request... requests) {
        int ended = testAny(requests);
        while (ended == NONE) {
            List<Request> active =
                    Arrays.stream(requests).filter(Request::isActive).toList();
            if (active.isEmpty()) {
                return NONE;
            }
            ProgressEngine engine = active.get(0).owner.engine;
            if (active.stream().anyMatch(request -> !request.owner.engine.equals(engine))) {
                throw new IllegalArgumentException("the requests belong to different joins. Poll them with testAny.");
            }
            engine.enter();
            try {
                if (active.stream().noneMatch(Request::hasEnded)) {
                    engine.await(new AnyOf(active.stream()
                            .map(request -> Objects.requireNonNull(request.operation))
                            .toList()));
                }
            } catch (RuntimeException | Error e) {
                throw Exceptions.translate(e, engine.health());
            } finally {
                engine.leave();
            }
            ended = testAny(requests);
        }
        return ended;
    }

    /** Makes progress without waiting. Returns the index of an active request that has completed, or {@link #NONE}. */
    public static int testAny(Request... requests) {
        for (int index = 0; index < requests.length; index++) {
            if (requests[index].active && requests[index].test()) {
                return index;
            }
        }
        // Testing the later ones may have ended an earlier one.
        for (int index = 0; index < requests.length; index++) {
            if (requests[index].active && requests[index].hasEnded()) {
                requests[index].await();
                return index;
            }
        }
        return NONE;
    }

    /** Checks the arguments as they are now, and starts nothing. */
    Request check() {
        ProgressEngine engine = enter();
        try {
            if (kind < 0) {
                owner.messages.checkSpans((Span) input, (Span) output);
            } else {
                owner.collectives.check(COLLECTIVES[kind], input, output, op, rootOrDestination);
            }
            return this;
        } finally {
            engine.leave();
        }
    }

    Request startInGate() {
        if (active) {
            throw new IllegalStateException("the request is still active. Await it before starting it again.");
        }
        if (kind >= 0) {
            owner.collectives.checkNotBlocking();
        }
        Operation started = kind >= 0
                ? owner.collectives.start(COLLECTIVES[kind], Purpose.USER, input, output, op, rootOrDestination, false)
                : owner.messages.start(
                        (Span) input,
                        rootOrDestination,
                        sendTag,
                        kind == SYNCHRONOUS_MESSAGE,
                        (Span) output,
                        Math.max(source, Communicator.ANY_SOURCE),
                        Math.max(receiveTag, Communicator.ANY_TAG),
                        false);
        owner.engine.health().checkAfterCall();
        operation = started;
        active = true;
        receivedBytes = kind < 0 && output != null && started == null ? owner.messages.receivedBytes() : NONE;
        return this;
    }

    /** Whether the call has ended, or the request is not active. Only if {@code reports} does it cease to be active. */
    private boolean advance(boolean waits, boolean reports) {
        if (operation != null) {
            return advanceInGate(waits, reports);
        }
        // Pairs with the release fence in end, which another thread may have run.
        VarHandle.acquireFence();
        if (active) {
            owner.collectives.checkHealth();
            active = !reports;
        }
        return true;
    }

    private boolean advanceInGate(boolean waits, boolean reports) {
        ProgressEngine engine = enter();
        try {
            // Another thread may have seen it end meanwhile.
            Operation started = operation;
            if (started == null) {
                return true;
            }
            if (waits) {
                engine.await(started);
            } else if (!engine.test(started)) {
                return false;
            }
            engine.health().checkAfterCall();
            if (reports) {
                end(started);
            }
            return true;
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, engine.health());
        } finally {
            engine.leave();
        }
    }

    private void complete(CompletableFuture<Void> future, Operation ended, @Nullable RuntimeException failure) {
        ProgressEngine engine = owner.engine;
        try {
            if (failure != null) {
                throw failure;
            }
            engine.health().checkAfterCall();
            end(ended);
            engine.runCallback(() -> future.complete(null));
        } catch (RuntimeException e) {
            RuntimeException translated = Exceptions.translate(e, engine.health());
            engine.runCallback(() -> future.completeExceptionally(translated));
        }
    }

    /**
     * Each waiter calls this once. It throws if the call was refused, or its message does not suit its span; the
     * communicator then goes on.
     */
    private void end(Operation ended) {
        boolean first = ended.equals(operation);
        try {
            if (ended instanceof Call call) {
                owner.collectives.finish(call);
            } else if (ended instanceof MessageOperation message) {
                owner.messages.finish(message, (Span) output);
                if (first && output != null && !message.isCancelled()) {
                    source = source < 0 ? (short) ~message.source() : source;
                    receiveTag = receiveTag < 0 ? ~message.tag() : receiveTag;
                    receivedBytes = message.bytes();
                }
            }
        } finally {
            if (first) {
                active = false;
                VarHandle.releaseFence();
                operation = null;
            }
        }
    }

    private boolean hasEnded() {
        Operation started = operation;
        return started == null || started.isDone();
    }

    private ProgressEngine enter() {
        owner.engine.enter();
        return owner.engine;
    }
}
