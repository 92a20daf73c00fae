package io.muster.internal.call;

import io.muster.internal.health.Health;
import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Signature;
import io.muster.internal.os.Memory;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Recipe;
import io.muster.internal.profile.Recorder;
import io.muster.internal.progress.Executor;
import io.muster.internal.progress.Operation;
import io.muster.internal.progress.Pool;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.reduce.Element;
import io.muster.internal.select.Decision;
import io.muster.internal.select.Selection;
import io.muster.internal.shm.board.BoardCollectives;
import io.muster.spi.Collective;
import org.jspecify.annotations.Nullable;

/**
 * The path of one communicator's collectives, blocking, non-blocking and persistent alike. The caller holds the gate,
 * fills in the {@link #next} descriptor, and {@link #start}s the call.
 */
public final class Dispatcher {
    private static final long LONGS_START = Memory.arrayStart(long[].class);

    private final RankGroup group;
    private final JoinContext join;
    private final ProgressEngine engine;
    private final Health health;
    private final Executor executor;
    private final CallLog log;
    private final CallCache cache;
    private final CallQueue queue;
    private final Pool<Call> idleCalls;
    private final AutoTuner tuner;
    private final @Nullable Recorder recorder;

    private boolean boardRequested;

    /** A call that ends at once leaves this in place for the next. */
    private Call next;

    public Dispatcher(RankGroup group, JoinContext join) {
        this.group = group;
        this.join = join;
        engine = join.engine();
        health = engine.health();
        recorder = engine.recorder();
        Executor machine = new Executor(group, engine);
        CallLog callLog = new CallLog(group, health);
        executor = machine;
        log = callLog;
        cache = new CallCache(executor, join);
        queue = new CallQueue(group, join, executor, log, cache);
        idleCalls = new Pool<>(() -> new Call(group, callLog, machine, join));
        next = idleCalls.take();
        tuner = new AutoTuner(join.selection(), group);
        if (!group.isDerived()) {
            boardRequested = true;
            executor.attach(join.boards().openFirst(group));
        }
    }

    /** Holds the memory of an operand, whose type the engine does not know. */
    public interface OperandHolder {
        void hold(Operation call, @Nullable Object operand);
    }

    public CallDescriptor next() {
        return next.descriptor;
    }

    /**
     * Starts the next call. Returns null if it has ended at once; otherwise {@link #finish} must follow its end.
     *
     * @throws IllegalArgumentException if a forced algorithm cannot run; nothing has been sent
     */
    public @Nullable Call start(
            boolean blocking, @Nullable Object input, @Nullable Object output, OperandHolder holder) {
        Call call = next;
        health.check();
        if (group.isClosed() && !call.descriptor.isFor(Purpose.CLOSE_VIEW)) {
            group.checkOpen();
        }
        if (!blocking) {
            engine.checkRoomForOperation();
        }
        PreparedCall prepared = cache.get(call.descriptor);
        if (prepared == null) {
            return startAfterMiss(call, blocking, input, output, holder);
        }
        if (submit(call, prepared, blocking)) {
            return null;
        }
        try {
            next = idleCalls.take();
            if (!call.isDone()) {
                holder.hold(call, input);
                holder.hold(call, output);
            }
            return call;
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    /** Takes back a call that has ended. */
    public void finish(Call call) {
        endRecording(call);
        if (!call.isAwaited()) {
            idleCalls.give(call);
        }
        call.checkRan();
    }

    /** An allgather of one number from each rank, for Muster's own ends. */
    public long[] allgather(long own, Purpose purpose) {
        long[] values = new long[group.size()];
        describeAllgather(next(), values, own, purpose);
        Call stalled = start(true, null, null, (call, none) -> {});
        if (stalled != null) {
            engine.await(stalled);
            finish(stalled);
        }
        health.checkAfterCall();
        return values;
    }

    /** The number of the latest call. */
    public long calls() {
        return log.calls();
    }

    /** How many calls were not found in the cache, and how many board steps were not eager. */
    public long detours() {
        BoardCollectives board = executor.board();
        return cache.misses() + (board == null ? 0 : board.streamedSteps());
    }

    public Executor executor() {
        return executor;
    }

    /** Gives back what a closed communicator holds; false while it still has calls to run. */
    public boolean release() {
        if (!queue.isEmpty()) {
            return false;
        }
        log.addClose(engine.inFlight());
        engine.messages().closeContext(group.context());
        executor.releaseScratch();
        BoardCollectives board = executor.board();
        if (board != null) {
            join.boards().retire(board.board());
        }
        return true;
    }

    Call newCall() {
        return idleCalls.take();
    }

    /** Runs a call with an algorithm on which all ranks agree; false if it needed a board, and another stood in. */
    boolean runTrial(Call call, Recipe recipe) {
        if (!submit(call, prepare(call.descriptor, recipe), true)) {
            engine.await(call);
            endRecording(call);
        }
        return !recipe.usesBoard() || executor.hasBoard();
    }

    /** Selection may make calls of its own and wait, so this one steps aside first, with its operands held. */
    private @Nullable Call startAfterMiss(
            Call call, boolean blocking, @Nullable Object input, @Nullable Object output, OperandHolder holder) {
        next = idleCalls.take();
        holder.hold(call, input);
        holder.hold(call, output);
        try {
            if (!submit(call, select(call.descriptor, blocking), blocking)) {
                return call;
            }
            idleCalls.give(call);
            return null;
        } finally {
            if (call.isDone()) {
                call.dropOperands();
            }
        }
    }

    private boolean submit(Call call, PreparedCall prepared, boolean blocking) {
        try {

            return recorder == null
                    ? queue.start(call, prepared, blocking)
                    : submitRecorded(call, prepared, blocking, recorder);
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    private boolean submitRecorded(Call call, PreparedCall prepared, boolean blocking, Recorder recording) {
        if (prepared.recordedKind < 0) {
            prepared.recordedKind =
                    recording.kindOf(Signature.nameOf(call.descriptor.signature()), prepared.recipe.name());
        }
        Operands operands = call.descriptor.operands();
        long bytes = Math.max(operands.input().bytes(), operands.output().bytes());
        long start = System.nanoTime();
        if (queue.start(call, prepared, blocking)) {
            recording.add(prepared.recordedKind, bytes, start);
            return true;
        }
        recording.begin(call.timing, prepared.recordedKind, bytes, start);
        return false;
    }

    private void endRecording(Call call) {
        if (recorder != null) {
            recorder.end(call.timing);
        }
    }

    /** Always as if there were a board: ranks learn at different times that there is none, and must choose alike. */
    private PreparedCall select(CallDescriptor call, boolean blocking) {
        Selection selection = join.selection();
        Facts facts = call.facts(log.calls() + 1, true);
        boolean isFinal = selection.isSteady(facts);
        Recipe recipe;
        if (call.isFor(Purpose.USER)) {
            Decision decision = selection.decide(facts);
            Decision tuned = decision.isAutomatic() ? tuner.choose(this, call, facts, decision, blocking) : decision;
            isFinal &= tuned != null;
            recipe = (tuned == null ? decision : tuned).recipe();
        } else {
            recipe = selection.chooseBuiltIn(facts);
        }
        PreparedCall prepared = prepare(call, recipe);
        if (isFinal) {
            prepared.selectFor(call);
        }
        return prepared;
    }

    /** Plans a call, after asking for the board if it is the first to need one. */
    private PreparedCall prepare(CallDescriptor call, Recipe recipe) {
        try {
            if (!boardRequested && recipe.usesBoard()) {
                boardRequested = true;
                long[] sections = new long[group.size()];
                Call allgather = idleCalls.take();
                describeAllgather(allgather.descriptor, sections, join.boards().allocate(), Purpose.BOARD);
                queue.requestBoard(allgather, sections);
            }
            return cache.prepare(call, recipe, log.calls() + 1);
        } catch (RuntimeException | Error e) {
            throw health.failWith(e);
        }
    }

    private void describeAllgather(CallDescriptor call, long[] values, long own, Purpose purpose) {
        values[group.rank()] = own;
        Operands operands = call.operands();
        operands.input().set(values, LONGS_START + (long) group.rank() * Long.BYTES, Long.BYTES);
        operands.output().setEqualBlocks(values, LONGS_START, Long.BYTES, values.length);
        call.describe(Collective.ALLGATHER, purpose, 0, Element.LONG, null, true);
    }
}
