package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import java.util.BitSet;
import org.agrona.BitUtil;

/**
 * The reducing core: all members publish, and a reader folds the blocks meant for it straight out of the slots, from
 * left to right in rank order. That order holds for any size, and for ops that do not commute.
 *
 * <p>With a block for all, the fold streams. With a personal block for each, which is a sliced reduce, a reader needs
 * different parts of all streams at once, so each stream must fit in the slots.
 */
public final class StreamingFold {
    public static final int LARGEST_RECORD = 1024;

    /** Partial results stay in the first-level cache. */
    private static final int TILE_BYTES = 8 << 10;

    private final Board board;
    private final ShortBlocks shortBlocks;
    private final StreamWriter output;
    private final StreamReader input;

    /** The tile, then room for each writer's record that is cut by the end of its slots. */
    private final NativeBlock work;

    /** By member: where the operand lies that is folded next. */
    private final long[] runs;

    private int operands;
    private int seen;
    private int ownBlock;
    private boolean reading;
    private boolean overwritesSource;
    private long folded;
    private int awaited;

    public StreamingFold(Board board) {
        this.board = board;
        shortBlocks = new ShortBlocks(board);
        output = new StreamWriter(board);
        input = new StreamReader(board);
        work = new NativeBlock(TILE_BYTES + (long) board.members() * LARGEST_RECORD);
        runs = new long[board.members()];
    }

    /**
     * Begins a call, and takes it as far as {@link #advance} would; true if it has ended.
     *
     * @param operands this member folds the blocks of so many members, from the first; 0 if it does not read
     * @param writes false if no other member reads this one's source
     * @param polls how often to look for a writer of a short block before giving up
     */
    public boolean start(
            int operands,
            boolean writes,
            boolean personal,
            IoVec source,
            IoVec target,
            Reducer reducer,
            long digest,
            int polls) {
        boolean published = !writes || shortBlocks.publish(source, personal, digest);
        this.operands = operands;
        ownBlock = personal ? board.member() : 0;
        folded = 0;
        long length = operands == 0 ? 0 : source.length(ownBlock);
        if (published && length <= ShortBlocks.MOST_BYTES && awaitWhole(personal, digest, length, polls)) {
            if (length > 0) {
                combine(source, target, reducer, length);
            }
            board.finishReading();
            return board.endCall();
        }

        overwritesSource =
                length > 0 && !personal && source.address(0) == target.address(0) && source.base(0) == target.base(0);
        output.begin(!published, personal, !overwritesSource, operands == 0, digest);
        input.begin(personal, digest);
        for (int writer = 0; writer < operands; writer++) {
            input.expect(writer);
        }
        seen = 0;
        reading = true;
        return advance(source, target, reducer);
    }

    /**
     * Does all that can be done without waiting; true once the call has ended.
     *
     * @throws Mismatch if a writer is in another call, or sends another length
     */
    public boolean advance(IoVec source, IoVec target, Reducer reducer) {
        while (true) {
            boolean moved = output.advance(source);
            moved |= reading && read(source, target, reducer);
            if (!reading && output.isDone()) {
                return board.endCall();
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
    public void addAwaited(BitSet ranks) {
        if (reading && awaited != board.member()) {
            ranks.set(board.rankOf(awaited));
        }
        if (!output.isDone()) {
            ranks.set(board.slowestRank());
        }
    }

    private boolean read(IoVec source, IoVec target, Reducer reducer) {
        long length = operands == 0 ? 0 : source.length(ownBlock);
        for (; seen < operands; seen++) {
            if (seen != board.member() && !input.sees(seen, length)) {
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
        long ready = Math.min(length, folded + StreamWriter.TURN_BYTES);
        if (overwritesSource) {
            ready = Math.min(ready, output.sentBytes());
        }
        for (int writer = 0; writer < operands; writer++) {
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
        long run = operands > 2 ? Math.min(most, TILE_BYTES) : most;
        for (int writer = 0; writer < operands; writer++) {
            if (writer != board.member()) {
                run = Math.min(run, input.contiguousBytes(writer, folded));
            }
        }
        int record = reducer.recordBytes();
        long bytes = BitUtil.isPowerOfTwo(record) ? run & -record : run - run % record;
        bytes = Math.max(bytes, record);

        for (int writer = 0; writer < operands; writer++) {
            if (writer != board.member()) {
                runs[writer] = addressOf(writer, bytes);
            }
        }
        combine(source, target, reducer, bytes);
        return bytes;
    }

    private long addressOf(int writer, long bytes) {
        if (input.contiguousBytes(writer, folded) >= bytes) {
            return input.addressOf(writer, folded);
        }
        long whole = work.address() + TILE_BYTES + (long) writer * LARGEST_RECORD;
        input.copyOut(writer, folded, null, whole, bytes);
        return whole;
    }

    private boolean awaitWhole(boolean personal, long digest, long length, int polls) {
        for (int writer = 0; writer < operands; writer++) {
            if (writer != board.member()) {
                runs[writer] = shortBlocks.await(writer, personal, length, digest, polls);
                if (runs[writer] == ShortBlocks.ABSENT) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Folds the others' {@link #runs} and the next bytes of this member's block into the target. */
    private void combine(IoVec source, IoVec target, Reducer reducer, long bytes) {
        int me = board.member();
        runs[me] = source.address(ownBlock) + folded;
        Object ownBase = source.base(ownBlock);
        Object leftBase = me == 0 ? ownBase : null;
        long left = runs[0];
        Object targetBase = target.base(0);
        long targetAddress = target.address(0) + folded;
        if (operands == 1 && (leftBase != targetBase || left != targetAddress)) {
            Memory.copy(leftBase, left, targetBase, targetAddress, bytes);
        }
        for (int writer = 1; writer < operands; writer++) {
            boolean last = writer == operands - 1;
            Object resultBase = last ? targetBase : null;
            long result = last ? targetAddress : work.address();
            reducer.combine(leftBase, left, writer == me ? ownBase : null, runs[writer], resultBase, result, bytes);
            leftBase = resultBase;
            left = result;
        }
    }
}
