package io.muster;

import io.muster.internal.health.Purpose;
import io.muster.internal.layer.Claim;
import io.muster.spi.Collective;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls for objects, like mpi4py's lower-case methods. Receivers need not know sizes. The
 * communicator's rules for the order of collectives and for threads cover these calls too. Any value may be null, and
 * results are copies.
 *
 * <p>If the serializer throws, that rank and all that were to get the value throw a {@link MusterException}. The
 * communicator stays usable.
 */
public final class ObjectCommunicator<T> {
    /**
     * An object, and the message that it came in.
     *
     * @param value what was sent
     * @param source the sender's rank
     * @param tag the message's tag
     */
    public record Received<T>(@Nullable T value, int source, int tag) {}

    private final Communicator communicator;
    private final Collectives collectives;
    private final Serializer<T> serializer;
    private final int size;

    ObjectCommunicator(Communicator communicator, Collectives collectives, Serializer<T> serializer) {
        this.communicator = communicator;
        this.collectives = collectives;
        this.serializer = Objects.requireNonNull(serializer, "serializer");
        size = communicator.size();
    }

    /** Returns a copy of the root's value; the root gets its own object back. */
    public @Nullable T bcast(@Nullable T value, int root) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        boolean sends = isRoot(root);
        Span sent = sends ? frames.encode(value) : Span.EMPTY;
        Span frame = collectives.compose(() -> {
            long[] length = {sent.bytes};
            run(Collective.BCAST, Span.EMPTY, Span.of(length), root);
            Span data = sends ? sent : ObjectFrames.roomFor(length).span;
            run(Collective.BCAST, Span.EMPTY, data, root);
            return data;
        });
        frames.checkEncoded();
        return sends ? value : frames.decode(frame, root);
    }

    /** Returns all ranks' values, in rank order, on the root; and an empty list elsewhere. */
    @SuppressWarnings("NullAway") // It loses the annotation of a type argument that is a variable.
    public List<@Nullable T> gather(@Nullable T value, int root) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        long[] lengths = new long[isRoot(root) ? size : 0];
        Span sent = frames.encode(value);
        Blocks all = collectives.compose(() -> {
            run(Collective.GATHER, Span.of(new long[] {sent.bytes}), Span.of(lengths), root);
            Blocks room = ObjectFrames.roomFor(lengths);
            run(Collective.GATHERV, sent, room, root);
            return room;
        });
        frames.checkEncoded();
        return frames.decodeAll(all);
    }

    /** Returns all ranks' values, in rank order. */
    @SuppressWarnings("NullAway") // It loses the annotation of a type argument that is a variable.
    public List<@Nullable T> allgather(@Nullable T value) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        return frames.decodeAll(communicator.allgatherv(frames.encode(value)));
    }

    /** Returns element i of the root's list on rank i. The list is ignored on the other ranks. */
    public @Nullable T scatter(@Nullable List<? extends @Nullable T> values, int root) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        Blocks sent = isRoot(root) ? frames.encodeAll(onePerRank(values)) : Blocks.EMPTY;
        Span frame = collectives.compose(() -> {
            long[] length = new long[1];
            run(Collective.SCATTER, Span.of(sent.counts), Span.of(length), root);
            Span room = ObjectFrames.roomFor(length).span;
            run(Collective.SCATTERV, sent, room, root);
            return room;
        });
        return frames.decode(frame, root);
    }

    /** Sends value j to rank j, and returns what each rank sent to this one. */
    @SuppressWarnings("NullAway") // It loses the annotation of a type argument that is a variable.
    public List<@Nullable T> alltoall(List<? extends @Nullable T> values) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        return frames.decodeAll(communicator.alltoallv(frames.encodeAll(onePerRank(values))));
    }

    /** Combines the ranks' values from the left, in rank order. Each rank gathers all values and combines them. */
    @SuppressWarnings("NullAway") // Whether the op takes null is for its caller to know.
    public T allreduce(T value, BinaryOperator<T> op) {
        Objects.requireNonNull(op, "op");
        List<@Nullable T> values = allgather(value);
        T result = values.get(0);
        for (int rank = 1; rank < size; rank++) {
            result = op.apply(result, values.get(rank));
        }
        return result;
    }

    /** Sends a value as one message. That may wait for the receiver. */
    public void send(@Nullable T value, int destination, int tag) {
        ObjectFrames<T> frames = new ObjectFrames<>(serializer);
        communicator.send(frames.encode(value), destination, tag);
        frames.checkEncoded();
    }

    /**
     * Receives the earliest matching message, which must have been sent by {@link #send}. Several threads may receive
     * with the same source and tag; each message goes to one of them.
     */
    public @Nullable T receive(int source, int tag) {
        return receiveWithSource(source, tag).value();
    }

    /** As {@link #receive}, and also returns the message's source and tag. */
    public Received<T> receiveWithSource(int source, int tag) {
        Claim<Request, Span> claim = Objects.requireNonNull(communicator.claim(source, tag, true));
        claim.request().await();
        T value = source == Communicator.NO_RANK
                ? null
                : new ObjectFrames<>(serializer).decode(claim.data(), claim.source());
        return new Received<>(value, claim.source(), claim.tag());
    }

    private boolean isRoot(int root) {
        Checks.rank("root", root, size);
        return communicator.rank() == root;
    }

    private List<? extends @Nullable T> onePerRank(@Nullable List<? extends @Nullable T> values) {
        Checks.onePerRank("", "values", values == null ? 0 : values.size(), size);
        return Objects.requireNonNull(values);
    }

    private void run(Collective collective, Object input, Object output, int root) {
        collectives.run(collective, Purpose.OBJECTS, input, output, null, root);
    }
}
