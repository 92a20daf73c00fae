package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.Cores;
import io.muster.internal.lab.bench.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** One algorithm at one point: its calls, and the rounds so far. */
final class Contender {
    private static final int SIGNIFICANT_DIGITS = 2;

    final String name;
    final Turn[] turns;
    final Map<Cores, List<Round>> rounds = new EnumMap<>(Cores.class);

    /** The length of a round. */
    long iterations;

    private final Communicator world;
    private final Map<String, Long> countsBefore;
    private final Map<Cores, Histogram> singleTimes = new EnumMap<>(Cores.class);

    Contender(String name, Communicator world, Turn[] turns) {
        this.name = name;
        this.world = world;
        this.turns = turns;
        this.countsBefore = world.algorithmCounts();
    }

    static Histogram histogram() {
        return new Histogram(Duration.ofDays(1).toNanos(), SIGNIFICANT_DIGITS);
    }

    void add(Round round) {
        rounds.computeIfAbsent(Cores.of(round), cores -> new ArrayList<>()).add(round);
    }

    Histogram singleTimes(Cores cores) {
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
