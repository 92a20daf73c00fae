package io.muster;

import io.muster.internal.bootstrap.JoinRequest;
import io.muster.internal.bootstrap.Shrink;
import io.muster.internal.engine.Derivations;
import io.muster.internal.engine.Purpose;
import io.muster.internal.engine.Team;
import io.muster.spi.Collective;
import java.lang.ref.Reference;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks that call collectives together and send each other messages.
 *
 * <p>All ranks must make the same collective calls in the same order. Arguments come as input, output, op, root. Sizes
 * must fit exactly; an operand that only the root uses is ignored elsewhere, and may be {@link Span#EMPTY} or
 * {@link Blocks#EMPTY}. To work in place, pass the same memory as input and output; where the two differ in size, the
 * smaller is this rank's block of the larger. Any other overlap is refused.
 *
 * <p>A bad argument throws {@link IllegalArgumentException} or {@link IndexOutOfBoundsException} before anything is
 * sent, and the communicator stays usable. Other failures are {@link MusterException}s. The communicators of one join
 * serve one thread at a time, but any thread may {@link #close} or {@link #abort}.
 */
public final class Communicator implements AutoCloseable {
    /** As the source of a receive or probe, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As the tag of a receive or probe, matches every tag. */
    public static final int ANY_TAG = -1;

    final Team team;
    final Resources resources;

    /** Binds the call that all blocking collectives reuse. */
    private final Binder binder;

    private final Shortcuts shortcuts;
    private final Derivations derivations;
    private final Mail mail;
    private final Exchanges exchanges;
    private final Nonblocking async;
    private final Nonblocking persistent;
    /** Not used through a span's accessors, whose compiled code should suit the program's own spans. */
    private final long[] scalars = new long[2];

    private final Span scalarInput = Span.of(scalars).slice(0, 1);
    private final Span scalarOutput = Span.of(scalars).slice(1, 1);
    private final Span doubleInput = scalarInput.as(Type.DOUBLE);
    private final Span doubleOutput = scalarOutput.as(Type.DOUBLE);

    private Communicator(Team team, Resources resources) {
        this.team = team;
        this.resources = resources;
        binder = new Binder(team.blockingCall(), resources.reductions);
        shortcuts = new Shortcuts(team, resources.reductions);
        derivations = new Derivations(team);
        mail = new Mail(team);
        exchanges = new Exchanges(this);
        async = new Nonblocking(team, resources, true);
        persistent = new Nonblocking(team, resources, false);
    }

    static Communicator joined(Team team, JoinRequest request) {
        return new Communicator(
                team, new Resources(team.session().region(), team.session().heap(), request));
    }

    /** This process's number, from 0. */
    public int rank() {
        return team.rank();
    }

    /** The number of ranks. */
    public int size() {
        return team.size();
    }

    /** The number of nodes. The ranks of a node share memory. */
    public int nodes() {
        return team.topology().nodes();
    }

    /** A rank's node. Nodes are numbered from 0, in the order of their lowest ranks. */
    public int nodeOf(int rank) {
        Checks.rank("rank", rank, size());
        return team.topology().nodeOf(rank);
    }

    /**
     * Allocates zeroed memory that the ranks of this node can read, which saves a copy in large calls and all copies in
     * views. It is not a collective. The span lasts until it or the joined communicator is closed.
     */
    public Span allocateShared(Type type, long count) {
        return resources.allocateShared(type, type.bytesOf(count));
    }

    /** Returns once every rank has called it. */
    public void barrier() {
        if (!shortcuts.barrier()) {
            binder().barrier(Purpose.USER);
            run(null, null);
        }
    }

    /** Copies the root's data to every other rank's. */
    public void bcast(Span data, int root) {
        if (!shortcuts.bcast(data, root)) {
            binder().bcast(data, root, Purpose.USER);
            run(data, null);
        }
    }

    /** Combines the ranks' inputs, element by element, into the root's output. */
    public void reduce(Span input, Span output, Op op, int root) {
        binder().reduce(input, output, op, root);
        run(input, output);
    }

    /** Combines the ranks' inputs, element by element, into every rank's output. All ranks get the same bits. */
    public void allreduce(Span input, Span output, Op op) {
        if (!shortcuts.allreduce(input, output, op)) {
            binder().fold(Collective.ALLREDUCE, input, output, op);
            run(input, output);
        }
    }

    /** Puts the ranks' inputs, all of one size, one after another into the root's output. */
    public void gather(Span input, Span output, int root) {
        binder().gather(input, output, root);
        run(input, output);
    }

    /** Puts each rank's input into that rank's block of the root's output. */
    public void gatherv(Span input, Blocks output, int root) {
        binder().gatherv(input, output, root);
        run(input, output);
    }

    /** Cuts the root's input into equal blocks, and puts each into its rank's output. */
    public void scatter(Span input, Span output, int root) {
        binder().scatter(input, output, root);
        run(input, output);
    }

    /** Puts each block of the root's input into its rank's output. */
    public void scatterv(Blocks input, Span output, int root) {
        binder().scatterv(input, output, root);
        run(input, output);
    }

    /** Puts the ranks' inputs, all of one size, one after another into every rank's output. */
    public void allgather(Span input, Span output) {
        if (!shortcuts.allgather(input, output)) {
            binder().allgather(input, output, Purpose.USER);
            run(input, output);
        }
    }

    /** Puts each rank's input into that rank's block of every rank's output. */
    public void allgatherv(Span input, Blocks output) {
        binder().allgatherv(input, output);
        run(input, output);
    }

    /** Cuts input and output into equal blocks, and sends block j of rank i to block i of rank j. */
    public void alltoall(Span input, Span output) {
        if (!shortcuts.alltoall(input, output)) {
            binder().alltoall(input, output, Purpose.USER);
            run(input, output);
        }
    }

    /** Sends block j of rank i to block i of rank j, which must be of the same size. */
    public void alltoallv(Blocks input, Blocks output) {
        if (!shortcuts.alltoallv(input, output)) {
            binder().alltoallv(input, output, Purpose.USER);
            run(input, output);
        }
    }

    /** Sends span j of rank i to span i of rank j, which must have as many bytes. Types may differ. */
    public void alltoallw(Span[] input, Span[] output) {
        binder().alltoallw(input, output);
        run(input, output);
    }

    /** Combines the ranks' inputs, all with the same counts, and gives each rank its block of the result. */
    public void reduceScatter(Blocks input, Span output, Op op) {
        binder().reduceScatter(input, output, op);
        run(input, output);
    }

    /** Combines the ranks' inputs, and gives each rank its equal share of the result. */
    public void reduceScatterBlock(Span input, Span output, Op op) {
        binder().reduceScatterBlock(input, output, op);
        run(input, output);
    }

    /** Combines the inputs of the ranks up to and including this one. */
    public void scan(Span input, Span output, Op op) {
        binder().fold(Collective.SCAN, input, output, op);
        run(input, output);
    }

    /** Combines the inputs of the ranks before this one. Rank 0's output is not written. */
    public void exscan(Span input, Span output, Op op) {
        binder().fold(Collective.EXSCAN, input, output, op);
        run(input, output);
    }

    /** Combines one number from each rank, and returns the result on all. */
    public long allreduce(long value, Op op) {
        scalars[0] = value;
        allreduce(scalarInput, scalarOutput, op);
        return scalars[1];
    }

    /** Combines one number from each rank, and returns the same bits on all. */
    public double allreduce(double value, Op op) {
        scalars[0] = Double.doubleToRawLongBits(value);
        allreduce(doubleInput, doubleOutput, op);
        return Double.longBitsToDouble(scalars[1]);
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
        mail.send(data, destination, tag, false);
    }

    /** Sends a message, and returns once the destination has begun to receive it. */
    public void sendSynchronous(Span data, int destination, int tag) {
        mail.send(data, destination, tag, true);
    }

    /**
     * Receives the earliest matching message into the front of a span. Messages from one rank do not overtake each
     * other.
     *
     * @throws MismatchException if the message is longer than the span, or of another type and neither is BYTE
     */
    public Status receive(Span data, int source, int tag) {
        return mail.receive(data, source, tag);
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. The spans must not overlap. */
    public Status sendrecv(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        return mail.sendrecv(input, destination, sendTag, output, source, receiveTag);
    }

    /** Waits for a matching message, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return mail.probe(source, tag, true).orElseThrow();
    }

    /** Describes a matching message if one has arrived, without receiving it. */
    public Optional<Status> tryProbe(int source, int tag) {
        return mail.probe(source, tag, false);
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
        return derive(() -> Objects.requireNonNull(derivations.split(color, key)));
    }

    /** A collective that makes one communicator of the ranks of each node. */
    public Communicator splitByNode() {
        return split(nodeOf(rank()), rank());
    }

    /** A collective that makes a communicator of the same ranks, whose calls and messages never mix with these. */
    public Communicator dup() {
        return derive(derivations::dup);
    }

    /**
     * Makes a communicator of these ranks, numbered in this order. Only they call it, all with the same list. It sends
     * nothing, and so never waits.
     */
    public Communicator subset(int... ranks) {
        int[] members = ranks.clone();
        Checks.members(members, rank(), size());
        return derive(() -> derivations.subset(members));
    }

    /** Combines an input, on the left, into an accumulator, element by element. No other rank takes part. */
    public void reduceLocal(Span input, Span accumulator, Op op) {
        try {
            binder().reduceLocal(input, accumulator, op);
        } catch (UserReduction.Thrown e) {
            throw new MusterException(e.getMessage() + ".", e.getCause());
        } finally {
            Reference.reachabilityFence(input);
            Reference.reachabilityFence(accumulator);
        }
    }

    /** How often each algorithm has run on this rank in this join, by {@code collective/name}. */
    public Map<String, Long> algorithmCounts() {
        return team.session().counters().snapshot();
    }

    /** The bytes of shared memory that this rank holds for this join, its shared spans included. */
    public long sharedBytesInUse() {
        return team.session().sharedBytes();
    }

    /** The bytes of private memory off the heap that this join holds, for early messages and algorithms' scratch. */
    public long privateBytesInUse() {
        return team.session().privateBytes();
    }

    /** Fails the whole group: the current or next call of every rank throws, with this reason. */
    public void abort(String reason) {
        team.session().abort(Objects.requireNonNull(reason, "reason"));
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
            Shrink.Joined smaller = Shrink.of(team, resources.request);
            return joined(smaller.team(), smaller.request());
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
    }

    /**
     * Leaves, without waiting for other ranks. Closing the communicator that a join returned also closes those derived
     * from it, and their shared spans and views. Closing again does nothing.
     */
    @Override
    public void close() {
        // The engine closes first, so that the heap keeps the pages that other ranks may still be reading.
        team.close();
        if (!team.isDerived()) {
            resources.close();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size();
    }

    /** Refuses while a call is in progress, whose operands the binder would overwrite. */
    Binder binder() {
        team.session().checkNotInside();
        return binder;
    }

    /** Runs the bound call. Raw addresses do not keep memory alive, so its operands are kept reachable here. */
    void run(@Nullable Object input, @Nullable Object output) {
        try {
            team.run(binder.call);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        } finally {
            Reference.reachabilityFence(input);
            Reference.reachabilityFence(output);
        }
    }

    private Communicator derive(Supplier<Team> derivation) {
        try {
            return new Communicator(derivation.get(), resources);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
    }
}
