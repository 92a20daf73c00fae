package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.ShortCalls;
import io.muster.internal.shm.board.StreamingCopy;
import io.muster.internal.shm.board.StreamingFold;
import java.util.BitSet;

/** Runs a communicator's board steps on the shared-memory cores. */
final class BoardRunner {
    private final Board board;
    private final StreamingCopy exchange;
    private final StreamingFold fold;
    private final ShortCalls shortCalls;
    private final IoVec resolvedSource = new IoVec();
    private final IoVec resolvedTarget = new IoVec();
    private final IoVec spare = new IoVec();

    private IoVec source = resolvedSource;
    private IoVec target = resolvedTarget;
    private boolean folding;
    private boolean stalled;

    BoardRunner(Board board) {
        this.board = board;
        exchange = new StreamingCopy(board);
        fold = new StreamingFold(board);
        shortCalls = new ShortCalls(board);
    }

    ShortCalls shortCalls() {
        return shortCalls;
    }

    Board board() {
        return board;
    }

    /** Begins a step of a plan; true if it has ended. */
    boolean start(BoardStep step, Call call, long digest, int polls) {
        BoardStep.Pattern pattern = step.pattern();
        IoVec from = takesPart(pattern.writer()) ? step.source().resolveBlocks(resolvedSource, spare) : source;
        IoVec to = takesPart(pattern.reader()) ? step.target().resolveBlocks(resolvedTarget, spare) : target;
        return start(pattern, from, to, call, digest, polls);
    }

    /** Begins a step whose blocks are known; true if it has ended. */
    boolean start(BoardStep.Pattern pattern, IoVec from, IoVec to, Call call, long digest, int polls) {
        boolean folds = pattern.reading() != BoardStep.Reading.COPY;
        boolean ended = folds
                ? fold.start(
                        operandsOf(pattern),
                        pattern.reader() != board.member(),
                        pattern.personal(),
                        from,
                        to,
                        call.reduction(),
                        digest,
                        polls)
                : exchange.start(pattern.writer(), pattern.reader(), pattern.personal(), from, to, digest, polls);
        if (!ended) {
            stalled = true;
            folding = folds;
            // Storing a reference can cost a fence in the collector's write barrier.
            if (source != from || target != to) {
                source = from;
                target = to;
            }
        }
        return ended;
    }

    /** Takes a stalled step on; true if it has ended. */
    boolean resume(Call call) {
        stalled = !(folding ? fold.advance(source, target, call.reduction()) : exchange.advance(source, target));
        return !stalled;
    }

    void addAwaited(BitSet ranks) {
        if (stalled && folding) {
            fold.addAwaited(ranks);
        } else if (stalled) {
            exchange.addAwaited(ranks);
        }
    }

    /** Lets go of the caller's arrays. */
    void forget() {
        resolvedSource.forget();
        resolvedTarget.forget();
        spare.forget();
    }

    private boolean takesPart(int memberOrAll) {
        return memberOrAll == BoardStep.ALL || memberOrAll == board.member();
    }

    private int operandsOf(BoardStep.Pattern pattern) {
        if (!takesPart(pattern.reader())) {
            return 0;
        }
        if (pattern.reading() == BoardStep.Reading.FOLD) {
            return board.members();
        }
        return pattern.reading() == BoardStep.Reading.SCAN ? board.member() + 1 : board.member();
    }
}
