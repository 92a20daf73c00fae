package io.muster;

import static io.muster.Collectives.NO_ROOT;

import io.muster.internal.bootstrap.JoinRequest;
import io.muster.internal.bootstrap.Shrink;
import io.muster.internal.comm.CommState;
import io.muster.internal.comm.Derivations;
import io.muster.internal.grid.Cartesian;
import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.layer.Claim;
import io.muster.internal.layer.Layer;
import io.muster.internal.progress.ProgressEngine;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that call collectives together and send each other messages.
 *
 * <p>All ranks must make the same collective calls in the same order. Arguments come in the order input, output, op,
 * root, and the type and count come from the {@link Span}. Sizes must match exactly. An operand that only the root uses
 * is ignored on the other ranks, and may there be {@link Span#EMPTY} or {@link Blocks#EMPTY}. In place of {@code
 * MPI_IN_PLACE}, pass the same memory as input and output; where the two differ in size, the smaller must be this
 * rank's block of the larger. Any other overlap is refused.
 *
 * <p>A bad argument throws {@link IllegalArgumentException} or {@link IndexOutOfBoundsException} before anything is
 * sent, and the communicator stays usable. Failures of communication are {@link MusterException}s.
 *
 * <p>Any thread may call at any time, and a waiting thread does not block the others. But a collective throws {@link
 * IllegalStateException} if another thread is in a blocking collective on the same communicator, since their order
 * would be undefined. Give each thread a {@link #dup}.
 */
public final class Communicator implements AutoCloseable {
    /** As the source of a receive or probe, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or probe, matches every tag. */
    public static final int ANY_TAG = -1;

    /** As a destination or source, makes the send or receive do nothing, like {@code MPI_PROC_NULL}. */
    public static final int NO_RANK = Cartesian.NO_RANK;

    final CommState state;

    private final Resources resources;
    private final RankGroup group;
    private final Collectives collectives;
    private final Messages messages;
    private final Derivations derivations;
    private final Exchanges exchanges;
    private final Nonblocking async;
    private final Nonblocking persistent;

    private Communicator(CommState state, Resources resources) {
        this.state = state;
        this.resources = resources;
        group = state.group();
        collectives = new Collectives(state, resources.reductions);
        messages = new Messages(state);
        derivations = new Derivations(state);
        exchanges = new Exchanges(state, collectives, resources);
        Request.Owner owner = new Request.Owner(state.session().engine(), collectives, messages, group.size());
        async = new Nonblocking(owner, true);
        persistent = new Nonblocking(owner, false);
    }

    static Communicator joined(CommState state, JoinRequest request) {
        Exceptions.load();
        return new Communicator(state, new Resources(state.session(), request));
    }

    /** The caller's rank, from 0 to {@code size() - 1}. */
    public int rank() {
        return group.rank();
    }

    /** The number of ranks. */
    public int size() {
        return group.size();
    }

    /** The number of nodes. A node is a set of ranks that share memory: normally, those on one machine. */
    public int nodes() {
        return group.topology().nodes();
    }

    /** A rank's node. Nodes are numbered from 0, in the order of their lowest ranks. */
    public int nodeOf(int rank) {
        Checks.rank("rank", rank, size());
        return group.topology().nodeOf(rank);
    }

    /**
     * Allocates zeroed memory that the other ranks of this node can read directly. Large calls on it save a copy, and a
     * {@link View} of it needs none. This is not a collective. The span is valid until it, or the communicator that the
     * join returned, is closed.
     */
    public Span allocateShared(Type type, long count) {
        return resources.allocateShared(type, type.bytesOf(count));
    }

    /**
     * Allocates zeroed memory that all ranks read and write, like {@code MPI_Win_allocate_shared}. This is a
     * collective. The caller's part has {@code count} elements, and the ranks' counts may differ.
     *
     * @throws IllegalStateException if the ranks are on several nodes
     * @throws MusterException on all ranks, if there is no room; the communicator stays usable
     */
    public Window allocateWindow(Type type, long count) {
        type.bytesOf(count);
        if (nodes() > 1) {
            throw new IllegalStateException("a window needs all ranks on one node, but these are on " + nodes()
                    + ". Allocate one on each node's communicator, from splitByNode().");
        }
        return collectives.compose(() -> Window.allocate(state, collectives, resources, type, count));
    }

    /** Returns this communicator's calls for objects, which use the given serializer. This is not a collective. */
    public <T> ObjectCommunicator<T> objects(Serializer<T> serializer) {
        return new ObjectCommunicator<>(this, collectives, serializer);
    }

    /** Returns once every rank has called it. */
    public void barrier() {
        collectives.call(Collective.BARRIER, Span.EMPTY, Span.EMPTY, null, NO_ROOT);
    }

    /** Copies the root's data to every other rank's. */
    public void bcast(Span data, int root) {
        collectives.call(Collective.BCAST, Span.EMPTY, data, null, root);
    }

    /** Combines the ranks' inputs, element by element, into the root's output. */
    public void reduce(Span input, Span output, Op op, int root) {
        collectives.call(Collective.REDUCE, input, output, op, root);
    }

    /** Combines the ranks' inputs, element by element, into every rank's output. All ranks get the same bits. */
    public void allreduce(Span input, Span output, Op op) {
        collectives.call(Collective.ALLREDUCE, input, output, op, NO_ROOT);
    }

    /** Puts the ranks' inputs, all of one size, one after another into the root's output. */
    public void gather(Span input, Span output, int root) {
        collectives.call(Collective.GATHER, input, output, null, root);
    }

    /** Puts each rank's input into that rank's block of the root's output. */
    public void gatherv(Span input, Blocks output, int root) {
        collectives.call(Collective.GATHERV, input, output, null, root);
    }

    /** Cuts the root's input into equal blocks, and puts each into its rank's output. */
    public void scatter(Span input, Span output, int root) {
        collectives.call(Collective.SCATTER, input, output, null, root);
    }

    /** Puts each block of the root's input into its rank's output. */
    public void scatterv(Blocks input, Span output, int root) {
        collectives.call(Collective.SCATTERV, input, output, null, root);
    }

    /** Puts the ranks' inputs, all of one size, one after another into every rank's output. */
    public void allgather(Span input, Span output) {
        collectives.call(Collective.ALLGATHER, input, output, null, NO_ROOT);
    }

    /** Puts each rank's input into that rank's block of every rank's output. */
    public void allgatherv(Span input, Blocks output) {
        collectives.call(Collective.ALLGATHERV, input, output, null, NO_ROOT);
    }

    /** Cuts input and output into equal blocks, and sends block j of rank i to block i of rank j. */
    public void alltoall(Span input, Span output) {
        collectives.call(Collective.ALLTOALL, input, output, null, NO_ROOT);
    }

    /** Sends block j of rank i to block i of rank j, which must be of the same size. */
    public void alltoallv(Blocks input, Blocks output) {
        collectives.call(Collective.ALLTOALLV, input, output, null, NO_ROOT);
    }

    /** Sends span j of rank i to span i of rank j, which must have as many bytes. Types may differ. */
    public void alltoallw(Span[] input, Span[] output) {
        collectives.call(Collective.ALLTOALLW, input, output, null, NO_ROOT);
    }

    /** Combines the ranks' inputs, all with the same counts, and gives each rank its block of the result. */
    public void reduceScatter(Blocks input, Span output, Op op) {
        collectives.call(Collective.REDUCE_SCATTER, input, output, op, NO_ROOT);
    }

    /** Combines the ranks' inputs, and gives each rank its equal share of the result. */
    public void reduceScatterBlock(Span input, Span output, Op op) {
        collectives.call(Collective.REDUCE_SCATTER_BLOCK, input, output, op, NO_ROOT);
    }

    /** Combines the inputs of the ranks up to and including this one. */
    public void scan(Span input, Span output, Op op) {
        collectives.call(Collective.SCAN, input, output, op, NO_ROOT);
    }

    /** Combines the inputs of the ranks before this one. Rank 0's output is not written. */
    public void exscan(Span input, Span output, Op op) {
        collectives.call(Collective.EXSCAN, input, output, op, NO_ROOT);
    }

    /** Combines one number from each rank, and returns the result on all. */
    public long allreduce(long value, Op op) {
        return collectives.allreduce(value, false, op);
    }

    /** Combines one number from each rank, and returns the same bits on all. */
    public double allreduce(double value, Op op) {
        return Double.longBitsToDouble(collectives.allreduce(Double.doubleToRawLongBits(value), true, op));
    }

    /** An allgatherv that exchanges the counts itself, and returns the output in new memory. */
    public Blocks allgatherv(Span input) {
        return exchanges.allgatherv(input);
    }

    /** An alltoallv that exchanges the counts itself, and returns the output in new memory. */
    public Blocks alltoallv(Blocks input) {
        return exchanges.alltoallv(input);
    }

    /**
     * A bcast that avoids the copy where it can. If the data is from {@link #allocateShared}, ranks on the root's node
     * read the root's own memory; otherwise they get a copy. {@code data} is ignored on the other ranks. The root must
     * not write it until the view is closed.
     */
    public View bcastView(Span data, int root) {
        return exchanges.bcastView(data, root);
    }

    /**
     * An alltoallv that avoids copies where it can. A receiver may read the sender's own memory if that is from {@link
     * #allocateShared} and on its node; otherwise it gets a copy. On one node, with every rank's input shared, nothing
     * is copied. The input must not be written until the view is closed.
     */
    public View alltoallvView(Blocks input) {
        return exchanges.alltoallvView(input);
    }

    /**
     * Sends a message, and returns once the span may be written again. Like {@code MPI_Send}, it may wait for the
     * receiver.
     */
    public void send(Span data, int destination, int tag) {
        messages.call(Objects.requireNonNull(data), destination, tag, false, null, 0, 0);
    }

    /** Sends a message, and returns once the destination has begun to receive it, like {@code MPI_Ssend}. */
    public void sendSynchronous(Span data, int destination, int tag) {
        messages.call(Objects.requireNonNull(data), destination, tag, true, null, 0, 0);
    }

    /**
     * Receives the earliest matching message into the start of a span. Messages from one rank do not overtake each
     * other.
     *
     * @throws MismatchException if the message is longer than the span, or their types differ and neither is BYTE
     */
    public Status receive(Span data, int source, int tag) {
        return messages.call(null, 0, 0, false, Objects.requireNonNull(data), source, tag);
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. The spans must not overlap. */
    public Status sendrecv(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        return messages.call(
                Objects.requireNonNull(input),
                destination,
                sendTag,
                false,
                Objects.requireNonNull(output),
                source,
                receiveTag);
    }

    /** Waits for a matching message, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return messages.probe(source, tag, true).orElseThrow();
    }

    /** Describes a matching message if one has arrived, without receiving it. */
    public Optional<Status> tryProbe(int source, int tag) {
        return messages.probe(source, tag, false);
    }

    /** Returns the nonblocking calls: {@code async().bcast(...)} is {@code MPI_Ibcast}. */
    public Nonblocking async() {
        return async;
    }

    /**
     * Returns the persistent calls: {@code persistent().bcast(...)} is {@code MPI_Bcast_init}. Their requests do
     * nothing until {@linkplain Request#start started}.
     */
    public Nonblocking persistent() {
        return persistent;
    }

    /**
     * A collective that makes one communicator of the ranks that give the same color, ordered by key and then by rank.
     * Colors are 0 or more.
     */
    public Communicator split(int color, int key) {
        if (color < 0) {
            throw new IllegalArgumentException("the color is " + color + ", but colors are 0 or more."
                    + " To leave a rank out, give it a color of its own and close the result.");
        }
        return derive(() -> derivations.split(Purpose.SPLIT, color, key));
    }

    /** A collective that makes one communicator of the ranks of each node. */
    public Communicator splitByNode() {
        return split(nodeOf(rank()), rank());
    }

    /** A collective that makes a communicator of the same ranks, whose calls and messages never mix with these. */
    public Communicator dup() {
        return derive(() -> derivations.split(Purpose.DUP, 0, 0));
    }

    /**
     * Makes a communicator of the given ranks, numbered in the given order, like {@code MPI_Comm_create_group}. Only
     * those ranks call it, all with the same list. It sends nothing, and so never waits.
     */
    public Communicator subset(int... ranks) {
        return subsetIn(Derivations.PLAIN_SUBSETS, ranks);
    }

    Communicator subsetIn(long series, int[] ranks) {
        int[] members = ranks.clone();
        Checks.members(members, rank(), size());
        ProgressEngine engine = state.session().engine();
        engine.enter();
        try {
            return new Communicator(derivations.subset(members, series), resources);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, engine.health());
        } finally {
            engine.leave();
        }
    }

    /**
     * Arranges all ranks on a Cartesian grid, like {@code MPI_Cart_create}. This is a collective. The product of the
     * lengths must be {@link #size}. Lengths given as 0 are chosen as by {@code MPI_Dims_create}.
     */
    public Grid grid(int[] lengths, boolean[] periodic) {
        Cartesian shape = new Cartesian(Cartesian.balanced(size(), lengths), periodic);
        long digest = 31L * Arrays.hashCode(shape.lengths()) + Arrays.hashCode(shape.periodic());
        return new Grid(derive(() -> derivations.grid(digest)), shape);
    }

    /** Sets each element of the accumulator to {@code op(input, accumulator)}. No other rank takes part. */
    public void reduceLocal(Span input, Span accumulator, Op op) {
        collectives.reduceLocal(input, accumulator, op);
    }

    /**
     * How often each algorithm has run on this rank, over all communicators of this join. The keys have the form {@code
     * collective/algorithm}.
     */
    public Map<String, Long> algorithmCounts() {
        return state.session().context().counters().snapshot();
    }

    /** The bytes of shared memory that this rank holds for this join, its shared spans included. */
    public long sharedBytesInUse() {
        return state.session().sharedBytes();
    }

    /** The bytes of private off-heap memory that this join holds, for unexpected messages and scratch buffers. */
    public long privateBytesInUse() {
        return state.session().privateBytes();
    }

    /** Fails the whole group: the current or next call of every rank throws, with this reason. */
    public void abort(String reason) {
        state.session().health().abort("aborted: " + Objects.requireNonNull(reason, "reason"));
    }

    /**
     * After the group has failed, makes a new group of the ranks that call this, in their present order, like ULFM's
     * {@code MPIX_Comm_shrink}. All get the same group, even if more ranks die meanwhile. It waits until every other
     * rank has called it, closed or died. The rank that caused the failure is left out. The result is a separate join,
     * so this communicator and its shared spans must still be closed.
     *
     * @throws IllegalStateException if the group has not failed, or this communicator is not the one that a join
     *     returned, or it has shrunk before
     * @throws MusterException if this rank is left out, or the new group cannot form
     */
    public Communicator shrink() {
        try {
            Shrink.Joined smaller = Shrink.of(state, resources.request);
            return joined(smaller.state(), smaller.request());
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, state.session().health().rank());
        }
    }

    /**
     * Closes this communicator, without waiting for other ranks. Closing the one that a join returned also closes those
     * derived from it, and their shared spans and views. Closing again does nothing.
     */
    @Override
    public void close() {
        // The engine closes first, so that the heap keeps the pages that other ranks may still be reading.
        state.close();
        if (!group.isDerived()) {
            resources.close();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    /** {@code Layers} finds this by its name. */
    Layer layer() {
        return new LayerAccess(this, state, derivations, resources);
    }

    @Nullable
    Claim<Request, Span> claim(int source, int tag, boolean waits) {
        return messages.claim(source, tag, waits, persistent::receiveInGate);
    }

    private Communicator derive(Supplier<CommState> derivation) {
        return collectives.compose(() -> new Communicator(derivation.get(), resources));
    }
}
