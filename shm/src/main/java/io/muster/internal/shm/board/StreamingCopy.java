package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.util.BitSet;

/**
 * The publish and pull cores: one member or all publish, and readers copy out what is meant for them. Each reader
 * starts at a different writer, and members take turns between writing and reading so that both overlap.
 */
public final class StreamingCopy {
    /** In place of a member: every one. */
    public static final int ALL = -1;

    private final Board board;
    private final ShortBlocks shortBlocks;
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

    public StreamingCopy(Board board) {
        this.board = board;
        shortBlocks = new ShortBlocks(board);
        output = new StreamWriter(board);
        input = new StreamReader(board);
        unread = new int[board.members()];
        copied = new long[board.members()];
    }

    /**
     * Begins a call, and takes it as far as {@link #advance} would; true if it has ended. Short blocks take a way that
     * keeps no state.
     *
     * @param personal whether a source has a block for each member, rather than one for all
     * @param target a block for each member if all write; else one
     * @param polls how often to look for a writer of a short block before giving up
     */
    public boolean start(int writer, int reader, boolean personal, IoVec source, IoVec target, long digest, int polls) {
        int me = board.member();
        boolean writes = writer == ALL || writer == me;
        boolean reads = reader == ALL || reader == me;
        boolean published = !writes || reader == me || shortBlocks.publish(source, personal, digest);
        long ownLeft = reads && writes ? keepIfShort(source, personal ? me : 0, target, writer == ALL ? me : 0) : 0;
        int writers = !reads ? 0 : writer == ALL ? board.members() - 1 : writes ? 0 : 1;
        int read = 0;
        if (published && ownLeft == 0) {
            // Not a counted loop, which the compiler would lay out for many rounds at the cost of the first.
            while (read != writers && tryWhole(writer, read, personal, target, digest, polls)) {
                read = Math.incrementExact(read);
            }
            if (read == writers) {
                board.finishReading();
                return board.endCall();
            }
        }

        output.begin(!published, personal, true, writer != ALL || !reads, digest);
        input.begin(personal, digest);
        beginStreaming(writer, read, writers, personal ? me : 0, ownLeft);
        return advance(source, target);
    }

    private void beginStreaming(int writer, int read, int writers, int ownBlock, long ownLeft) {
        reading = true;
        allWrite = writer == ALL;
        unreadCount = 0;
        for (int nth = read; nth < writers; nth++) {
            expect(nthWriter(writer, nth));
        }
        ownSource = ownBlock;
        ownBytes = ownLeft;
        ownCopied = 0;
    }

    /**
     * Does all that can be done without waiting; true once the call has ended.
     *
     * @throws Mismatch if a writer is in another call, or sends another length
     */
    public boolean advance(IoVec source, IoVec target) {
        while (true) {
            boolean moved = output.advance(source);
            // A lone writer serves its readers first, so that they copy while it does.
            moved |= ownCopied < ownBytes && (allWrite || !moved) && copyOwn(source, target);
            moved |= reading && pull(target);

            if (!reading && ownCopied == ownBytes && output.isDone()) {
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

    /** Adds the ranks that a stalled call waits for. Of those that have not published, the first is enough. */
    public void addAwaited(BitSet ranks) {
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

    private int nthWriter(int writer, int nth) {
        return writer == ALL ? board.writerOf(nth) : writer;
    }

    private boolean tryWhole(int writers, int nth, boolean personal, IoVec target, long digest, int polls) {
        int writer = nthWriter(writers, nth);
        int block = writers == ALL ? writer : 0;
        long length = target.length(block);
        return length == 0
                ? shortBlocks.read(writer, personal, null, 0, 0, digest, polls)
                : shortBlocks.read(writer, personal, target.base(block), target.address(block), length, digest, polls);
    }

    /** Copies this member's block for itself if it is short, and returns the bytes that are still to copy. */
    private long keepIfShort(IoVec source, int from, IoVec target, int to) {
        long bytes = source.length(from);
        if (bytes != target.length(to)) {
            throw new Mismatch(board.rankOf(board.member()), bytes, target.length(to));
        }
        if (bytes == 0 || (source.address(from) == target.address(to) && source.base(from) == target.base(to))) {
            return 0;
        }
        if (bytes > ShortBlocks.MOST_BYTES) {
            return bytes;
        }
        Memory.copy(source.base(from), source.address(from), target.base(to), target.address(to), bytes);
        return 0;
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
