package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.BitSet;

/**
 * The two steps that every shared-memory algorithm is made of: a copy and a fold. A member calls one again and again,
 * with the same arguments, until it returns true.
 *
 * <p>A step is eager first: its blocks are published whole and read where they lie. If a block is too long for that, or
 * not as expected, {@link StreamingCopy} or {@link StreamingFold} takes the step over, and does not publish again.
 */
public final class BoardCollectives {
    /** In place of a member: every one. */
    public static final int ALL = Board.ALL;

    private static final int NOBODY = -1;

    private final Board board;
    private final int member;
    private final EagerBlocks blocks;
    private final LeftFold leftFold;
    private final StreamingCopy streamingCopy;
    private final StreamingFold streamingFold;

    private boolean copyStreams;
    private boolean foldStreams;
    private long streamedSteps;

    /** Of a stalled eager step: the rank that it waits for, and how many blocks it has read. */
    private int awaitedRank = NOBODY;

    private int blocksRead;

    public BoardCollectives(Board board) {
        this.board = board;
        member = board.member();
        blocks = new EagerBlocks(board);
        leftFold = new LeftFold(board);
        streamingCopy = new StreamingCopy(board);
        streamingFold = new StreamingFold(board, leftFold);
    }

    public Board board() {
        return board;
    }

    /** How many steps were not eager. */
    public long streamedSteps() {
        return streamedSteps;
    }

    /**
     * One member or all publish, and one or all copy out what is meant for them.
     *
     * @param personal whether a source has a block for each member, rather than one for all
     * @param target a block for each member if all write; else one
     * @param polls how often to look for an eager block before returning false
     * @throws Mismatch if a writer is in another call, or sends another length
     */
    public boolean copy(int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        if (!copyStreams) {
            long outcome = copyEagerly(writer, reader, personal, source, target, stamp, polls);
            if (outcome != EagerBlocks.NOT_EAGER) {
                return outcome != EagerBlocks.LATE && end();
            }
            leaveEager();
            streamingCopy.begin(writer, reader, personal, source, target, stamp);
        }
        copyStreams = !streamingCopy.advance(source, target);
        return !copyStreams;
    }

    /**
     * All members publish, and readers fold what is meant for them. The rest is as in {@link #copy}.
     *
     * @param operands this member folds the blocks of so many members, from the first; 0 if it does not read
     * @param writes false if no other member reads this one's source
     */
    public boolean fold(
            int operands,
            boolean writes,
            boolean personal,
            IoVec source,
            IoVec target,
            Reducer reducer,
            long stamp,
            int polls) {
        if (!foldStreams) {
            long outcome = foldEagerly(operands, writes, personal, source, target, reducer, stamp, polls);
            if (outcome != EagerBlocks.NOT_EAGER) {
                return outcome != EagerBlocks.LATE && end();
            }
            leaveEager();
            streamingFold.begin(operands, writes, personal, source, target, stamp);
        }
        foldStreams = !streamingFold.advance(source, target, reducer);
        return !foldStreams;
    }

    /** Begins a {@link #copy}, and goes no further than is eager. The streaming code stays out of its compiled form. */
    public boolean tryCopy(
            int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        return EagerBlocks.isAddress(copyEagerly(writer, reader, personal, source, target, stamp, polls)) && end();
    }

    /** The same for a {@link #fold}. */
    public boolean tryFold(
            int operands,
            boolean writes,
            boolean personal,
            IoVec source,
            IoVec target,
            Reducer reducer,
            long stamp,
            int polls) {
        return EagerBlocks.isAddress(foldEagerly(operands, writes, personal, source, target, reducer, stamp, polls))
                && end();
    }

    /** Adds the ranks that a stalled step waits for. */
    public void addAwaited(BitSet ranks) {
        if (copyStreams) {
            streamingCopy.addAwaited(ranks);
        } else if (foldStreams) {
            streamingFold.addAwaited(ranks);
        } else if (awaitedRank != NOBODY) {
            ranks.set(awaitedRank);
        }
    }

    private long copyEagerly(
            int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        boolean writes = writer == ALL || writer == member;
        boolean reads = reader == ALL || reader == member;
        long outcome = publish(writes && reader != member, source, personal, stamp);
        if (!EagerBlocks.isAddress(outcome) || !reads) {
            return outcome;
        }
        if (writes && blocksRead == 0) {
            if (!copyOwn(source, personal ? member : 0, target, writer == ALL ? member : 0)) {
                return EagerBlocks.NOT_EAGER;
            }
            blocksRead = 1;
        }
        if (writer != ALL) {
            return writes ? outcome : read(0, writer, personal, target, 0, stamp, polls);
        }
        for (int nth = blocksRead; EagerBlocks.isAddress(outcome) && nth != board.members(); nth++) {
            int from = board.writerOf(nth - 1);
            outcome = read(nth, from, personal, target, from, stamp, polls);
        }
        return outcome;
    }

    private long read(int nth, int writer, boolean personal, IoVec target, int block, long stamp, int polls) {
        long length = target.length(block);
        long outcome = blocks.await(writer, personal, length, stamp, polls);
        if (!EagerBlocks.isAddress(outcome)) {
            return stall(nth, writer, outcome);
        }
        if (length > 0) {
            Memory.copy(null, outcome, target.base(block), target.address(block), length);
        }
        return outcome;
    }

    private long foldEagerly(
            int operands,
            boolean writes,
            boolean personal,
            IoVec source,
            IoVec target,
            Reducer reducer,
            long stamp,
            int polls) {
        long outcome = publish(writes, source, personal, stamp);
        if (!EagerBlocks.isAddress(outcome) || operands == 0) {
            return outcome;
        }
        int ownBlock = personal ? member : 0;
        long length = source.length(ownBlock);
        if (length > Layout.EAGER_BYTES) {
            return EagerBlocks.NOT_EAGER;
        }
        for (int writer = blocksRead; writer != operands; writer++) {
            if (writer != member) {
                outcome = blocks.await(writer, personal, length, stamp, polls);
                if (!EagerBlocks.isAddress(outcome)) {
                    return stall(writer, writer, outcome);
                }
                leftFold.addresses[writer] = outcome;
            }
        }
        if (length > 0) {
            leftFold.combine(operands, source, ownBlock, target, 0, length, reducer);
        }
        return outcome;
    }

    /** Returns an address unless this member has yet to publish. */
    private long publish(boolean writes, IoVec source, boolean personal, long stamp) {
        if (!writes || board.hasReleased()) {
            return board.ownSection();
        }
        long outcome = blocks.publish(source, personal, stamp);
        if (outcome == EagerBlocks.LATE) {
            awaitedRank = board.slowestRank();
        }
        return outcome;
    }

    /** Copies this member's block for itself; false if that is long, or has not the length of its target. */
    private static boolean copyOwn(IoVec source, int from, IoVec target, int to) {
        long bytes = source.length(from);
        if (bytes != target.length(to) || bytes > Layout.EAGER_BYTES) {
            return false;
        }
        if (bytes > 0) {
            Memory.copy(source.base(from), source.address(from), target.base(to), target.address(to), bytes);
        }
        return true;
    }

    private long stall(int read, int awaitedMember, long outcome) {
        if (read > blocksRead) {
            board.moved();
        }
        blocksRead = read;
        awaitedRank = board.rankOf(awaitedMember);
        return outcome;
    }

    private void leaveEager() {
        streamedSteps++;
        blocksRead = 0;
        awaitedRank = NOBODY;
    }

    private boolean end() {
        blocksRead = 0;
        awaitedRank = NOBODY;
        board.finishReading();
        board.endCall();
        return true;
    }
}
