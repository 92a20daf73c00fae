package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.util.BitSet;

/**
 * A copy step whose blocks stream through the slots, or are read by reference. Each reader starts at a different
 * writer, and members take turns between writing and reading so that both overlap.
 */
final class StreamingCopy {
    private final Board board;
    private final StreamWriter output;
    private final StreamReader input;

    /** The writers that are not yet read to the end, and how far each is. */
    private final int[] unread;

    private final long[] copied;
    private int unreadCount;
    private boolean reading;
    private boolean allWrite;
    private int ownSource;
    private long ownBytes;
    private long ownCopied;

    StreamingCopy(Board board) {
        this.board = board;
        output = new StreamWriter(board);
        input = new StreamReader(board);
        unread = new int[board.members()];
        copied = new long[board.members()];
    }

    /** Begins a step, with the arguments of {@link BoardCollectives#copy}. */
    void begin(int writer, int reader, boolean personal, IoVec source, IoVec target, long stamp) {
        int me = board.member();
        allWrite = writer == Board.ALL;
        boolean writes = allWrite || writer == me;
        boolean reads = reader == Board.ALL || reader == me;
        output.begin(writes && reader != me && !board.hasReleased(), personal, true, !allWrite || !reads, stamp);
        input.begin(personal, stamp);
        reading = true;
        unreadCount = 0;
        int writers = !reads ? 0 : allWrite ? board.members() - 1 : writes ? 0 : 1;
        for (int nth = 0; nth < writers; nth++) {
            expect(allWrite ? board.writerOf(nth) : writer);
        }
        ownSource = personal ? me : 0;
        ownBytes = reads && writes ? bytesForSelf(source, target) : 0;
        ownCopied = 0;
    }

    /**
     * Does all that can be done without waiting; true once the step has ended.
     *
     * @throws Mismatch if a writer is in another call, or sends another length
     */
    boolean advance(IoVec source, IoVec target) {
        while (true) {
            boolean moved = output.advance(source);
            // A lone writer serves its readers first, so that they copy while it does.
            moved |= ownCopied < ownBytes && (allWrite || !moved) && copyOwn(source, target);
            moved |= reading && pull(target);

            if (!reading && ownCopied == ownBytes && output.isDone()) {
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

    /** Adds the ranks that a stalled call waits for. Of those that have not published, the first is enough. */
    void addAwaited(BitSet ranks) {
        boolean unseen = false;
        for (int index = 0; index < unreadCount; index++) {
            int writer = unread[index];
            if (input.hasSeen(writer) || !unseen) {
                ranks.set(board.rankOf(writer));
                unseen |= !input.hasSeen(writer);
            }
        }
        if (!output.isDone()) {
            ranks.set(board.slowestRank());
        }
    }

    private void expect(int writer) {
        input.expect(writer);
        copied[writer] = 0;
        unread[unreadCount++] = writer;
    }

    private int targetOf(int writer) {
        return allWrite ? writer : 0;
    }

    private long bytesForSelf(IoVec source, IoVec target) {
        int ownTarget = targetOf(board.member());
        long bytes = source.length(ownSource);
        if (bytes != target.length(ownTarget)) {
            throw new Mismatch(board.rankOf(board.member()), bytes, target.length(ownTarget));
        }
        return bytes == 0 || source.isSame(ownSource, target, ownTarget) ? 0 : bytes;
    }

    private boolean copyOwn(IoVec source, IoVec target) {
        int ownTarget = targetOf(board.member());
        long bytes = Math.min(StreamWriter.TURN_BYTES, ownBytes - ownCopied);
        Memory.copy(
                source.base(ownSource),
                source.address(ownSource) + ownCopied,
                target.base(ownTarget),
                target.address(ownTarget) + ownCopied,
                bytes);
        ownCopied += bytes;
        return true;
    }

    private boolean pull(IoVec target) {
        boolean moved = false;
        long needed = StreamReader.NOTHING_NEEDED;
        int kept = 0;
        for (int index = 0; index < unreadCount; index++) {
            int writer = unread[index];
            int block = targetOf(writer);
            long length = target.length(block);
            long done = copied[writer];
            if (input.sees(writer, length)) {
                long ready = Math.min(Math.min(length, done + StreamWriter.TURN_BYTES), input.readyBytes(writer));
                if (ready > done) {
                    input.copyOut(writer, done, target.base(block), target.address(block) + done, ready - done);
                    done = ready;
                    copied[writer] = done;
                    moved = true;
                }
                if (done == length) {
                    moved = true;
                    continue;
                }
            }
            needed = Math.min(needed, input.neededFrom(writer, done));
            unread[kept++] = writer;
        }
        unreadCount = kept;
        if (kept == 0) {
            reading = false;
            board.finishReading();
            return true;
        }
        board.readUpTo(needed, moved);
        return moved;
    }
}
