package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.Request;
import io.muster.Span;
import java.util.ArrayDeque;
import java.util.Deque;

/** Sends a shuffle's messages without ever blocking, since two ranks that both blocked on a send would never read. */
final class ShuffleSender {
    private final Communicator ranks;
    private final Deque<Request> inFlight = new ArrayDeque<>();

    ShuffleSender(Communicator ranks) {
        this.ranks = ranks;
    }

    void send(int destination, int tag, Span payload) {
        inFlight.add(ranks.async().send(payload, destination, tag));
        while (!inFlight.isEmpty() && inFlight.element().test()) {
            inFlight.remove();
        }
    }

    /** Safe once this rank has nothing more to read. */
    void awaitAll() {
        while (!inFlight.isEmpty()) {
            inFlight.remove().await();
        }
    }
}
