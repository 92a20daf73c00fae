package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.CorePlacement;
import io.muster.internal.lab.bench.Round;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** One algorithm at one point in one sweep: its calls, and the figures of its latest round. */
final class TimedAlgorithm {
    final TimedCall[] timedCalls;
    final PointRounds.Tally tally;
    final Histogram singles = PointRounds.histogram();

    double nanos;
    double overlap;

    private final Communicator world;
    private final Map<String, Long> countsBefore;

    TimedAlgorithm(Communicator world, TimedCall[] timedCalls, PointRounds.Tally tally) {
        this.world = world;
        this.timedCalls = timedCalls;
        this.tally = tally;
        this.countsBefore = world.algorithmCounts();
    }

    /** About as many as take so long, and a whole number for each root. */
    long iterationsIn(double seconds) {
        return Math.max(1, Math.round(seconds / tally.secondsEach / timedCalls.length)) * timedCalls.length;
    }

    /** Adds the latest round to the tally. */
    void keepRound(double hopBefore, double hopAfter) {
        Round round = Round.between(hopBefore, nanos, hopAfter);
        PointRounds.Placed placed = tally.in(CorePlacement.of(round));
        placed.rounds.add(round);
        placed.overlaps.add(overlap);
        placed.singles.add(singles);
    }

    /** Adds the algorithms that have run since this was made to the tally. */
    void keepCounts() {
        world.algorithmCounts().forEach((name, count) -> {
            if (count > countsBefore.getOrDefault(name, 0L)) {
                tally.ran.add(name.substring(name.indexOf('/') + 1));
            }
        });
    }
}
