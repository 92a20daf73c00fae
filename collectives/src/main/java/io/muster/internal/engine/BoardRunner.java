package io.muster.internal.engine;

import io.muster.internal.os.Pieces;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.shm.Board;
import io.muster.internal.shm.Exchange;
import io.muster.internal.shm.Fold;
import io.muster.internal.shm.ShortCalls;
import java.util.BitSet;

/** Runs a communicator's board steps on the shared-memory cores. */
final class BoardRunner {
    private final Board board;
    private final Exchange exchange;
    private final Fold fold;
    private final ShortCalls shortCalls;
    private final Pieces resolvedSource = new Pieces();
    private final Pieces resolvedTarget = new Pieces();
    private final Pieces spare = new Pieces();

    private Pieces source = resolvedSource;
    private Pieces target = resolvedTarget;
    private boolean folding;
    private boolean stalled;

    BoardRunner(Board board) {
        this.board = board;
        exchange = new Exchange(board);
        fold = new Fold(board);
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
        Pieces from = takesPart(pattern.writer()) ? step.source().resolveBlocks(resolvedSource, spare) : source;
        Pieces to = takesPart(pattern.reader()) ? step.target().resolveBlocks(resolvedTarget, spare) : target;
        return start(pattern, from, to, call, digest, polls);
    }

    /** Begins a step whose blocks are known; true if it has ended. */
    boolean start(BoardStep.Pattern pattern, Pieces from, Pieces to, Call call, long digest, int polls) {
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
