package io.muster.internal.shm;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.os.Pieces;
import java.util.BitSet;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * The reducing core: all members publish, and a reader folds the blocks meant for it straight out of the slots, from
 * left to right in rank order. That order holds for any size, and for ops that do not commute.
 *
 * <p>With a block for all, the fold streams. With a personal block for each, which is a sliced reduce, a reader needs
 * different parts of all streams at once, so each stream must fit in the slots.
 */
public final class Fold {
    public static final int LARGEST_RECORD = 1024;

    /** Partial results stay in the first-level cache. */
    private static final int TILE_BYTES = 8 << 10;

    private static final long TURN_BYTES = 32 << 10;

    private final Board board;
    private final Outbox outbox;
    private final Inbox inbox;

    /** The tile, then room for the two records that one combine may find cut by the end of the slots. */
    private final NativeBlock work = new NativeBlock(TILE_BYTES + 2 * LARGEST_RECORD);

    private int operands;
    private int seen;
    private int ownBlock;
    private boolean reading;
    private boolean overwritesSource;
    private long folded;
    private int awaited;

    public Fold(Board board) {
        this.board = board;
        outbox = new Outbox(board);
        inbox = new Inbox(board);
    }

    /**
     * Begins a call.
     *
     * @param operands this member folds the blocks of so many members, from the first; 0 if it does not read
     * @param writes false if no other member reads this one's source
     */
    public void begin(int operands, boolean writes, boolean personal, Pieces source, Pieces target, long digest) {
        this.operands = operands;
        ownBlock = personal ? board.member() : 0;
        overwritesSource = operands > 0
                && !personal
                && source.length(0) > 0
                && source.address(0) == target.address(0)
                && source.base(0) == target.base(0);
        board.beginCall();
        outbox.begin(writes, personal, !overwritesSource, digest);
        inbox.begin(personal, digest);
        for (int writer = 0; writer < operands; writer++) {
            inbox.expect(writer);
        }
        seen = 0;
        folded = 0;
        reading = true;
    }

    /**
     * Does all that can be done without waiting; true once the call has ended.
     *
     * @throws Discord if a writer is in another call, or sends another length
     */
    public boolean advance(Pieces source, Pieces target, Reducer reducer) {
        while (true) {
            boolean moved = outbox.advance(source);
            moved |= reading && read(source, target, reducer);
            if (!reading && outbox.isDone()) {
                return true;
            }
            if (!moved) {
                return false;
            }
        }
    }

    /** Adds the ranks that a stalled call waits for. */
    public void addAwaited(BitSet ranks) {
        if (reading && awaited != board.member()) {
            ranks.set(board.rankOf(awaited));
        }
        if (!outbox.isDone()) {
            ranks.set(board.slowestRank());
        }
    }

    private boolean read(Pieces source, Pieces target, Reducer reducer) {
        long length = operands == 0 ? 0 : source.length(ownBlock);
        for (; seen < operands; seen++) {
            if (seen != board.member() && !inbox.sees(seen, length)) {
                awaited = seen;
                return false;
            }
        }
        long before = folded;
        long end = readyBytes(length);
        int record = reducer.recordBytes();
        while (end - folded >= record) {
            folded += foldRun(source, target, reducer, end - folded);
        }
        if (folded == length) {
            reading = false;
            board.finishReading();
            return true;
        }
        // Personal streams fit in the slots whole, and all others keep their block at offset 0.
        board.readUpTo(folded, folded > before);
        return folded > before;
    }

    private long readyBytes(long length) {
        awaited = board.member();
        long ready = Math.min(length, folded + TURN_BYTES);
        if (overwritesSource) {
            ready = Math.min(ready, outbox.sentBytes());
        }
        for (int writer = 0; writer < operands; writer++) {
            long theirs = writer == board.member() ? ready : inbox.readyBytes(writer);
            if (theirs < ready) {
                ready = theirs;
                awaited = writer;
            }
        }
        return ready;
    }

    /** Folds whole records up to the next end of any writer's slots, or the one record across it. */
    private long foldRun(Pieces source, Pieces target, Reducer reducer, long most) {
        long run = operands > 2 ? Math.min(most, TILE_BYTES) : most;
        for (int writer = 0; writer < operands; writer++) {
            if (writer != board.member()) {
                run = Math.min(run, inbox.contiguousBytes(writer, folded));
            }
        }
        int record = reducer.recordBytes();
        long bytes = BitUtil.isPowerOfTwo(record) ? run & -record : run - run % record;
        bytes = Math.max(bytes, record);

        Object leftBase = baseOf(0, source);
        long left = addressOf(0, source, bytes);
        Object targetBase = target.base(0);
        long targetAddress = target.address(0) + folded;
        if (operands == 1 && (leftBase != targetBase || left != targetAddress)) {
            Memory.copy(leftBase, left, targetBase, targetAddress, bytes);
        }
        for (int writer = 1; writer < operands; writer++) {
            boolean last = writer == operands - 1;
            Object resultBase = last ? targetBase : null;
            long result = last ? targetAddress : work.address();
            reducer.combine(
                    leftBase,
                    left,
                    baseOf(writer, source),
                    addressOf(writer, source, bytes),
                    resultBase,
                    result,
                    bytes);
            leftBase = resultBase;
            left = result;
        }
        return bytes;
    }

    private @Nullable Object baseOf(int writer, Pieces source) {
        return writer == board.member() ? source.base(ownBlock) : null;
    }

    private long addressOf(int writer, Pieces source, long bytes) {
        if (writer == board.member()) {
            return source.address(ownBlock) + folded;
        }
        if (inbox.contiguousBytes(writer, folded) >= bytes) {
            return inbox.addressOf(writer, folded);
        }
        long whole = work.address() + TILE_BYTES + (writer & 1) * (long) LARGEST_RECORD;
        inbox.copyOut(writer, folded, null, whole, bytes);
        return whole;
    }
}
