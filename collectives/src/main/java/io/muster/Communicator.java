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
 * <p>All ranks must make the same collective calls in the same order. Arguments come as input, output, op, root. Sizes
 * must fit exactly; an operand that only the root uses is ignored elsewhere, and may be {@link Span#EMPTY} or {@link
 * Blocks#EMPTY}. To work in place, pass the same memory as input and output; where the two differ in size, the smaller
 * is this rank's block of the larger. Any other overlap is refused.
 *
 * <p>A bad argument throws {@link IllegalArgumentException} or {@link IndexOutOfBoundsException} before anything is
 * sent, and the communicator stays usable. Other failures are {@link MusterException}s.
 *
 * <p>Any thread may call at any time, and a thread that waits holds up no other. Collectives must have one order, so
 * one throws {@link IllegalStateException} while another thread is in a blocking collective on the same communicator:
 * give each thread a {@link #dup}.
 */
public final class Communicator implements AutoCloseable {
    /** As the source of a receive or probe, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or probe, matches every tag. */
    public static final int ANY_TAG = -1;

    /** As the destination or source of a message, which then ends at once and moves nothing. */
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

    /** This process's number, from 0. */
    public int rank() {
        return group.rank();
    }

    /** The number of ranks. */
    public int size() {
        return group.size();
    }

    /** The number of nodes. The ranks of a node share memory. */
    public int nodes() {
        return group.topology().nodes();
    }

    /** A rank's node. Nodes are numbered from 0, in the order of their lowest ranks. */
    public int nodeOf(int rank) {
        Checks.rank("rank", rank, size());
        return group.topology().nodeOf(rank);
    }

    /**
     * Allocates zeroed memory that the ranks of this node can read, which saves a copy in large calls and all copies in
     * views. It is not a collective. The span lasts until it or the joined communicator is closed.
     */
    public Span allocateShared(Type type, long count) {
        return resources.allocateShared(type, type.bytesOf(count));
    }

    /**
     * A collective that allocates zeroed memory which all ranks read and write, with a part of so many elements for
     * this one. Counts may differ.
     *
     * @throws IllegalStateException if the ranks are on several nodes
     * @throws MusterException on all ranks, if there is no room; the communicator goes on working
     */
    public Window allocateWindow(Type type, long count) {
        type.bytesOf(count);
        if (nodes() > 1) {
            throw new IllegalStateException("a window needs all ranks on one node, but these are on " + nodes()
                    + ". Allocate one on each node's communicator, from splitByNode().");
        }
        return collectives.compose(() -> Window.allocate(state, collectives, resources, type, count));
    }

    /** The calls that move objects, which this serializer turns into bytes. It is not a collective. */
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

    /** An allgatherv that finds out the counts, and returns new memory with each rank's input as its block. */
    public Blocks allgatherv(Span input) {
        return exchanges.allgatherv(input);
    }

    /** An alltoallv that finds out the receive counts, and returns new memory with a block from each rank. */
    public Blocks alltoallv(Blocks input) {
        return exchanges.alltoallv(input);
    }

    /**
     * A bcast whose receivers read the root's memory where it lies, if it is shared and on their node, and a copy if
     * not. Only the root's data counts. It must not be written until the view is closed.
     */
    public View bcastView(Span data, int root) {
        return exchanges.bcastView(data, root);
    }

    /**
     * An alltoallv whose receivers read the senders' memory where it lies, if it is shared and on their node, and a
     * copy if not. On one node, with every rank's input shared, nothing is copied: each span of the view is the
     * sender's own memory. The input must not be written until the view is closed.
     */
    public View alltoallvView(Blocks input) {
        return exchanges.alltoallvView(input);
    }

    /** Sends a message, and returns once the data may be written again. That may wait for the receiver. */
    public void send(Span data, int destination, int tag) {
        messages.call(Objects.requireNonNull(data), destination, tag, false, null, 0, 0);
    }

    /** Sends a message, and returns once the destination has begun to receive it. */
    public void sendSynchronous(Span data, int destination, int tag) {
        messages.call(Objects.requireNonNull(data), destination, tag, true, null, 0, 0);
    }

    /**
     * Receives the earliest matching message into the front of a span. Messages from one rank do not overtake each
     * other.
     *
     * @throws MismatchException if the message is longer than the span, or of another type and neither is BYTE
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

    /** The calls that start at once and return a request. */
    public Nonblocking async() {
        return async;
    }

    /** The calls that return a request which does nothing until it is {@linkplain Request#start started}. */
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
     * Makes a communicator of these ranks, numbered in this order. Only they call it, all with the same list. It sends
     * nothing, and so never waits.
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
     * A collective that lays all ranks on a grid with these lengths, which wraps around in the periodic dimensions.
     * Lengths of 0 are chosen, as nearly equal as can be.
     */
    public Grid grid(int[] lengths, boolean[] periodic) {
        Cartesian shape = new Cartesian(Cartesian.balanced(size(), lengths), periodic);
        long digest = 31L * Arrays.hashCode(shape.lengths()) + Arrays.hashCode(shape.periodic());
        return new Grid(derive(() -> derivations.grid(digest)), shape);
    }

    /** Combines an input, on the left, into an accumulator, element by element. No other rank takes part. */
    public void reduceLocal(Span input, Span accumulator, Op op) {
        collectives.reduceLocal(input, accumulator, op);
    }

    /** How often each algorithm has run on this rank in this join, by {@code collective/name}. */
    public Map<String, Long> algorithmCounts() {
        return state.session().context().counters().snapshot();
    }

    /** The bytes of shared memory that this rank holds for this join, its shared spans included. */
    public long sharedBytesInUse() {
        return state.session().sharedBytes();
    }

    /** The bytes of private memory off the heap that this join holds, for early messages and algorithms' scratch. */
    public long privateBytesInUse() {
        return state.session().privateBytes();
    }

    /** Fails the whole group: the current or next call of every rank throws, with this reason. */
    public void abort(String reason) {
        state.session().health().abort("aborted: " + Objects.requireNonNull(reason, "reason"));
    }

    /**
     * After the group has failed, makes a new one of the ranks that call this, in their present order. All get the same
     * group, even if more ranks die meanwhile. It waits until every other rank has called it, closed or died; the rank
     * through which the group failed is left out. The result is a join of its own, so this communicator and its shared
     * spans stay open until they are closed.
     *
     * @throws IllegalStateException if the group has not failed, this communicator is derived, or it has shrunk before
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
     * Leaves, without waiting for other ranks. Closing the communicator that a join returned also closes those derived
     * from it, and their shared spans and views. Closing again does nothing.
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
