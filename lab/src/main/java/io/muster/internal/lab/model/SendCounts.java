package io.muster.internal.lab.model;

/** What each rank sends in one call. A write to the board counts once, however many read it. */
public final class SendCounts implements Observer {
    private final long[] messages;
    private final long[] blocks;
    private final long[] bytes;
    private final long[] boardSteps;

    public SendCounts(int ranks) {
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
    public void posted(PostedTransfer transfer) {
        if (transfer.isSend()) {
            messages[transfer.rank()]++;
            blocks[transfer.rank()] += transfer.blocks();
            bytes[transfer.rank()] += transfer.ranges().bytes();
        }
    }

    @Override
    public void exchanged(BoardExchange exchange) {
        for (int member = 0; member < exchange.size(); member++) {
            boardSteps[exchange.rank(member)]++;
            if (exchange.publishes(member)) {
                blocks[exchange.rank(member)] += exchange.source(member).count();
                bytes[exchange.rank(member)] += exchange.source(member).bytes();
            }
        }
    }
}
