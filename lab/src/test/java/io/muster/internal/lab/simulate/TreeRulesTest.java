package io.muster.internal.lab.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built-in rules above 8 ranks follow the simulator. If the model changes, this tells where they no longer do. */
@Timeout(120)
class TreeRulesTest {
    private static final Catalogue CATALOGUE = Catalogue.of(List.of());

    /** A few rules serve all machines, so they cannot pick the best at every point. */
    private static final double MOST_LOSS = 1.5;

    @ParameterizedTest
    @CsvSource({"BARRIER, slots", "BCAST, release_gather", "REDUCE, sliced", "ALLREDUCE, sliced"})
    void theRulesPickNearlyTheBestSharedMemoryAlgorithm(Collective collective, String other) {
        List<Subject> candidates = new ArrayList<>(List.of(subject(collective, other)));
        for (String tree : List.of("flat", "knomial:radix=4", "knomial", "topology:radix=4", "topology")) {
            candidates.add(subject(collective, "release_gather:tree=" + tree));
        }
        List<String> losses = new ArrayList<>();
        for (ModelCall call : calls(collective)) {
            Estimate picked = Estimate.of(subject(collective, "tuned"), call, Costs.DEFAULTS);
            for (Subject candidate : candidates) {
                double loss = picked.nanos()
                        / Estimate.of(candidate, call, Costs.DEFAULTS).nanos();
                if (loss > MOST_LOSS) losses.add(call + ": " + picked.ran() + " / " + candidate.name() + " = " + loss);
            }
        }
        assertThat(losses).isEmpty();
    }

    private static List<ModelCall> calls(Collective collective) {
        List<ModelCall> calls = new ArrayList<>();
        for (String shape : List.of("", "2x1x8x8")) {
            for (int ranks : new int[] {12, 32, 128}) {
                Topology topology = ModelCall.layout(ranks, Settings.of(Map.of("topology", shape)));
                for (long longs : collective == Collective.BARRIER ? new long[1] : new long[] {1, 64, 512, 32 << 10}) {
                    calls.add(new ModelCall(collective, topology, 0, Sizes.uniform(longs, 8), OpKind.BUILT_IN, false));
                }
            }
        }
        return calls;
    }

    private static Subject subject(Collective collective, String name) {
        return new Subject(CATALOGUE, collective, name, Map.of());
    }
}
