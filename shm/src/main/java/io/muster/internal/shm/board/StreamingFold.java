package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.shm.Layout;
import java.util.BitSet;
import java.util.Objects;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * A fold step whose operands stream through the slots, and are folded straight out of them.
 *
 * <p>With a block for all, the fold streams. With a personal block for each, which is a sliced reduce, a reader needs
 * different parts of all streams at once, so each stream must fit in the slots.
 */
final class StreamingFold {
    private final Board board;
    private final LeftFold leftFold;
    private final StreamWriter output;
    private final StreamReader input;

    /** Room for each writer's record that is cut by the end of its slots. */
    private final NativeBlock cutRecords;

    private int[] operands = {};
    private int seen;
    private int ownBlock;
    private boolean reading;
    private boolean overwritesSource;
    private long folded;
    private int awaited;

    StreamingFold(Board board, LeftFold leftFold) {
        this.board = board;
        this.leftFold = leftFold;
        output = new StreamWriter(board);
        input = new StreamReader(board);
        cutRecords = new NativeBlock((long) board.members() * Layout.LARGEST_RECORD);
    }

    /**
     * Begins a step, with the arguments of {@link BoardCollectives#fold}.
     *
     * @throws Mismatch if the target has not the length of an operand
     */
    void begin(int[] operands, int reader, boolean personal, IoVec source, IoVec target, long stamp) {
        // Storing a reference can cost a fence in the collector's write barrier.
        if (this.operands != operands) {
            this.operands = operands;
        }
        ownBlock = personal ? board.member() : 0;
        boolean reads = operands.length > 0;
        if (reads && source.length(ownBlock) != target.length(0)) {
            throw new Mismatch(board.rankOf(board.member()), source.length(ownBlock), target.length(0));
        }
        if (personal && source.bytes() > Layout.LARGEST_PERSONAL_FOLD) {
            throw new IllegalStateException("an algorithm folds blocks of " + source.bytes() + " bytes in all, over "
                    + Layout.LARGEST_PERSONAL_FOLD
                    + ". Cut them with forEachSegment, and check it with muster verify.");
        }
        folded = 0;
        overwritesSource = reads && !personal && source.length(0) > 0 && source.isSame(0, target, 0);
        output.begin(reader != board.member() && !board.hasReleased(), personal, !overwritesSource, !reads, stamp);
        input.begin(personal, stamp);
        for (int writer : operands) {
            input.expect(writer);
        }
        seen = 0;
        reading = true;
    }

    /**
     * Does all that can be done without waiting; true once the step has ended.
     *
     * @throws Mismatch if a writer is in another call, or sends another length
     */
    boolean advance(IoVec source, IoVec target, @Nullable Reducer reducer) {
        while (true) {
            boolean moved = output.advance(source);
            moved |= reading && read(source, target, reducer);
            if (!reading && output.isDone()) {
                return true;
            }
            if (!moved) {
                if (output.isDone()) {
                    board.claimWhileIdle();
                }
                return false;
            }
        }
    }

    /** Adds the ranks that a stalled call waits for. */
    void addAwaited(BitSet ranks) {
        if (reading && awaited != board.member()) {
            ranks.set(board.rankOf(awaited));
        }
        if (!output.isDone()) {
            ranks.set(board.slowestRank());
        }
    }

    private boolean read(IoVec source, IoVec target, @Nullable Reducer reducer) {
        long length = operands.length == 0 ? 0 : source.length(ownBlock);
        for (; seen < operands.length; seen++) {
            if (operands[seen] != board.member() && !input.sees(operands[seen], length)) {
                awaited = operands[seen];
                return false;
            }
        }
        long before = folded;
        long end = readyBytes(length);
        while (end > folded && end - folded >= Objects.requireNonNull(reducer).recordBytes()) {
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
        long ready = Math.min(length, folded + StreamWriter.TURN_BYTES);
        if (overwritesSource) {
            ready = Math.min(ready, output.sentBytes());
        }
        for (int writer : operands) {
            long theirs = writer == board.member() ? ready : input.readyBytes(writer);
            if (theirs < ready) {
                ready = theirs;
                awaited = writer;
            }
        }
        return ready;
    }

    /** Folds whole records up to the next end of any writer's slots, or the one record across it. */
    private long foldRun(IoVec source, IoVec target, Reducer reducer, long most) {
        long run = operands.length > 2 ? Math.min(most, LeftFold.TILE_BYTES) : most;
        for (int writer : operands) {
            if (writer != board.member()) {
                run = Math.min(run, input.contiguousBytes(writer, folded));
            }
        }
        int record = reducer.recordBytes();
        long bytes = BitUtil.isPowerOfTwo(record) ? run & -record : run - run % record;
        bytes = Math.max(bytes, record);

        for (int writer : operands) {
            if (writer != board.member()) {
                leftFold.addresses[writer] = addressOf(writer, bytes);
            }
        }
        leftFold.combine(operands, source, ownBlock, target, folded, bytes, reducer);
        return bytes;
    }

    private long addressOf(int writer, long bytes) {
        if (input.contiguousBytes(writer, folded) >= bytes) {
            return input.addressOf(writer, folded);
        }
        long whole = cutRecords.address() + (long) writer * Layout.LARGEST_RECORD;
        input.copyOut(writer, folded, null, whole, bytes);
        return whole;
    }
}
