package io.muster.internal.lab.tune;

import io.muster.internal.lab.bench.CorePlacement;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Ranking;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** How much slower than the best each contender is, as a factor. */
final class Slowdowns {
    private Slowdowns() {}

    /**
     * A lenient estimate from a few short rounds: a stall only ever adds time, so it takes each one's fastest round, in
     * the placement that suits it best.
     */
    static Map<String, Double> atFirstSight(List<Measurement> measurements) {
        return overPoints(measurements, atPoint -> {
            Map<String, Double> pooled = ofFastestRounds(atPoint);
            Map<String, Double> placed = new HashMap<>();
            Ranking.grouped(atPoint, Measurement::cores).forEach((cores, together) -> {
                Map<String, Double> slowdowns = ofFastestRounds(together);
                // Among a few that happened to share a placement, even a slow one may be the best.
                if (cores != CorePlacement.MIXED && 2 * slowdowns.size() > pooled.size()) {
                    slowdowns.forEach((name, slowdown) -> placed.merge(name, slowdown, Math::min));
                }
            });
            pooled.putAll(placed);
            return pooled;
        });
    }

    /** By medians, in the placement that suits each one least. */
    static Map<String, Double> atWorst(List<Measurement> measurements) {
        return overPoints(measurements, Slowdowns::ofMedians);
    }

    private static Map<String, Double> ofMedians(List<Measurement> atPoint) {
        List<Ranking> placed = Ranking.inEachPlacement(atPoint);
        Map<String, Double> slowdowns = new LinkedHashMap<>();
        for (Ranking ranking : placed.isEmpty() ? Ranking.onePerPoint(atPoint) : placed) {
            ranking.scores().forEach(score -> slowdowns.merge(score.contender(), ranking.slowdown(score), Math::max));
        }
        return slowdowns;
    }

    private static Map<String, Double> ofFastestRounds(List<Measurement> measurements) {
        Map<String, Double> nanos = new LinkedHashMap<>();
        for (Measurement measurement : measurements) {
            measurement.rounds().forEach(round -> nanos.merge(measurement.contender(), round.nanos(), Math::min));
        }
        double best = Collections.min(nanos.values());
        nanos.replaceAll((name, own) -> own / best);
        return nanos;
    }

    /** The geometric mean over the points, relative to the contender with the least. */
    private static Map<String, Double> overPoints(
            List<Measurement> measurements, Function<List<Measurement>, Map<String, Double>> atOnePoint) {
        Collection<List<Measurement>> points =
                Ranking.grouped(measurements, Measurement::point).values();
        Map<String, Double> means = new LinkedHashMap<>();
        for (List<Measurement> atPoint : points) {
            atOnePoint
                    .apply(atPoint)
                    .forEach((name, slowdown) ->
                            means.merge(name, Math.pow(slowdown, 1.0 / points.size()), (one, other) -> one * other));
        }
        double least = means.values().stream().min(Comparator.naturalOrder()).orElse(1.0);
        means.replaceAll((name, mean) -> mean / least);
        return means;
    }
}
