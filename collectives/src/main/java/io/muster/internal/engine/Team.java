package io.muster.internal.engine;

import io.muster.internal.os.Memory;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.Topology;
import io.muster.internal.reduce.Element;
import io.muster.internal.select.Decision;
import io.muster.internal.shm.board.Board;
import io.muster.spi.Collective;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A communicator. It runs its collectives one after another, in the order in which they were started. */
public final class Team {
    private static final long LONGS_START = Memory.arrayStart(long[].class);

    private final Session session;
    private final String name;
    private final long context;
    private final int[] worldRanks;
    private final int[] ranksByWorldRank;
    private final int rank;
    private final Topology topology;
    private final boolean derived;
    private final Call blockingCall;
    private final Journal journal;
    private final Executor executor;
    private final AutoTuner tuner;
    private final Habits habits = new Habits();
    private final Deque<Call> queue = new ArrayDeque<>();

    /** The plan of the queue's first call, once that has begun. */
    private PlanCache.@Nullable Entry running;

    private boolean boardRequested;
    private @Nullable Call boardCall;
    private long[] boardSections = {};

    /** Any thread may close. The calling thread then gives the resources back, when it next can. */
    private volatile boolean closed;

    private volatile boolean closedByAnotherThread;

    /** Views keep a closed communicator in being, since closing each is one more call on it. */
    private int openViews;

    private boolean closingView;

    Team(Session session, String name, long context, int[] worldRanks, boolean derived) {
        this.session = session;
        this.name = name;
        this.context = context;
        this.worldRanks = worldRanks;
        this.derived = derived;
        ranksByWorldRank = new int[session.topology().ranks()];
        for (int each = 0; each < worldRanks.length; each++) {
            ranksByWorldRank[worldRanks[each]] = each;
        }
        rank = rankOf(session.rank());
        topology = session.topology().subset(worldRanks);
        blockingCall = new Call(this);
        journal = new Journal(session.record(), context);
        executor = new Executor(this, journal, blockingCall);
        tuner = new AutoTuner(this, session.chooser());
        if (!derived) {
            boardRequested = true;
            attachBoard(member -> session.region().firstBoardSection(worldRanks[member]));
        }
    }

    public Session session() {
        return session;
    }

    public String name() {
        return name;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return worldRanks.length;
    }

    public Topology topology() {
        return topology;
    }

    public int worldRankOf(int teamRank) {
        return worldRanks[teamRank];
    }

    /** This communicator's number for a member's rank in the joined communicator. */
    public int rankOf(int worldRank) {
        return ranksByWorldRank[worldRank];
    }

    public boolean isDerived() {
        return derived;
    }

    /** The call to fill in for {@link #run}. */
    public Call blockingCall() {
        session.checkNotInside();
        return blockingCall;
    }

    /**
     * Runs a call to its end.
     *
     * @throws IllegalArgumentException if a forced algorithm cannot run; nothing has been sent
     */
    public void run(Call call) {
        Habits.Habit habit = habits.find(call.kind(), call.sizeDigest());
        if (habit != null && queue.isEmpty()) {
            runNow(call, habit.entry.recipe, habit.entry);
        } else {
            run(call, choose(call, true));
        }
    }

    /** As {@link #run(Call)}, with an algorithm on which all ranks agree and that can run. */
    void run(Call call, Recipe recipe) {
        if (queue.isEmpty() && (executor.hasBoard() || !recipe.usesBoard())) {
            runNow(call, recipe, null);
        } else {
            start(call, recipe);
            session.await(call);
        }
    }

    /** Starts a call, which the {@link Session} can then test and await. */
    public void start(Call call) {
        start(call, choose(call, false));
    }

    /** Closes without waiting; calls in flight still run. Closing the joined communicator ends the whole join. */
    public void close() {
        if (!derived) {
            session.close();
        } else if (!closed) {
            closedByAnotherThread = !session.isCallerOutside();
            closed = true;
            session.retire(this);
        }
    }

    public void viewOpened() {
        openViews++;
    }

    /** Runs the call that closes a view, which a derived communicator allows even after its own close. */
    public void closeView(Call call) {
        closingView = true;
        try {
            run(call);
        } finally {
            closingView = false;
            openViews--;
        }
    }

    public boolean isClosed() {
        return closed || session.isClosed();
    }

    boolean wasClosedByAnotherThread() {
        return closedByAnotherThread && !closingView;
    }

    long context() {
        return context;
    }

    boolean isReproducible() {
        return session.isReproducible();
    }

    void enter() {
        session.enter();
        // After entering, which tells a closing thread that it must not release this communicator itself.
        if (closed && !closingView) {
            session.leave();
            throw new Failure(Failure.Kind.CLOSED, Failure.NO_RANK, "the communicator " + name + " is closed.");
        }
    }

    /** As {@link #enter}, unless anything is out of the ordinary. */
    boolean tryEnter() {
        return !closed && session.tryEnter();
    }

    Habits habits() {
        return habits;
    }

    Journal journal() {
        return journal;
    }

    /** Moves the queued calls on; true if none is left. */
    boolean advanceQueue() {
        for (Call call = queue.peek(); call != null; call = queue.peek()) {
            if (!(running == null ? begin(call) : executor.resume(running))) {
                return false;
            }
            running = null;
            queue.remove().finish();
            session.requestEnded();
            if (call == boardCall) {
                takeBoard();
            }
        }
        return true;
    }

    /** Gives back what a closed communicator holds; false while it still has calls to run. */
    boolean release() {
        if (!queue.isEmpty() || openViews > 0) {
            return false;
        }
        journal.addClose(session.requestsInFlight());
        executor.release();
        return true;
    }

    void releaseScratch() {
        executor.releaseScratch();
    }

    /** The number of the call that is stalled. */
    long currentCall() {
        return executor.call().facts().call;
    }

    long scratchBytes() {
        return executor.scratchBytes();
    }

    void addAwaited(BitSet ranks) {
        executor.addAwaited(ranks);
    }

    String describeCurrentCall() {
        Call call = executor.call();
        return Signature.describe(call.signature(), call.facts().bytes) + " #" + call.facts().call + " on " + name;
    }

    void forgetBlockingCall() {
        if (executor.call() == blockingCall) {
            blockingCall.operands().input().forget();
            blockingCall.operands().output().forget();
        }
    }

    private void runNow(Call call, Recipe recipe, PlanCache.@Nullable Entry usual) {
        enter();
        try {
            call.facts().call = journal.nextNumber();
            PlanCache.Entry entry = usual != null ? usual : learn(call, recipe);
            journal.add(call, entry);
            complete(call, entry, session.serveOthers());
        } catch (RuntimeException | Error e) {
            throw session.failWith(e);
        }
        session.leave();
    }

    /** Runs a blocking call that has been entered, and is in the journal, to its end. */
    void complete(Call call, PlanCache.Entry entry, int polls) {
        if (!executor.start(call, entry, polls)) {
            session.drive(call, executor, entry);
        }
    }

    private PlanCache.Entry learn(Call call, Recipe recipe) {
        PlanCache.Entry entry = executor.planOf(call, recipe);
        boolean sizesInDigest = call.facts().bytes != Facts.UNKNOWN;
        if (call.isChoiceFinal() && (sizesInDigest || !entry.plan.isTiedToSizes())) {
            habits.add(call, entry, Express.serves(call, entry.onlyStep) ? executor.shortCalls() : null);
        }
        return entry;
    }

    /** Always as if there were a board: ranks learn at different times that there is none, and must choose alike. */
    private Recipe choose(Call call, boolean blocking) {
        Facts facts = call.facts();
        facts.call = journal.calls() + 1;
        facts.board = true;
        boolean steady = session.chooser().isSteady(facts);
        if (!call.isForUser()) {
            call.choiceIsFinal(steady);
            return session.chooser().chooseBuiltIn(facts);
        }
        Decision decision = session.chooser().decide(facts);
        call.choiceIsFinal(steady && !decision.isAutomatic());
        return decision.isAutomatic() ? tuner.choose(call, decision, blocking) : decision.recipe();
    }

    private void start(Call call, Recipe recipe) {
        session.checkRoomForRequest();
        enter();
        try {
            if (recipe.usesBoard() && !boardRequested) {
                requestBoard();
            }
            enqueue(call, recipe);
            advanceQueue();
        } catch (RuntimeException | Error e) {
            throw session.failWith(e);
        }
        session.leave();
    }

    private void enqueue(Call call, Recipe recipe) {
        call.facts().call = journal.nextNumber();
        call.enqueue(recipe);
        queue.add(call);
        session.requestStarted();
        session.markBusy(this);
    }

    /** Begins the first call of the queue; true if it has ended. */
    private boolean begin(Call call) {
        Recipe recipe = call.recipe();
        if (recipe.usesBoard() && !executor.hasBoard()) {
            call.facts().board = false;
            try {
                recipe = call.isForUser()
                        ? session.chooser().choose(call.facts())
                        : session.chooser().chooseBuiltIn(call.facts());
            } catch (IllegalArgumentException forcedButImpossible) {
                call.refuse(forcedButImpossible);
                return true;
            }
        }
        running = executor.planOf(call, recipe);
        journal.add(call, running);
        return executor.start(call, running, 0);
    }

    /** Queues an allgather of new sections, so that all ranks get the board or all go without. */
    private void requestBoard() {
        boardRequested = true;
        boardSections = new long[size()];
        boardSections[rank] = session.boards().allocate();
        Call call = allgatherInPlace(boardSections, Purpose.BOARD);
        call.facts().board = false;
        boardCall = call;
        enqueue(call, session.chooser().chooseBuiltIn(call.facts()));
    }

    private void takeBoard() {
        boardCall = null;
        if (Arrays.stream(boardSections).noneMatch(section -> section == BoardSections.NONE)) {
            attachBoard(member -> boardSections[member]);
        } else if (boardSections[rank] != BoardSections.NONE) {
            session.boards().release(session.region().addressOf(boardSections[rank]));
        }
    }

    private void attachBoard(IntToLongFunction sectionOf) {
        int[] members = topology.members(topology.nodeOf(rank));
        executor.attach(new Board(
                session.region(),
                session.doorbells(),
                Arrays.stream(members).map(this::worldRankOf).toArray(),
                Arrays.stream(members).mapToLong(sectionOf).toArray(),
                Arrays.binarySearch(members, rank)));
    }

    Call allgatherInPlace(long[] values, Purpose purpose) {
        Call call = new Call(this);
        call.operands().input().add(values, LONGS_START + (long) rank * Long.BYTES, Long.BYTES);
        for (int each = 0; each < values.length; each++) {
            call.operands().output().add(values, LONGS_START + (long) each * Long.BYTES, Long.BYTES);
        }
        call.describe(Collective.ALLGATHER, purpose, 0, Element.LONG, null, true);
        return call;
    }
}
