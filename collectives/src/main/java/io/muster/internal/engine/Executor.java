package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.p2p.Message;
import io.muster.internal.plan.Area;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Machine;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.Mismatch;
import io.muster.internal.shm.board.ShortCalls;
import io.muster.internal.shm.board.Stamps;
import io.muster.internal.shm.status.RankRecord;
import io.muster.spi.Collective;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The machine on which one communicator's plans run for real, one call at a time. */
final class Executor implements Machine {
    /** After calls that move more, no reference to the caller's arrays is kept. Smaller ones cannot spare the time. */
    static final long FORGET_FROM_BYTES = 16 << 10;

    private final Team team;
    private final Session session;
    private final RankRecord record;
    private final Journal journal;
    private final PlanCache plans = new PlanCache();
    private final ScratchArena scratch = new ScratchArena();
    private final IoVec first = new IoVec();
    private final IoVec second = new IoVec();
    private final IoVec third = new IoVec();
    private final Message probe = new Message();
    private final BitSet probed = new BitSet();

    /** By rank: the transfers of this call that have not ended. */
    private final int[] openTransfers;

    private int openCount;
    private @Nullable Mismatch mismatch;
    private @Nullable BoardRunner boardRunner;
    private Call call;
    private int boardPolls;

    Executor(Team team, Journal journal, Call first) {
        this.team = team;
        this.journal = journal;
        session = team.session();
        openTransfers = new int[team.size()];
        call = first;
        record = session.record();
    }

    void attach(Board board) {
        boardRunner = new BoardRunner(board);
    }

    ShortCalls shortCalls() {
        return boardRunner().shortCalls();
    }

    boolean hasBoard() {
        return boardRunner != null;
    }

    /** The plan of a call, which becomes the current one. */
    PlanCache.Entry planOf(Call next, Recipe recipe) {
        makeCurrent(next);
        PlanCache.Entry entry = plans.find(recipe, next);
        return entry != null ? entry : plan(recipe);
    }

    /**
     * Runs a call that is in the journal until it stalls or ends; true if it has ended.
     *
     * @param polls how often a board may look for a short block before it counts as stalled
     */
    boolean start(Call next, PlanCache.Entry entry, int polls) {
        makeCurrent(next);
        boardPolls = polls;
        BoardStep.Pattern onlyStep = entry.onlyStep;
        if (onlyStep == null) {
            return resume(entry);
        }
        Operands operands = next.operands();
        IoVec source = next.facts().collective == Collective.BCAST ? operands.output() : operands.input();
        try {
            return boardRunner().start(onlyStep, source, operands.output(), next, journal.stamp(), polls) && end();
        } catch (Mismatch found) {
            throw explain(found);
        }
    }

    /** Takes the current call on; true if it has ended. */
    boolean resume(PlanCache.Entry entry) {
        try {
            return (entry.onlyStep != null ? boardRunner().resume(call) : entry.plan.advance()) && end();
        } catch (Mismatch found) {
            throw explain(found);
        }
    }

    Call call() {
        return call;
    }

    long scratchBytes() {
        return scratch.heldBytes();
    }

    /** Adds the ranks of the joined communicator that the current call is stalled on. */
    void addAwaited(BitSet ranks) {
        for (int rank = 0; rank < openTransfers.length; rank++) {
            if (openTransfers[rank] > 0 || probed.get(rank)) {
                ranks.set(team.worldRankOf(rank));
            }
        }
        if (boardRunner != null) {
            boardRunner.addAwaited(ranks);
        }
    }

    void releaseScratch() {
        scratch.release();
    }

    /** Gives back all that the communicator holds. */
    void release() {
        releaseScratch();
        if (boardRunner != null) {
            session.boards().retire(boardRunner.board());
            boardRunner = null;
        }
    }

    @Override
    public Operands operands() {
        return call.operands();
    }

    @Override
    public Channel newChannel() {
        return new Transfer();
    }

    @Override
    public boolean isSettled() {
        throwIfMismatched();
        return openCount == 0;
    }

    @Override
    public int nextArrival(BitSet candidates) {
        probed.clear();
        for (int rank = candidates.nextSetBit(0); rank >= 0; rank = candidates.nextSetBit(rank + 1)) {
            probe.address(team.worldRankOf(rank), team.context(), Message.COLLECTIVE, 0);
            if (session.postOffice().probe(probe)) {
                return rank;
            }
        }
        probed.or(candidates);
        return -1;
    }

    @Override
    public void copy(Area from, Area to) {
        from.resolve(first);
        to.resolve(second);
        if (first.bytes() != second.bytes()) {
            throw new Mismatch(session.rank(), first.bytes(), second.bytes());
        }
        first.copyTo(second);
    }

    @Override
    public void reduce(Area left, Area right, Area target) {
        long bytes = target.resolve(third).bytes();
        if (left.resolve(first).bytes() != bytes || right.resolve(second).bytes() != bytes) {
            throw new IllegalStateException("an algorithm reduces " + first.bytes() + " and " + second.bytes()
                    + " bytes into " + bytes + ". Check it with muster verify.");
        }
        for (long at = 0; at < bytes; ) {
            Object leftBase = first.base(first.seek(at));
            Object rightBase = second.base(second.seek(at));
            Object targetBase = third.base(third.seek(at));
            long run = Math.min(third.restOf(at), Math.min(first.restOf(at), second.restOf(at)));
            call.reduction()
                    .combine(
                            leftBase,
                            first.addressOf(at),
                            rightBase,
                            second.addressOf(at),
                            targetBase,
                            third.addressOf(at),
                            run);
            at += run;
        }
    }

    @Override
    public long allocate(long bytes) {
        return scratch.allocate(bytes);
    }

    @Override
    public void touch(long[] notes, int index, boolean writing) {
        // Only the checker follows who uses a note when.
    }

    @Override
    public boolean advance(BoardStep step, boolean starting) {
        return starting
                ? boardRunner().start(step, call, journal.stamp(), boardPolls)
                : boardRunner().resume(call);
    }

    private BoardRunner boardRunner() {
        return Objects.requireNonNull(boardRunner);
    }

    private void makeCurrent(Call next) {
        // Storing a reference can cost a fence in the collector's write barrier.
        if (call != next) {
            call = next;
        }
    }

    private boolean end() {
        scratch.endCall();
        long bytes = operands().input().bytes() + operands().output().bytes();
        record.addBytesMoved(bytes);
        if (bytes >= FORGET_FROM_BYTES) {
            forget();
        }
        return true;
    }

    private Failure explain(Mismatch found) {
        return session.fail(new Mismatches(session).explain(team, call, found));
    }

    private PlanCache.Entry plan(Recipe recipe) {
        Facts facts = call.facts().copy();
        facts.board = recipe.usesBoard();
        Plan plan = Plan.of(recipe, facts, team.rank(), call.root(), call.isInPlace(), this, session.chooser());
        PlanCache.Entry entry = new PlanCache.Entry(recipe, plan, call, session);
        plans.add(entry);
        return entry;
    }

    private void forget() {
        first.forget();
        second.forget();
        third.forget();
        if (boardRunner != null) {
            boardRunner.forget();
        }
        team.forgetBlockingCall();
    }

    private void throwIfMismatched() {
        if (mismatch != null) {
            throw mismatch;
        }
    }

    /** A step's transfer. Whatever the sender's next message is, it is taken and then judged by digest and size. */
    private final class Transfer implements Channel {
        private final Message parcel = new Message() {
            @Override
            protected void finished() {
                end();
            }
        };
        private int rank;
        private boolean upTo;

        @Override
        public void send(int peer, Area data) {
            open(peer, data, false);
            session.postOffice().send(parcel, false);
        }

        @Override
        public void receive(int peer, Area data, boolean shorterIsFine) {
            open(peer, data, shorterIsFine);
            session.postOffice().receive(parcel);
        }

        @Override
        public boolean isDone() {
            throwIfMismatched();
            return parcel.isDone();
        }

        private void open(int peer, Area data, boolean shorterIsFine) {
            rank = peer;
            upTo = shorterIsFine;
            data.resolve(parcel.data());
            parcel.address(team.worldRankOf(peer), team.context(), Message.COLLECTIVE, journal.stamp());
            probed.clear();
            openTransfers[peer]++;
            openCount++;
        }

        private void end() {
            openTransfers[rank]--;
            openCount--;
            long room = parcel.data().bytes();
            if (mismatch == null && !Stamps.agree(parcel.check(), journal.stamp())) {
                mismatch = Mismatch.ofDigests(parcel.peer());
            } else if (mismatch == null && (upTo ? parcel.size() > room : parcel.size() != room)) {
                mismatch = new Mismatch(parcel.peer(), parcel.size(), room);
            }
            parcel.data().forget();
        }
    }
}
