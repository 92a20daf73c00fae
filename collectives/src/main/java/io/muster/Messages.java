package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Health;
import io.muster.internal.health.RankGroup;
import io.muster.internal.layer.Claim;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.profile.Recorder;
import io.muster.internal.progress.Gate;
import io.muster.internal.progress.MessageOperation;
import io.muster.internal.progress.Pool;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.reduce.Element;
import io.muster.internal.shm.status.RankRecord;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rules for a communicator's tagged messages, and their path through the gate in every style. */
final class Messages {
    private final Gate gate;
    private final Health health;
    private final ProgressEngine engine;
    private final MessageEngine messages;
    private final RankRecord record;
    private final RankGroup group;
    private final int size;
    private final Pool<MessageOperation> idle;
    private final @Nullable Recorder recorder;
    private long receivedBytes;

    /** Reused while it stays true, so that a steady stream of receives allocates nothing. Any thread may replace it. */
    private Status lastStatus = new Status(0, 0, 0);

    Messages(CommState state) {
        engine = state.session().engine();
        gate = engine.gate();
        health = engine.health();
        messages = engine.messages();
        record = health.record();
        group = state.group();
        size = group.size();
        recorder = engine.recorder();
        idle = new Pool<>(() -> new MessageOperation(state.session().engine(), state.group()));
    }

    /** Makes a blocking send, receive or both; a span is null for the half that is left out. */
    Status call(
            @Nullable Span input,
            int destination,
            int sendTag,
            boolean synchronous,
            @Nullable Span output,
            int source,
            int receiveTag) {
        checkEnvelopes(input != null, destination, sendTag, source, receiveTag);
        if (source == Communicator.NO_RANK) {
            call(input, destination, sendTag, synchronous, null, 0, 0);
            return Status.OF_NO_RANK;
        }
        if (destination == Communicator.NO_RANK) {
            return call(null, 0, 0, false, output, source, receiveTag);
        }
        engine.enter();
        try {
            MessageOperation operation =
                    start(input, destination, sendTag, synchronous, output, source, receiveTag, true);
            if (operation == null) {
                health.checkAfterCall();
                return output == null ? lastStatus : statusOf(source, receiveTag, receivedBytes);
            }
            engine.await(operation);
            health.checkAfterCall();
            finish(operation, output);
            return output == null ? lastStatus : statusOf(operation.source(), operation.tag(), operation.bytes());
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, health);
        } finally {
            engine.leave();
        }
    }

    Optional<Status> probe(int source, int tag, boolean waits) {
        return Optional.ofNullable(probe(source, tag, waits, Function.identity()));
    }

    /** Probes, and has a receive started for what is found before another thread can. Null only if it must not wait. */
    <R> @Nullable Claim<R, Span> claim(int source, int tag, boolean waits, BiFunction<Span, Status, R> receiver) {
        return probe(source, tag, waits, found -> {
            Span data = Spans.fresh(Type.BYTE, found.bytes(), false, Spans.LONGEST_ARRAY);
            return new Claim<>(receiver.apply(data, found), data, found.source(), found.tag());
        });
    }

    /** Applies {@code then} while the message is still there. */
    private <T> @Nullable T probe(int source, int tag, boolean waits, Function<Status, T> then) {
        checkEnvelopes(false, 0, 0, source, tag);
        engine.enter();
        try {
            health.check();
            group.checkOpen();
            if (source == Communicator.NO_RANK) {
                return then.apply(Status.OF_NO_RANK);
            }
            MessageOperation probe = idle.take();
            boolean found = probe.probe(source, tag, false);
            // A wait leaves the gate, so another thread may take what it has found.
            while (waits && !found) {
                probe.probe(source, tag, true);
                found = probe.probe(source, tag, false);
            }
            idle.give(probe);
            health.checkAfterCall();
            if (found) {
                return then.apply(statusOf(probe.source(), probe.tag(), probe.bytes()));
            }
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, health);
        } finally {
            engine.leave();
        }
        engine.yieldIfCrowded();
        return null;
    }

    /** The rules for what cannot change between two starts of a request. */
    void checkEnvelopes(boolean sends, int destination, int sendTag, int source, int receiveTag) {
        if (sends) {
            Checks.rank("destination", destination == Communicator.NO_RANK ? 0 : destination, size);
            Checks.tag(sendTag);
        }
        if (source != Communicator.ANY_SOURCE && source != Communicator.NO_RANK) {
            Checks.rank("source", source, size);
        }
        if (receiveTag != Communicator.ANY_TAG) {
            Checks.tag(receiveTag);
        }
    }

    void checkSpans(@Nullable Span input, @Nullable Span output) {
        if (input != null) {
            Checks.usable(gate, "data", input, false);
        }
        if (output != null) {
            Checks.usable(gate, "data", output, true);
        }
        if (input != null && output != null && Overlaps.meet(input, output)) {
            throw new IllegalArgumentException("the input and the output of a sendrecv overlap. Copy the input first.");
        }
    }

    /**
     * Starts what {@link #call} does, inside the gate. Returns null if it has ended at once; a receive then had no
     * wildcard, and got {@link #receivedBytes}.
     */
    @Nullable
    MessageOperation start(
            @Nullable Span input,
            int destination,
            int sendTag,
            boolean synchronous,
            @Nullable Span output,
            int source,
            int receiveTag,
            boolean blocking) {
        checkSpans(input, output);
        health.check();
        group.checkOpen();
        engine.checkRoomForOperation();
        try {
            record.addBytesMoved((input == null ? 0 : input.bytes) + (output == null ? 0 : output.bytes));
            long start = recorder == null ? 0 : System.nanoTime();
            boolean sent = input == null || (!synchronous && trySend(input, destination, sendTag));
            int polls = blocking ? engine.serveOthers(false) : 0;
            MessageOperation operation = sent && (output == null || tryReceive(output, source, receiveTag, polls))
                    ? null
                    : startOperation(
                            sent ? null : input, destination, sendTag, synchronous, output, source, receiveTag);
            if (recorder != null) {
                record(recorder, input, output != null, operation, start);
            }
            return operation;
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        } finally {
            // Raw addresses do not keep memory alive.
            Reference.reachabilityFence(input);
            Reference.reachabilityFence(output);
        }
    }

    long receivedBytes() {
        return receivedBytes;
    }

    /**
     * Takes back an operation that has ended. It describes its message until the gate is left.
     *
     * @param output null unless a message was received, which must suit this span
     */
    void finish(MessageOperation operation, @Nullable Span output) {
        if (recorder != null) {
            if (output != null && !operation.isCancelled()) {
                recorder.received(operation.timing, operation.bytes(), group.worldRankOf(operation.source()));
            }
            recorder.end(operation.timing);
        }
        if (!operation.isAwaited()) {
            idle.give(operation);
        }
        if (output != null && !operation.isCancelled() && !suits(operation, output)) {
            throw new MismatchException("rank " + operation.source() + " sent " + operation.bytes() + " bytes of "
                    + operation.element() + " with tag " + operation.tag() + ", but rank " + group.rank()
                    + " received them into " + output + ", or " + output.bytes + " bytes."
                    + " Give a span of that type with enough room; probe tells the size.");
        }
    }

    Status statusOf(int source, int tag, long bytes) {
        Status status = lastStatus;
        if (status.source() != source || status.tag() != tag || status.bytes() != bytes) {
            status = new Status(source, tag, bytes);
            lastStatus = status;
        }
        return status;
    }

    private void record(
            Recorder recording,
            @Nullable Span input,
            boolean receives,
            @Nullable MessageOperation stalled,
            long start) {
        int kind = recording.kindOf(input == null ? "receive" : receives ? "sendrecv" : "send", "");
        long sentBytes = input == null ? 0 : input.bytes;
        if (stalled == null) {
            recording.add(kind, sentBytes + (receives ? receivedBytes : 0), start);
        } else {
            recording.begin(stalled.timing, kind, sentBytes, start);
        }
    }

    private boolean trySend(Span data, int destination, int tag) {
        return messages.trySend(
                group.worldRankOf(destination),
                group.context(),
                tag,
                data.type.element.ordinal(),
                data.base,
                data.address,
                data.bytes);
    }

    private boolean tryReceive(Span data, int source, int tag, int polls) {
        receivedBytes = source == Communicator.ANY_SOURCE || tag == Communicator.ANY_TAG
                ? -1
                : messages.tryReceive(
                        group.worldRankOf(source),
                        group.context(),
                        tag,
                        data.type.element.ordinal(),
                        data.base,
                        data.address,
                        data.bytes,
                        polls);
        return receivedBytes >= 0;
    }

    private MessageOperation startOperation(
            @Nullable Span input,
            int destination,
            int sendTag,
            boolean synchronous,
            @Nullable Span output,
            int source,
            int receiveTag) {
        MessageOperation operation = idle.take();
        if (input != null) {
            operation.send(
                    input.base, input.address, input.bytes, input.type.element, destination, sendTag, synchronous);
        }
        if (output != null) {
            operation.receive(output.base, output.address, output.bytes, output.type.element, source, receiveTag);
        }
        if (!operation.isDone()) {
            operation.stall();
            operation.hold(Objects.requireNonNullElse(input, Span.EMPTY).storage);
            operation.hold(Objects.requireNonNullElse(output, Span.EMPTY).storage);
        }
        return operation;
    }

    private static boolean suits(MessageOperation message, Span output) {
        Element sent = message.element();
        return message.bytes() <= output.bytes
                && (sent == output.type.element
                        || sent == Element.BYTE
                        || output.type == Type.BYTE
                        || message.bytes() == 0);
    }
}
