package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The steps that every shared-memory algorithm is made of: a copy, a fold, and a relay, which takes either along a
 * tree. All members take every step. A member calls one again and again, with the same arguments, until it returns
 * true.
 *
 * <p>A step is eager first: its blocks are published whole and read where they lie. If a block is too long for that, or
 * not as expected, {@link StreamingCopy} or {@link StreamingFold} takes the step over, and does not publish again.
 */
public final class BoardCollectives {
    /** In place of a member: every one. */
    public static final int ALL = Board.ALL;

    /** In place of a reader: those that a relay has already named. */
    private static final int NAMED = -2;

    private static final int NOBODY = -1;

    private final Board board;
    private final int member;
    private final EagerBlocks blocks;
    private final LeftFold leftFold;
    private final StreamingCopy streamingCopy;
    private final StreamingFold streamingFold;

    private boolean copyStreams;
    private boolean foldStreams;
    private boolean relayHasRead;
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
        return advanceCopy(writer, reader, personal, source, target, stamp, polls) && endCall();
    }

    /**
     * All members publish, and one or all fold what is meant for them. The rest is as in {@link #copy}.
     *
     * @param operands the members whose blocks this one folds, from left to right; none if it does not read
     * @param reducer null only if the blocks are empty
     */
    public boolean fold(
            int[] operands,
            int reader,
            boolean personal,
            IoVec source,
            IoVec target,
            @Nullable Reducer reducer,
            long stamp,
            int polls) {
        return advanceFold(operands, reader, personal, source, target, reducer, stamp, polls) && endCall();
    }

    /**
     * This member's part in one pass up or down a tree: it reads, and then publishes what it has made of that.
     *
     * @param writers none; or one whose block it copies; or several, itself among them, whose blocks it folds
     * @param readers the members that have this one among their writers
     * @param own this member's operand of a fold
     * @param result what it publishes, after reading into it
     */
    public boolean relay(
            int[] writers, int[] readers, IoVec own, IoVec result, @Nullable Reducer reducer, long stamp, int polls) {
        if (!relayHasRead) {
            boolean hasRead = writers.length == 1
                    ? advanceCopy(writers[0], member, false, result, result, stamp, polls)
                    : writers.length == 0 || advanceFold(writers, member, false, own, result, reducer, stamp, polls);
            if (!hasRead) {
                return false;
            }
            for (int reader : readers) {
                board.addReader(reader);
            }
        }
        relayHasRead = readers.length > 0 && !advanceCopy(member, NAMED, false, result, result, stamp, polls);
        return !relayHasRead && endCall();
    }

    /** Begins a {@link #copy}, and goes no further than is eager. The streaming code stays out of its compiled form. */
    public boolean tryCopy(
            int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        return EagerBlocks.isAddress(copyEagerly(writer, reader, personal, source, target, stamp, polls))
                && endEagerly()
                && endCall();
    }

    /** The same for a {@link #fold}. */
    public boolean tryFold(
            int[] operands,
            int reader,
            boolean personal,
            IoVec source,
            IoVec target,
            @Nullable Reducer reducer,
            long stamp,
            int polls) {
        return EagerBlocks.isAddress(foldEagerly(operands, reader, personal, source, target, reducer, stamp, polls))
                && endEagerly()
                && endCall();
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

    private boolean advanceCopy(
            int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        if (!copyStreams) {
            long outcome = copyEagerly(writer, reader, personal, source, target, stamp, polls);
            if (outcome != EagerBlocks.NOT_EAGER) {
                return outcome != EagerBlocks.LATE && endEagerly();
            }
            leaveEager();
            streamingCopy.begin(writer, reader, personal, source, target, stamp);
        }
        copyStreams = !streamingCopy.advance(source, target);
        return !copyStreams;
    }

    private boolean advanceFold(
            int[] operands,
            int reader,
            boolean personal,
            IoVec source,
            IoVec target,
            @Nullable Reducer reducer,
            long stamp,
            int polls) {
        if (!foldStreams) {
            long outcome = foldEagerly(operands, reader, personal, source, target, reducer, stamp, polls);
            if (outcome != EagerBlocks.NOT_EAGER) {
                return outcome != EagerBlocks.LATE && endEagerly();
            }
            leaveEager();
            streamingFold.begin(operands, reader, personal, source, target, stamp);
        }
        foldStreams = !streamingFold.advance(source, target, reducer);
        return !foldStreams;
    }

    private long copyEagerly(
            int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp, int polls) {
        boolean writes = writer == ALL || writer == member;
        boolean reads = reader == ALL || reader == member;
        long outcome = publish(writes ? reader : member, source, personal, stamp);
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
            int[] operands,
            int reader,
            boolean personal,
            IoVec source,
            IoVec target,
            @Nullable Reducer reducer,
            long stamp,
            int polls) {
        long outcome = publish(reader, source, personal, stamp);
        if (!EagerBlocks.isAddress(outcome) || operands.length == 0) {
            return outcome;
        }
        int ownBlock = personal ? member : 0;
        long length = source.length(ownBlock);
        if (length > Layout.EAGER_BYTES || length != target.length(0)) {
            return EagerBlocks.NOT_EAGER;
        }
        for (int nth = blocksRead; nth != operands.length; nth = Math.incrementExact(nth)) {
            int writer = operands[nth];
            if (writer != member) {
                outcome = blocks.await(writer, personal, length, stamp, polls);
                if (!EagerBlocks.isAddress(outcome)) {
                    return stall(nth, writer, outcome);
                }
                leftFold.addresses[writer] = outcome;
            }
        }
        if (length > 0) {
            leftFold.combine(operands, source, ownBlock, target, 0, length, Objects.requireNonNull(reducer));
        }
        return outcome;
    }

    /** Returns an address unless this member has yet to publish. It publishes nothing for itself alone. */
    private long publish(int reader, IoVec source, boolean personal, long stamp) {
        if (reader == member || board.hasReleased()) {
            return board.ownSection();
        }
        if (reader != NAMED) {
            board.addReader(reader);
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

    private boolean endEagerly() {
        blocksRead = 0;
        awaitedRank = NOBODY;
        board.finishReading();
        return true;
    }

    private boolean endCall() {
        board.endCall();
        return true;
    }
}
