package io.muster.internal.lab.simulate;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Plurals;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Setting;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the results of {@code muster bench} into points for a {@link Fit}. */
public final class SavedRuns {
    /** The saved settings that shape a plan and mean the same on any machine. */
    private static final Set<String> KEPT_SETTINGS = Stream.of(
                    Settings.SELECTOR,
                    Settings.TOPOLOGY,
                    Settings.NUM_CLIQUES,
                    Settings.CLIQUES_BY_BLOCK,
                    Settings.TRANSPORT)
            .map(Setting::name)
            .collect(Collectors.toUnmodifiableSet());

    private SavedRuns() {}

    /**
     * The medians of the points at which exactly one of Muster's algorithms ran.
     *
     * @param source names the run in messages
     * @throws IllegalArgumentException if there are none, or the model cannot make the run's calls
     */
    public static List<Fit.Point> points(BenchResults results, Catalogue catalogue, String source) {
        BenchResults.Setup setup = results.setup();
        if (!setup.counts().equals(SyntheticTraffic.UNIFORM.label())
                || setup.buffers().equals("view")) {
            throw new IllegalArgumentException(source + " was measured with views or uneven counts, which a fit cannot"
                    + " repeat. Run muster bench with its default buffers and counts.");
        }
        if (results.rankCounts().stream().noneMatch(ranks -> isModelled(results, ranks))) {
            throw new IllegalArgumentException(source + " has "
                    + Plurals.count(results.rankCounts().stream().findFirst().orElse(0), "rank") + " on "
                    + Plurals.count(results.machine().nodes(), "node") + ". A fit needs 2 to " + World.MOST_RANKS
                    + " ranks.");
        }
        Map<String, String> settings = new HashMap<>(results.machine().settings());
        settings.keySet().retainAll(KEPT_SETTINGS);
        List<Fit.Point> points = new ArrayList<>();
        for (Ranking ranking : results.rankings()) {
            int ranks = ranking.point().ranks();
            Collective collective = ranking.point().benchmark().collective().orElse(null);
            if (collective == null || !isModelled(results, ranks)) {
                continue;
            }
            Topology topology = ModelCall.layout(ranks, Settings.of(settings));
            if (topology.nodes() != results.nodes(ranks)) {
                topology = Topology.cliques(ranks, results.nodes(ranks), true);
            }
            Sizes sizes = Sizes.ofBytes(ranking.point().bytes(), Sizes.Spread.UNIFORM);
            ModelCall call = new ModelCall(collective, topology, 0, sizes, OpKind.BUILT_IN, false);
            for (Score score : ranking.scores()) {
                if (!score.ran().isEmpty() && !score.ran().contains("+")) {
                    Subject subject = new Subject(catalogue, collective, score.ran(), settings);
                    points.add(new Fit.Point(subject, call, score.medianNanos()));
                }
            }
        }
        if (points.isEmpty()) {
            throw new IllegalArgumentException(
                    source + " has no measurement of a single algorithm. Run muster bench with --algorithm.");
        }
        return points;
    }

    private static boolean isModelled(BenchResults results, int ranks) {
        return ranks >= 2 && ranks <= World.MOST_RANKS && results.nodes(ranks) >= 1;
    }
}
