package io.muster.internal.engine;

import io.muster.internal.p2p.Link;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.p2p.PipeLink;
import io.muster.internal.plan.Topology;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.heap.SharedHeap;
import io.muster.internal.shm.pipe.Pipe;
import io.muster.internal.shm.status.Ballot;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.RankRecord;
import io.muster.internal.shm.status.StatusFile;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in one join: its traffic, its communicators and its health. It serves one thread at a time, but any
 * thread may close or abort it.
 */
public final class Session {
    public static final int MOST_TEAMS = 4096;
    public static final int MOST_REQUESTS = 1 << 16;

    private final Membership membership;
    private final StatusFile status;
    private final RankRecord record;
    private final Selection selection;
    private final boolean reproducible;
    private final Roster roster;
    private final MessageEngine postOffice;
    private final Waiter waiter;
    private final SharedHeap heap;
    private final BoardSections boards;
    private final Counters counters = new Counters();
    private final Set<Team> teams = new HashSet<>();
    private final Team world;

    /** The communicators with queued calls. */
    private final List<Team> busy = new ArrayList<>();

    private final Queue<Team> closing = new ConcurrentLinkedQueue<>();
    private int requests;
    private boolean inside;

    /** Whether the next call must take the slow way in: the session is closed, or a communicator is closing. */
    private volatile boolean attention;

    private volatile boolean closed;
    private volatile @Nullable Thread caller;
    private boolean failureReported;

    // The parts keep this session, but use it during construction only for what is set before them.
    @SuppressWarnings("NullAway")
    public Session(Membership membership) {
        this.membership = membership;
        status = membership.status();
        record = status.record();
        selection = membership.selection();
        reproducible = membership.settings().get(Settings.REPRODUCIBLE);
        roster = new Roster(status, membership.topology(), membership.network());
        postOffice = new MessageEngine(status.size(), this::linkTo, membership.doorbells()::moved);
        Watch watch = new Watch(this, membership.settings(), membership.cancelled());
        waiter = new Waiter(this, watch);
        heap = new SharedHeap(membership.region(), record);
        boards = new BoardSections(membership.region(), heap);
        world = adopt(
                new Team(this, "world", 0, IntStream.range(0, status.size()).toArray(), false));
    }

    public SharedHeap heap() {
        return heap;
    }

    public Team world() {
        return world;
    }

    public int rank() {
        return status.rank();
    }

    public Topology topology() {
        return membership.topology();
    }

    /** It holds the shared heap, whose addresses are valid while the region is reachable. */
    public Region region() {
        return membership.region();
    }

    public Counters counters() {
        return counters;
    }

    /** The shared memory that this rank has reserved, its shared spans included. */
    public long sharedBytes() {
        boards.collect();
        return heap.reservedBytes();
    }

    /** The private memory off the heap that holds early messages and algorithms' scratch. */
    public synchronized long privateBytes() {
        return postOffice.backlogBytes()
                + teams.stream().mapToLong(Team::scratchBytes).sum();
    }

    /** Moves all requests on, without waiting; true if this one has ended. */
    public boolean test(Operation operation) {
        enter();
        boolean ended;
        try {
            progress();
            ended = operation.poll();
            if (!ended) {
                waiter.afterFailedTest(operation);
            }
        } catch (RuntimeException | Error e) {
            throw failWith(e);
        }
        leave();
        if (ended) {
            operation.checkRan();
        }
        return ended;
    }

    /** Moves all requests on until this one has ended. */
    public void await(Operation operation) {
        enter();
        try {
            if (!operation.isDone()) {
                for (progress(); !operation.poll(); progress()) {
                    waiter.idle(operation);
                }
                waiter.end();
            } else {
                serveOthers();
            }
        } catch (RuntimeException | Error e) {
            throw failWith(e);
        }
        leave();
        operation.checkRan();
    }

    /** Fails the group at once. */
    public void abort(String reason) {
        fail(new Failure(Failure.Kind.ABORTED, rank(), "rank " + rank() + " aborted: " + reason));
    }

    public boolean isClosed() {
        return closed;
    }

    /** Throws if the session is closed or its group has failed. */
    public void checkHealthy() {
        if (closed || status.hasFailed()) {
            throw whyUnusable();
        }
    }

    /** Leaves the group without waiting for it. A thread that is still in a call finds blank memory, and throws. */
    synchronized void close() {
        if (closed) {
            return;
        }
        if (inside) {
            fail(new Failure(Failure.Kind.ABORTED, rank(), "rank " + rank() + " was closed in the middle of a call."));
        }
        closed = true;
        attention = true;
        if (membership.settings().find(Settings.DUMP_COUNTERS).equals(Optional.of(rank()))) {
            System.err.print(counters.table());
        }
        Network network = membership.network();
        if (network != null) {
            network.close();
        }
        heap.freeze();
        region().close();
        status.close();
        if (isCallerOutside()) {
            teams.forEach(Team::releaseScratch);
        }
    }

    Membership membership() {
        return membership;
    }

    RankRecord record() {
        return record;
    }

    Doorbells doorbells() {
        return membership.doorbells();
    }

    Selection chooser() {
        return selection;
    }

    boolean isReproducible() {
        return reproducible;
    }

    Roster roster() {
        return roster;
    }

    MessageEngine postOffice() {
        return postOffice;
    }

    BoardSections boards() {
        return boards;
    }

    /** Begins a call. It ends with {@link #leave} or {@link #failWith}. */
    void enter() {
        if (!isRoutine()) {
            enterSlowly();
        }
        setInside(true);
    }

    /** Begins a call if that takes nothing special, and no request needs a turn. */
    boolean tryEnter() {
        if (requests != 0 || !isRoutine()) {
            return false;
        }
        setInside(true);
        return true;
    }

    Waiter waiter() {
        return waiter;
    }

    void leave() {
        setInside(false);
        // A rank that fails may reuse memory that this call was reading, so the reads must precede the check.
        VarHandle.acquireFence();
        checkHealthy();
    }

    public void checkNotInside() {
        if (inside) {
            throw new IllegalStateException("a call is in progress, on " + caller + ". The communicators of one join"
                    + " serve one call at a time: give each thread its own join, and make no calls from an op.");
        }
    }

    /** Gives the requests in flight their turn, and tells how often a blocking call may then poll a single flag. */
    int serveOthers() {
        if (requests == 0) {
            return waiter.polls();
        }
        progress();
        return 0;
    }

    /** Runs a blocking call's stalled plan to its end. */
    void drive(Call call, Executor executor, PlanCache.Entry entry) {
        for (progress(); !executor.resume(entry); progress()) {
            waiter.idle(call);
        }
        waiter.end();
    }

    /** Ends a call that threw half way, which no peer could recover from. Returns what the caller should get. */
    RuntimeException failWith(Throwable thrown) {
        waiter.end();
        setInside(false);
        if (closed) {
            return whyUnusable();
        }
        if (!(thrown instanceof Failure)) {
            fail(new Failure(Failure.Kind.ABORTED, rank(), "rank " + rank() + " threw in a call: " + thrown));
        }
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

    /** Fails the group, and returns its first cause, which may be an earlier one. */
    synchronized Failure fail(Failure cause) {
        if (closed) {
            return whyUnusable();
        }
        boolean first = !status.hasFailed();
        status.fail(cause.encode());
        doorbells().ringAll();
        if (first && cause.rank() == rank()) {
            // A rank that gives up may never call again, so those who shrink must not wait for it.
            record.cast(Ballot.WITHDRAWAL);
        }
        Network network = membership.network();
        if (first && network != null) {
            network.announce(status.cause().orElseThrow());
        }
        return whyUnusable();
    }

    void checkRoomForRequest() {
        if (requests >= MOST_REQUESTS) {
            throw new IllegalStateException(
                    MOST_REQUESTS + " requests are in flight, which is the limit. Await some before starting more.");
        }
    }

    int requestsInFlight() {
        return requests;
    }

    void requestStarted() {
        requests++;
    }

    void requestEnded() {
        requests--;
    }

    void markBusy(Team team) {
        if (!busy.contains(team)) {
            busy.add(team);
        }
    }

    void addAwaited(BitSet ranks) {
        postOffice.addAwaited(ranks);
        for (int index = 0; index < busy.size(); index++) {
            busy.get(index).addAwaited(ranks);
        }
    }

    synchronized boolean hasRoomForTeam() {
        return teams.size() < MOST_TEAMS;
    }

    synchronized Team adopt(Team team) {
        teams.add(team);
        return team;
    }

    /** Takes a closed communicator. Only the calling thread may release it, so another leaves it for the next call. */
    void retire(Team team) {
        closing.add(team);
        attention = true;
        if (isCallerOutside()) {
            releaseClosing();
        }
    }

    boolean isCallerOutside() {
        return caller == Thread.currentThread() && !inside;
    }

    private void progress() {
        postOffice.poll();
        for (int index = busy.size() - 1; index >= 0; index--) {
            if (busy.get(index).advanceQueue()) {
                busy.remove(index);
            }
        }
    }

    private boolean isRoutine() {
        return !attention && !inside && caller == Thread.currentThread() && !status.hasFailed();
    }

    private void setInside(boolean isInside) {
        inside = isInside;
        record.inside(isInside);
    }

    private void enterSlowly() {
        checkHealthy();
        checkNotInside();
        caller = Thread.currentThread();
        releaseClosing();
    }

    private synchronized void releaseClosing() {
        attention = closed;
        if (!closed) {
            closing.removeIf(team -> team.release() && teams.remove(team));
        }
        if (!closing.isEmpty()) {
            attention = true;
        }
    }

    private synchronized Failure whyUnusable() {
        if (closed) {
            return new Failure(Failure.Kind.CLOSED, Failure.NO_RANK, "the communicator is closed.");
        }
        Failure cause = Failure.decode(status.cause().orElseThrow());
        if (!failureReported) {
            failureReported = true;
            heap.freeze();
            membership.onFailure().accept(cause);
            Flight.failed(rank(), cause);
        }
        return cause;
    }

    private @Nullable Link linkTo(int peer, boolean connect) {
        Network network = membership.network();
        return network == null || roster.sharesNode(peer)
                ? new PipeLink(
                        new Pipe.Writer(region(), doorbells(), peer), new Pipe.Reader(region(), doorbells(), peer))
                : network.to(peer, connect);
    }
}
