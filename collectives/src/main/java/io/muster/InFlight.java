package io.muster;

import java.util.ArrayList;
import java.util.List;

/** Keeps the memory of started requests alive and unreleased until they end, even if the program drops them. */
final class InFlight {
    static final int ABSENT = -1;

    private static final int FEWEST_TO_SWEEP = 16;

    private final List<Request> requests = new ArrayList<>();
    private int sweepAt = FEWEST_TO_SWEEP;

    void add(Request request) {
        if (requests.size() >= sweepAt) {
            sweep();
        }
        Span[] spans = request.work.spans();
        int held = 0;
        try {
            for (; held < spans.length; held++) {
                spans[held].storage.hold();
            }
        } catch (IllegalArgumentException closed) {
            while (held > 0) {
                spans[--held].storage.drop();
            }
            throw closed;
        }
        request.place = requests.size();
        requests.add(request);
    }

    void remove(Request request) {
        if (request.place == ABSENT) {
            return;
        }
        Request last = requests.remove(requests.size() - 1);
        if (last != request) {
            last.place = request.place;
            requests.set(last.place, last);
        }
        request.place = ABSENT;
        for (Span span : request.work.spans()) {
            span.storage.drop();
        }
    }

    /** Lets go of the requests that have ended without being awaited. */
    private void sweep() {
        for (int place = requests.size() - 1; place >= 0; place--) {
            if (requests.get(place).work.isDone()) {
                remove(requests.get(place));
            }
        }
        sweepAt = Math.max(FEWEST_TO_SWEEP, 2 * requests.size());
    }
}
