package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.CorePlacement;
import io.muster.internal.lab.bench.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** One algorithm at one point: its calls, and the rounds so far. */
final class TimedAlgorithm {
    private static final int SIGNIFICANT_DIGITS = 2;

    final String name;
    final TimedCall[] timedCalls;
    final Map<CorePlacement, List<Round>> rounds = new EnumMap<>(CorePlacement.class);

    /** The length of a round. */
    long iterations;

    private final Communicator world;
    private final Map<String, Long> countsBefore;
    private final Map<CorePlacement, Histogram> singleTimes = new EnumMap<>(CorePlacement.class);

    TimedAlgorithm(String name, Communicator world, TimedCall[] timedCalls) {
        this.name = name;
        this.world = world;
        this.timedCalls = timedCalls;
        this.countsBefore = world.algorithmCounts();
    }

    static Histogram histogram() {
        return new Histogram(Duration.ofDays(1).toNanos(), SIGNIFICANT_DIGITS);
    }

    void add(Round round) {
        rounds.computeIfAbsent(CorePlacement.of(round), cores -> new ArrayList<>())
                .add(round);
    }

    Histogram singleTimes(CorePlacement cores) {
        return singleTimes.computeIfAbsent(cores, unused -> histogram());
    }

    /** The algorithms that have run since this contender was made. */
    String ran() {
        return world.algorithmCounts().entrySet().stream()
                .filter(count -> count.getValue() > countsBefore.getOrDefault(count.getKey(), 0L))
                .map(count -> count.getKey().substring(count.getKey().indexOf('/') + 1))
                .collect(Collectors.joining("+"));
    }
}
