package io.muster.internal.shm;

import io.muster.internal.os.Memory;
import io.muster.internal.os.Pieces;
import java.util.BitSet;

/**
 * The publish and pull cores: one member or all publish, and readers copy out what is meant for them. Each reader
 * starts at a different writer, and members take turns between writing and reading so that both overlap.
 */
public final class Exchange {
    /** In place of a member: every one. */
    public static final int ALL = -1;

    /** The most that is copied before the next turn. */
    private static final long TURN_BYTES = 32 << 10;

    private final Board board;
    private final Outbox outbox;
    private final Inbox inbox;

    /** The writers that are not yet read to the end, and how far each is. */
    private final int[] unread;

    private final long[] copied;
    private int unreadCount;
    private boolean reading;
    private boolean allWrite;
    private int ownSource;
    private long ownBytes;
    private long ownCopied;

    public Exchange(Board board) {
        this.board = board;
        outbox = new Outbox(board);
        inbox = new Inbox(board);
        unread = new int[board.members()];
        copied = new long[board.members()];
    }

    /**
     * Begins a call.
     *
     * @param personal whether a source has a block for each member, rather than one for all
     * @param target a block for each member if all write; else one
     */
    public void begin(int writer, int reader, boolean personal, Pieces source, Pieces target, long digest) {
        int me = board.member();
        int members = board.members();
        boolean writes = writer == ALL || writer == me;
        boolean reads = reader == ALL || reader == me;
        board.beginCall();
        outbox.begin(writes && reader != me, personal, true, digest);
        inbox.begin(personal, digest);
        reading = true;
        allWrite = writer == ALL;
        unreadCount = 0;
        if (reads && allWrite) {
            for (int back = 1; back < members; back++) {
                expect(me >= back ? me - back : me - back + members);
            }
        } else if (reads && !writes) {
            expect(writer);
        }
        ownCopied = 0;
        ownBytes = 0;
        if (reads && writes) {
            ownSource = personal ? me : 0;
            ownBytes = bytesToKeep(source, target, targetOf(me));
        }
    }

    /**
     * Does all that can be done without waiting; true once the call has ended.
     *
     * @throws Discord if a writer is in another call, or sends another length
     */
    public boolean advance(Pieces source, Pieces target) {
        while (true) {
            boolean moved = outbox.advance(source);
            moved |= ownCopied < ownBytes && copyOwn(source, target);
            moved |= reading && pull(target);
            if (!reading && ownCopied == ownBytes && outbox.isDone()) {
                return true;
            }
            if (!moved) {
                return false;
            }
        }
    }

    /** Adds the ranks that a stalled call waits for. Of those that have not published, the first is enough. */
    public void addAwaited(BitSet ranks) {
        boolean unseen = false;
        for (int index = 0; index < unreadCount; index++) {
            int writer = unread[index];
            if (inbox.hasSeen(writer) || !unseen) {
                ranks.set(board.rankOf(writer));
                unseen |= !inbox.hasSeen(writer);
            }
        }
        if (!outbox.isDone()) {
            ranks.set(board.slowestRank());
        }
    }

    private void expect(int writer) {
        inbox.expect(writer);
        copied[writer] = 0;
        unread[unreadCount++] = writer;
    }

    private int targetOf(int writer) {
        return allWrite ? writer : 0;
    }

    private long bytesToKeep(Pieces source, Pieces target, int ownTarget) {
        long bytes = source.length(ownSource);
        if (bytes != target.length(ownTarget)) {
            throw new Discord(board.rankOf(board.member()), bytes, target.length(ownTarget));
        }
        boolean inPlace = bytes == 0
                || (source.address(ownSource) == target.address(ownTarget)
                        && source.base(ownSource) == target.base(ownTarget));
        return inPlace ? 0 : bytes;
    }

    private boolean copyOwn(Pieces source, Pieces target) {
        int ownTarget = targetOf(board.member());
        long bytes = Math.min(TURN_BYTES, ownBytes - ownCopied);
        Memory.copy(
                source.base(ownSource),
                source.address(ownSource) + ownCopied,
                target.base(ownTarget),
                target.address(ownTarget) + ownCopied,
                bytes);
        ownCopied += bytes;
        return true;
    }

    private boolean pull(Pieces target) {
        boolean moved = false;
        long needed = Inbox.NOTHING_NEEDED;
        int kept = 0;
        for (int index = 0; index < unreadCount; index++) {
            int writer = unread[index];
            int block = targetOf(writer);
            long length = target.length(block);
            long done = copied[writer];
            if (inbox.sees(writer, length)) {
                long ready = Math.min(Math.min(length, done + TURN_BYTES), inbox.readyBytes(writer));
                if (ready > done) {
                    inbox.copyOut(writer, done, target.base(block), target.address(block) + done, ready - done);
                    done = ready;
                    copied[writer] = done;
                    moved = true;
                }
                if (done == length) {
                    moved = true;
                    continue;
                }
            }
            needed = Math.min(needed, inbox.neededFrom(writer, done));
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
