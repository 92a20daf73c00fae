package io.muster.internal.engine;

import io.muster.internal.os.Pieces;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.shm.Board;
import io.muster.internal.shm.Exchange;
import io.muster.internal.shm.Fold;
import java.util.BitSet;

/** Runs a communicator's board steps on the shared-memory cores. */
final class BoardRunner {
    private final Board board;
    private final Exchange exchange;
    private final Fold fold;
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
    }

    Board board() {
        return board;
    }

    boolean advance(BoardStep step, boolean starting, Call call, long digest) {
        if (starting) {
            begin(step, digest);
        }
        boolean ended = folding ? fold.advance(source, target, call.reduction()) : exchange.advance(source, target);
        stalled = !ended;
        return ended;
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

    private void begin(BoardStep step, long digest) {
        BoardStep.Pattern pattern = step.pattern();
        int me = board.member();
        boolean writes = pattern.writer() == BoardStep.ALL || pattern.writer() == me;
        boolean reads = pattern.reader() == BoardStep.ALL || pattern.reader() == me;
        Pieces from = writes ? step.source().resolveBlocks(resolvedSource, spare) : resolvedSource.clear();
        Pieces to = reads ? step.target().resolveBlocks(resolvedTarget, spare) : resolvedTarget.clear();
        // Storing a reference can cost a fence in the collector's write barrier.
        if (writes && source != from) {
            source = from;
        }
        if (reads && target != to) {
            target = to;
        }
        folding = pattern.reading() != BoardStep.Reading.COPY;
        if (!folding) {
            exchange.begin(pattern.writer(), pattern.reader(), pattern.personal(), source, target, digest);
            return;
        }
        int operands = !reads
                ? 0
                : pattern.reading() == BoardStep.Reading.FOLD
                        ? board.members()
                        : pattern.reading() == BoardStep.Reading.SCAN ? me + 1 : me;
        fold.begin(operands, pattern.reader() != me, pattern.personal(), source, target, digest);
    }
}
