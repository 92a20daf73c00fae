package io.muster.internal.launcher.node;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * Readings of another host's clock. Each is taken to have been made half way through its round trip, so the quickest is
 * the truest. The quickest of the first ones and of the latest ones give the drift.
 */
final class ClockSamples {
    private static final int WINDOW = 32;

    /** Over less time, the error of the readings outweighs the drift. */
    private static final long SHORTEST_SPAN_NANOS = 30_000_000_000L;

    private static final Comparator<Sample> QUICKEST = Comparator.comparingLong(Sample::roundTrip);

    private record Sample(long hostTime, long launcherTime, long roundTrip) {}

    private final List<Sample> first = new ArrayList<>();
    private final Deque<Sample> latest = new ArrayDeque<>();

    void add(long askedAt, long hostTime, long answeredAt) {
        Sample sample = new Sample(hostTime, askedAt + (answeredAt - askedAt) / 2, answeredAt - askedAt);
        if (needsMore()) first.add(sample);
        if (latest.size() == WINDOW) latest.remove();
        latest.add(sample);
    }

    /** Whether the next reading is wanted at once. */
    boolean needsMore() {
        return first.size() < WINDOW;
    }

    HostClock estimate() {
        if (first.isEmpty()) return HostClock.SAME;
        Sample early = Collections.min(first, QUICKEST);
        Sample late = Collections.min(latest, QUICKEST);
        long span = late.hostTime - early.hostTime;
        double drift = span < SHORTEST_SPAN_NANOS ? 0 : (late.launcherTime - early.launcherTime - span) / (double) span;
        return new HostClock(early.hostTime, early.launcherTime, drift);
    }
}
