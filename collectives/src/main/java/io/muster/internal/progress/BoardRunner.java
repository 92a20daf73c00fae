package io.muster.internal.progress;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.TreeStep;
import io.muster.internal.reduce.Reduction;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.BoardCollectives;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a communicator's board steps. */
final class BoardRunner {
    /** A personal step's directory is longer, so a reader must never take another kind of step for one. */
    private static final long PERSONAL_STAMP = Long.MIN_VALUE;

    private static final int[] NOBODY = {};

    private final BoardCollectives board;
    private final int member;
    private final int[] allMembers;
    private final int[] upToMember;
    private final int[] beforeMember;
    private final IoVec resolvedSource = new IoVec();
    private final IoVec resolvedTarget = new IoVec();
    private final IoVec spare = new IoVec();

    /** The blocks of the plan's current step. */
    private IoVec source = resolvedSource;

    private IoVec target = resolvedTarget;

    BoardRunner(Board board) {
        this.board = new BoardCollectives(board);
        member = board.member();
        allMembers = new int[board.members()];
        for (int each = 0; each < allMembers.length; each++) {
            allMembers[each] = each;
        }
        upToMember = Arrays.copyOf(allMembers, member + 1);
        beforeMember = Arrays.copyOf(allMembers, member);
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
            if (op != null && pattern.reading() != BoardStep.Reading.COPY) {
                op.checkWholeRecords(target.bytes());
            }
        }
        return advance(pattern, source, target, op, stamp, polls);
    }

    /** The same for a step along a tree. */
    boolean advance(TreeStep step, boolean starting, @Nullable Reduction op, long stamp, int polls) {
        if (starting) {
            source = step.own().resolveBlocks(resolvedSource, spare);
            target = step.result().resolveBlocks(resolvedTarget, spare);
            if (op != null && step.kind() == TreeStep.Kind.GATHER_FOLD) {
                op.checkWholeRecords(target.bytes());
            }
        }
        return board.relay(step.writers(), step.readers(), source, target, op, stamp, polls);
    }

    /** Takes a step whose blocks are known on; true if it has ended. */
    boolean advance(BoardStep.Pattern pattern, IoVec from, IoVec to, @Nullable Reduction op, long stamp, int polls) {
        long ofStep = stampOf(pattern, stamp);
        return pattern.reading() == BoardStep.Reading.COPY
                ? board.copy(pattern.writer(), pattern.reader(), pattern.personal(), from, to, ofStep, polls)
                : board.fold(operandsOf(pattern), pattern.reader(), pattern.personal(), from, to, op, ofStep, polls);
    }

    /** Begins a step whose blocks are known; true if it was eager, and has ended. */
    boolean tryNow(BoardStep.Pattern pattern, IoVec from, IoVec to, @Nullable Reduction op, long stamp, int polls) {
        long ofStep = stampOf(pattern, stamp);
        return pattern.reading() == BoardStep.Reading.COPY
                ? board.tryCopy(pattern.writer(), pattern.reader(), pattern.personal(), from, to, ofStep, polls)
                : board.tryFold(operandsOf(pattern), pattern.reader(), pattern.personal(), from, to, op, ofStep, polls);
    }

    /** Lets go of the caller's arrays. */
    void forget() {
        resolvedSource.forget();
        resolvedTarget.forget();
        spare.forget();
    }

    private static long stampOf(BoardStep.Pattern pattern, long stamp) {
        return pattern.personal() ? stamp ^ PERSONAL_STAMP : stamp;
    }

    private boolean takesPart(int memberOrAll) {
        return memberOrAll == BoardStep.ALL || memberOrAll == member;
    }

    private int[] operandsOf(BoardStep.Pattern pattern) {
        if (!takesPart(pattern.reader())) {
            return NOBODY;
        }
        if (pattern.reading() == BoardStep.Reading.FOLD) {
            return allMembers;
        }
        return pattern.reading() == BoardStep.Reading.SCAN ? upToMember : beforeMember;
    }
}
