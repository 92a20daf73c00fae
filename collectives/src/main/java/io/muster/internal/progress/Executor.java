package io.muster.internal.progress;

import io.muster.internal.health.RankGroup;
import io.muster.internal.os.IoVec;
import io.muster.internal.p2p.Message;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.plan.Area;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Machine;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.TreeStep;
import io.muster.internal.reduce.Reduction;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.BoardCollectives;
import io.muster.internal.shm.board.Mismatch;
import io.muster.internal.shm.board.Stamps;
import io.muster.internal.shm.status.RankRecord;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The machine on which one communicator's plans run for real, one call at a time. */
public final class Executor implements Machine {
    /** After calls that move more, no reference to the caller's arrays is kept. Smaller ones cannot spare the time. */
    static final long FORGET_FROM_BYTES = 16 << 10;

    private final RankGroup group;
    private final MessageEngine messages;
    private final RankRecord record;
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

    private Operands operands = new Operands();
    private @Nullable Reduction reduction;
    private long stamp;
    private int boardPolls;

    public Executor(RankGroup group, ProgressEngine engine) {
        this.group = group;
        messages = engine.messages();
        record = engine.health().record();
        openTransfers = new int[group.size()];
    }

    public void attach(Board board) {
        boardRunner = new BoardRunner(board);
    }

    public boolean hasBoard() {
        return boardRunner != null;
    }

    public @Nullable BoardCollectives board() {
        return boardRunner == null ? null : boardRunner.board();
    }

    /** Plans a call, which may be waiting behind the current one. */
    public Plan plan(Recipe recipe, Facts facts, int root, boolean inPlace, Operands planned, Chooser chooser) {
        Operands current = operands;
        operands = planned;
        try {
            return Plan.of(recipe, facts, group.rank(), root, inPlace, this, chooser);
        } finally {
            operands = current;
        }
    }

    /**
     * Begins a call whose plan is one board step, and which needs nothing else of this machine if that step is eager.
     *
     * @param polls how often to look for a peer's block
     * @return whether the call has ended; if not, {@link #begin} and {@link #advance} take it over
     */
    public boolean tryNow(BoardStep.Pattern step, Operands next, @Nullable Reduction op, long nextStamp, int polls) {
        return boardRunner().tryNow(step, next.source(), next.output(), op, nextStamp, polls) && end(next);
    }

    /** Turns to the next call, whose messages carry this stamp. */
    public void begin(Operands next, @Nullable Reduction op, long nextStamp) {
        operands = next;
        reduction = op;
        stamp = nextStamp;
    }

    /**
     * Runs the current call until it stalls or ends; true if it has ended.
     *
     * @throws Mismatch if a peer's data belongs to another call
     */
    public boolean advance(Plan plan, int polls) {
        BoardStep.Pattern onlyStep = plan.onlyStep(operands);
        boardPolls = polls;
        if (!(onlyStep == null
                ? plan.advance()
                : boardRunner().advance(onlyStep, operands.source(), operands.output(), reduction, stamp, polls))) {
            return false;
        }
        scratch.endCall();
        return end(operands);
    }

    public long scratchBytes() {
        return scratch.heldBytes();
    }

    /** Adds the ranks of the joined communicator that the current call is stalled on. */
    public void addAwaited(BitSet ranks) {
        boolean awaitsMessages = openCount > 0 || !probed.isEmpty();
        for (int rank = 0; awaitsMessages && rank < openTransfers.length; rank++) {
            if (openTransfers[rank] > 0 || probed.get(rank)) {
                ranks.set(group.worldRankOf(rank));
            }
        }
        if (boardRunner != null) {
            boardRunner.board().addAwaited(ranks);
        }
    }

    public void releaseScratch() {
        scratch.release();
    }

    @Override
    public Operands operands() {
        return operands;
    }

    @Override
    public Channel newChannel() {
        return new StepChannel();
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
            probe.address(group.worldRankOf(rank), group.context(), Message.COLLECTIVE, 0);
            if (messages.probe(probe)) {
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
            throw new Mismatch(group.worldRankOf(group.rank()), first.bytes(), second.bytes());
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
        Objects.requireNonNull(reduction).checkWholeRecords(bytes);
        for (long at = 0; at < bytes; ) {
            Object leftBase = first.base(first.seek(at));
            Object rightBase = second.base(second.seek(at));
            Object targetBase = third.base(third.seek(at));
            long run = Math.min(third.restOf(at), Math.min(first.restOf(at), second.restOf(at)));
            reduction.combine(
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
        return boardRunner().advance(step, starting, reduction, stamp, boardPolls);
    }

    @Override
    public boolean advance(TreeStep step, boolean starting) {
        return boardRunner().advance(step, starting, reduction, stamp, boardPolls);
    }

    private BoardRunner boardRunner() {
        return Objects.requireNonNull(boardRunner);
    }

    private boolean end(Operands ended) {
        long bytes = ended.input().bytes() + ended.output().bytes();
        record.addBytesMoved(bytes);
        if (bytes >= FORGET_FROM_BYTES) {
            forget(ended);
        }
        return true;
    }

    private void forget(Operands ended) {
        first.forget();
        second.forget();
        third.forget();
        if (boardRunner != null) {
            boardRunner.forget();
        }
        ended.forget();
    }

    private void throwIfMismatched() {
        if (mismatch != null) {
            throw mismatch;
        }
    }

    /** A step's transfer. Whatever the sender's next message is, it is taken and then judged by digest and size. */
    private final class StepChannel implements Channel {
        private final Message message = new Message() {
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
            messages.send(message, false);
        }

        @Override
        public void receive(int peer, Area data, boolean shorterIsFine) {
            open(peer, data, shorterIsFine);
            messages.receive(message);
        }

        @Override
        public boolean isDone() {
            throwIfMismatched();
            return message.isDone();
        }

        private void open(int peer, Area data, boolean shorterIsFine) {
            rank = peer;
            upTo = shorterIsFine;
            data.resolve(message.data());
            message.address(group.worldRankOf(peer), group.context(), Message.COLLECTIVE, stamp);
            probed.clear();
            openTransfers[peer]++;
            openCount++;
        }

        private void end() {
            openTransfers[rank]--;
            openCount--;
            long room = message.data().bytes();
            if (mismatch == null && !Stamps.agree(message.check(), stamp)) {
                mismatch = Mismatch.ofDigests(message.peer());
            } else if (mismatch == null && (upTo ? message.size() > room : message.size() != room)) {
                mismatch = new Mismatch(message.peer(), message.size(), room);
            }
            message.data().forget();
        }
    }
}
