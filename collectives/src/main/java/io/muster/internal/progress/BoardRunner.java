package io.muster.internal.progress;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.reduce.Reduction;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.BoardCollectives;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a communicator's board steps. */
final class BoardRunner {
    private final BoardCollectives board;
    private final int member;
    private final int members;
    private final IoVec resolvedSource = new IoVec();
    private final IoVec resolvedTarget = new IoVec();
    private final IoVec spare = new IoVec();

    /** The blocks of the plan's current step. */
    private IoVec source = resolvedSource;

    private IoVec target = resolvedTarget;

    BoardRunner(Board board) {
        this.board = new BoardCollectives(board);
        member = board.member();
        members = board.members();
    }

    BoardCollectives board() {
        return board;
    }

    /** Takes a step of a plan on; true if it has ended. */
    boolean advance(BoardStep step, boolean starting, @Nullable Reduction op, long stamp, int polls) {
        BoardStep.Pattern pattern = step.pattern();
        if (starting && takesPart(pattern.writer())) {
            source = step.source().resolveBlocks(resolvedSource, spare);
        }
        if (starting && takesPart(pattern.reader())) {
            target = step.target().resolveBlocks(resolvedTarget, spare);
        }
        return advance(pattern, source, target, op, stamp, polls);
    }

    /** Takes a step whose blocks are known on; true if it has ended. */
    boolean advance(BoardStep.Pattern pattern, IoVec from, IoVec to, @Nullable Reduction op, long stamp, int polls) {
        return pattern.reading() == BoardStep.Reading.COPY
                ? board.copy(pattern.writer(), pattern.reader(), pattern.personal(), from, to, stamp, polls)
                : board.fold(
                        operandsOf(pattern),
                        pattern.reader() != member,
                        pattern.personal(),
                        from,
                        to,
                        Objects.requireNonNull(op),
                        stamp,
                        polls);
    }

    /** Begins a step whose blocks are known; true if it was eager, and has ended. */
    boolean tryNow(BoardStep.Pattern pattern, IoVec from, IoVec to, @Nullable Reduction op, long stamp, int polls) {
        return pattern.reading() == BoardStep.Reading.COPY
                ? board.tryCopy(pattern.writer(), pattern.reader(), pattern.personal(), from, to, stamp, polls)
                : board.tryFold(
                        operandsOf(pattern),
                        pattern.reader() != member,
                        pattern.personal(),
                        from,
                        to,
                        Objects.requireNonNull(op),
                        stamp,
                        polls);
    }

    /** Lets go of the caller's arrays. */
    void forget() {
        resolvedSource.forget();
        resolvedTarget.forget();
        spare.forget();
    }

    private boolean takesPart(int memberOrAll) {
        return memberOrAll == BoardStep.ALL || memberOrAll == member;
    }

    private int operandsOf(BoardStep.Pattern pattern) {
        if (!takesPart(pattern.reader())) {
            return 0;
        }
        if (pattern.reading() == BoardStep.Reading.FOLD) {
            return members;
        }
        return pattern.reading() == BoardStep.Reading.SCAN ? member + 1 : member;
    }
}
