package io.muster.internal.call;

import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Recipe;
import io.muster.internal.progress.Executor;
import io.muster.internal.progress.Pollable;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.shm.board.Mismatch;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Runs a communicator's collectives one after another, in the order in which they were started. */
final class CallQueue implements Pollable {
    private final RankGroup group;
    private final JoinContext join;
    private final ProgressEngine engine;
    private final Executor executor;
    private final CallLog log;
    private final CallCache cache;

    /** The calls that could not end at once. */
    private final Deque<Call> stalled = new ArrayDeque<>();

    private boolean firstHasBegun;

    /** The allgather of sections that gives a derived communicator its board, while it is queued. */
    private @Nullable Call boardCall;

    private long[] boardSections = {};

    CallQueue(RankGroup group, JoinContext join, Executor executor, CallLog log, CallCache cache) {
        this.group = group;
        this.join = join;
        this.executor = executor;
        this.log = log;
        this.cache = cache;
        engine = join.engine();
    }

    boolean isEmpty() {
        return stalled.isEmpty();
    }

    /** Runs a call as far as it goes, and queues it only if that is not its end; true if it was. */
    boolean start(Call call, PreparedCall prepared, boolean blocking) {
        long number = log.nextNumber();
        if (!stalled.isEmpty() || lacksBoard(prepared)) {
            enqueue(number, call, prepared, false);
            // The calls before it may be able to end, and its peers may be waiting for it.
            engine.serveOthers(false);
            return false;
        }
        CallDescriptor descriptor = call.descriptor;
        Operands operands = descriptor.operands();
        long stamp = log.add(number, descriptor, prepared);
        BoardStep.Pattern onlyStep = prepared.plan.onlyStep(operands);
        int polls = blocking ? engine.serveOthers(onlyStep != null) : 0;
        if (onlyStep != null && executor.tryNow(onlyStep, operands, descriptor.reduction(), stamp, polls)) {
            return true;
        }
        executor.begin(operands, descriptor.reduction(), stamp);
        if (advance(prepared, onlyStep == null ? polls : 0)) {
            return true;
        }
        enqueue(number, call, prepared, true);
        return false;
    }

    /** Starts an allgather of new sections, so that all ranks get the board or all go without. */
    void requestBoard(Call allgather, long[] sections) {
        CallDescriptor call = allgather.descriptor;
        long number = log.nextNumber();
        boardSections = sections;
        boardCall = allgather;
        Recipe recipe = join.selection().chooseBuiltIn(call.facts(number, false));
        enqueue(number, allgather, cache.prepare(call, recipe, number), false);
    }

    @Override
    public boolean advance() {
        for (Call call = stalled.peek(); call != null; call = stalled.peek()) {
            firstHasBegun = firstHasBegun || beginQueued(call);
            if (firstHasBegun && !advance(call.prepared(), 0)) {
                return false;
            }
            firstHasBegun = false;
            stalled.remove().finish();
            engine.operationEnded();
            if (call.equals(boardCall)) {
                boardCall = null;
                join.boards().open(group, boardSections).ifPresent(executor::attach);
            }
        }
        return true;
    }

    @Override
    public void addAwaited(BitSet ranks) {
        executor.addAwaited(ranks);
    }

    private void enqueue(long number, Call call, PreparedCall prepared, boolean hasBegun) {
        call.stall(number, prepared);
        engine.operationStalled();
        stalled.add(call);
        if (stalled.size() == 1) {
            firstHasBegun = hasBegun;
            engine.schedule(this);
        }
    }

    private boolean lacksBoard(PreparedCall prepared) {
        return !executor.hasBoard() && prepared.recipe.usesBoard();
    }

    /** Selection went as if there were a board. If there is none, it chooses again; false if it then refuses. */
    private boolean beginQueued(Call call) {
        if (lacksBoard(call.prepared())) {
            Facts facts = call.descriptor.facts(call.number, false);
            Recipe recipe;
            try {
                recipe = call.descriptor.isFor(Purpose.USER)
                        ? join.selection().choose(facts)
                        : join.selection().chooseBuiltIn(facts);
            } catch (IllegalArgumentException forcedButImpossible) {
                call.refuse(forcedButImpossible);
                return false;
            }
            call.stall(call.number, cache.prepare(call.descriptor, recipe, call.number));
        }
        CallDescriptor descriptor = call.descriptor;
        executor.begin(
                descriptor.operands(), descriptor.reduction(), log.add(call.number, descriptor, call.prepared()));
        return true;
    }

    private boolean advance(PreparedCall prepared, int polls) {
        try {
            return executor.advance(prepared.plan, polls);
        } catch (Mismatch found) {
            throw log.fail(found);
        }
    }
}
