package io.muster.tests.protocols;

import io.muster.internal.shm.Exchange;

/** One member's side of a run of bcasts from member 0. */
final class Bcaster {
    private final Exchange exchange;
    private final Payload payload;
    private final boolean root;
    private long digest;

    Bcaster(Pair pair, int rank, int mostWords) {
        exchange = pair.exchange(rank);
        payload = new Payload(mostWords);
        root = rank == 0;
    }

    void begin() {
        payload.next();
        if (root) {
            payload.fill();
        }
        exchange.begin(0, Exchange.ALL, false, payload.pieces, payload.pieces, ++digest);
    }

    boolean advance() {
        return exchange.advance(payload.pieces, payload.pieces);
    }

    /** Makes one whole call; true if the data is right. */
    boolean call() {
        begin();
        while (!advance()) {
            Thread.yield();
        }
        return payload.isIntact();
    }
}
