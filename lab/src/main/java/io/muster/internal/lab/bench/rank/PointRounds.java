package io.muster.internal.lab.bench.rank;

import io.muster.internal.lab.bench.CorePlacement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.lab.bench.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.HdrHistogram.Histogram;

/** What one fork has found at one point so far. It outlasts the sweeps. */
final class PointRounds {
    /** The rounds of one contender in one placement. */
    static final class Placed {
        final List<Round> rounds = new ArrayList<>();
        final List<Double> overlaps = new ArrayList<>();
        final Histogram singles = histogram();
    }

    /** One contender's part. */
    static final class Tally {
        final Map<CorePlacement, Placed> byPlacement = new EnumMap<>(CorePlacement.class);
        final Set<String> ran = new LinkedHashSet<>();

        /** The least seconds that an iteration has taken, which sizes the rounds. */
        double secondsEach = Double.MAX_VALUE;

        Placed in(CorePlacement cores) {
            return byPlacement.computeIfAbsent(cores, unused -> new Placed());
        }
    }

    private static final int SIGNIFICANT_DIGITS = 2;

    final List<Skipped> skipped = new ArrayList<>();

    private final Point point;
    private final Map<String, Tally> tallies = new LinkedHashMap<>();

    PointRounds(Task task) {
        this.point = task.point();
        task.contenders().forEach(name -> tallies.put(name, new Tally()));
    }

    static Histogram histogram() {
        return new Histogram(Duration.ofDays(1).toNanos(), SIGNIFICANT_DIGITS);
    }

    Point point() {
        return point;
    }

    /** Those that have not been skipped, in the order of the task. */
    List<String> contenders() {
        return List.copyOf(tallies.keySet());
    }

    Tally of(String contender) {
        return Objects.requireNonNull(tallies.get(contender));
    }

    void skip(String contender, String reason) {
        tallies.remove(contender);
        skipped.add(new Skipped(point, contender, reason));
    }
}
