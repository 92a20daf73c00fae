package io.muster;

import static io.muster.Collectives.NO_ROOT;

import io.muster.spi.Collective;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a {@link Communicator} in the form that returns a {@link Request}. From {@link Communicator#async}, the
 * request is already started; from {@link Communicator#persistent}, it is not. Arguments are checked when the request
 * is made, and at every start. All ranks must start their collectives in the same order.
 */
public final class Nonblocking {
    private final Request.Owner owner;
    private final boolean starts;

    Nonblocking(Request.Owner owner, boolean starts) {
        this.owner = owner;
        this.starts = starts;
    }

    /** As {@link Communicator#barrier()}. */
    public Request barrier() {
        return collective(Collective.BARRIER, Span.EMPTY, Span.EMPTY, null, NO_ROOT);
    }

    /** As {@link Communicator#bcast(Span, int)}. */
    public Request bcast(Span data, int root) {
        return collective(Collective.BCAST, Span.EMPTY, data, null, root);
    }

    /** As {@link Communicator#reduce(Span, Span, Op, int)}. */
    public Request reduce(Span input, Span output, Op op, int root) {
        return collective(Collective.REDUCE, input, output, op, root);
    }

    /** As {@link Communicator#allreduce(Span, Span, Op)}. */
    public Request allreduce(Span input, Span output, Op op) {
        return collective(Collective.ALLREDUCE, input, output, op, NO_ROOT);
    }

    /** As {@link Communicator#gather(Span, Span, int)}. */
    public Request gather(Span input, Span output, int root) {
        return collective(Collective.GATHER, input, output, null, root);
    }

    /** As {@link Communicator#gatherv(Span, Blocks, int)}. */
    public Request gatherv(Span input, Blocks output, int root) {
        return collective(Collective.GATHERV, input, output, null, root);
    }

    /** As {@link Communicator#scatter(Span, Span, int)}. */
    public Request scatter(Span input, Span output, int root) {
        return collective(Collective.SCATTER, input, output, null, root);
    }

    /** As {@link Communicator#scatterv(Blocks, Span, int)}. */
    public Request scatterv(Blocks input, Span output, int root) {
        return collective(Collective.SCATTERV, input, output, null, root);
    }

    /** As {@link Communicator#allgather(Span, Span)}. */
    public Request allgather(Span input, Span output) {
        return collective(Collective.ALLGATHER, input, output, null, NO_ROOT);
    }

    /** As {@link Communicator#allgatherv(Span, Blocks)}. */
    public Request allgatherv(Span input, Blocks output) {
        return collective(Collective.ALLGATHERV, input, output, null, NO_ROOT);
    }

    /** As {@link Communicator#alltoall(Span, Span)}. */
    public Request alltoall(Span input, Span output) {
        return collective(Collective.ALLTOALL, input, output, null, NO_ROOT);
    }

    /** As {@link Communicator#alltoallv(Blocks, Blocks)}. */
    public Request alltoallv(Blocks input, Blocks output) {
        return collective(Collective.ALLTOALLV, input, output, null, NO_ROOT);
    }

    /** As {@link Communicator#alltoallw(Span[], Span[])}. */
    public Request alltoallw(Span[] input, Span[] output) {
        return collective(Collective.ALLTOALLW, input.clone(), output.clone(), null, NO_ROOT);
    }

    /** As {@link Communicator#reduceScatter(Blocks, Span, Op)}. */
    public Request reduceScatter(Blocks input, Span output, Op op) {
        return collective(Collective.REDUCE_SCATTER, input, output, op, NO_ROOT);
    }

    /** As {@link Communicator#reduceScatterBlock(Span, Span, Op)}. */
    public Request reduceScatterBlock(Span input, Span output, Op op) {
        return collective(Collective.REDUCE_SCATTER_BLOCK, input, output, op, NO_ROOT);
    }

    /** As {@link Communicator#scan(Span, Span, Op)}. */
    public Request scan(Span input, Span output, Op op) {
        return collective(Collective.SCAN, input, output, op, NO_ROOT);
    }

    /** As {@link Communicator#exscan(Span, Span, Op)}. */
    public Request exscan(Span input, Span output, Op op) {
        return collective(Collective.EXSCAN, input, output, op, NO_ROOT);
    }

    /** As {@link Communicator#send}. */
    public Request send(Span data, int destination, int tag) {
        return message(Objects.requireNonNull(data), destination, tag, false, null, 0, 0);
    }

    /** As {@link Communicator#sendSynchronous}. */
    public Request sendSynchronous(Span data, int destination, int tag) {
        return message(Objects.requireNonNull(data), destination, tag, true, null, 0, 0);
    }

    /** As {@link Communicator#receive}; see {@link Request#status}. */
    public Request receive(Span data, int source, int tag) {
        return message(null, 0, 0, false, Objects.requireNonNull(data), source, tag);
    }

    /** As {@link Communicator#sendrecv}; see {@link Request#status}. */
    public Request sendrecv(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        return message(
                Objects.requireNonNull(input),
                destination,
                sendTag,
                false,
                Objects.requireNonNull(output),
                source,
                receiveTag);
    }

    /** Starts a receive for a caller that holds the gate. */
    Request receiveInGate(Span data, Status found) {
        return new Request(owner, null, 0, 0, false, data, found.source(), found.tag()).startInGate();
    }

    private Request message(
            @Nullable Span input,
            int destination,
            int sendTag,
            boolean synchronous,
            @Nullable Span output,
            int source,
            int receiveTag) {
        owner.messages().checkEnvelopes(input != null, destination, sendTag, source, receiveTag);
        return request(new Request(owner, input, destination, sendTag, synchronous, output, source, receiveTag));
    }

    private Request collective(Collective collective, Object input, Object output, @Nullable Op op, int root) {
        Checks.rank("root", root, owner.size());
        return request(new Request(owner, collective, input, output, op, root));
    }

    private Request request(Request request) {
        return starts ? request.start() : request.check();
    }
}
