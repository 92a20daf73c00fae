package io.muster.tests.protocols;

import io.muster.internal.shm.board.StreamingCopy;

/** One member's side of a run of bcasts from member 0. */
final class Bcaster {
    private static final int POLLS = 100;

    private final StreamingCopy exchange;
    private final Payload payload;
    private final boolean root;
    private long digest;
    private boolean ended;

    Bcaster(Pair pair, int rank, int mostWords) {
        exchange = pair.exchange(rank);
        payload = new Payload(mostWords);
        root = rank == 0;
    }

    void begin(int polls) {
        payload.next();
        if (root) {
            payload.fill();
        }
        ended = exchange.start(0, StreamingCopy.ALL, false, payload.pieces, payload.pieces, ++digest, polls);
    }

    boolean advance() {
        ended = ended || exchange.advance(payload.pieces, payload.pieces);
        return ended;
    }

    /** Makes one whole call; true if the data is right. */
    boolean call() {
        begin(POLLS);
        while (!advance()) {
            Thread.yield();
        }
        return payload.isIntact();
    }
}
