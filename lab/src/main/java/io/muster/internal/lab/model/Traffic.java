package io.muster.internal.lab.model;

/** What each rank sends in one call. A write to the board counts once, however many read it. */
public final class Traffic implements Observer {
    private final long[] messages;
    private final long[] blocks;
    private final long[] bytes;
    private final long[] boardSteps;

    public Traffic(int ranks) {
        messages = new long[ranks];
        blocks = new long[ranks];
        bytes = new long[ranks];
        boardSteps = new long[ranks];
    }

    public long messages(int rank) {
        return messages[rank];
    }

    /** The blocks of the slices sent. */
    public long blocks(int rank) {
        return blocks[rank];
    }

    public long bytes(int rank) {
        return bytes[rank];
    }

    public long boardSteps(int rank) {
        return boardSteps[rank];
    }

    @Override
    public void posted(Post post) {
        if (post.isSend()) {
            messages[post.rank()]++;
            blocks[post.rank()] += post.blocks();
            bytes[post.rank()] += post.ranges().bytes();
        }
    }

    @Override
    public void met(Meeting meeting) {
        for (int member = 0; member < meeting.size(); member++) {
            boardSteps[meeting.rank(member)]++;
            blocks[meeting.rank(member)] += meeting.source(member).count();
            bytes[meeting.rank(member)] += meeting.source(member).bytes();
        }
    }
}
