package io.muster.tests.protocols;

import io.muster.internal.shm.board.BoardCollectives;

/** One member's side of a run of bcasts from member 0. */
final class Bcaster {
    private static final int POLLS = 100;

    private final BoardCollectives board;
    private final Payload payload;
    private final boolean root;
    private long digest;
    private boolean ended;

    Bcaster(Pair pair, int rank, int mostWords) {
        board = pair.board(rank);
        payload = new Payload(mostWords);
        root = rank == 0;
    }

    void begin(int polls) {
        payload.next();
        if (root) {
            payload.fill();
        }
        digest++;
        ended = step(polls);
    }

    boolean advance() {
        ended = ended || step(0);
        return ended;
    }

    private boolean step(int polls) {
        return board.copy(0, BoardCollectives.ALL, false, payload.pieces, payload.pieces, digest, polls);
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
