package io.muster.internal.lab.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SimulationTest {
    private static final Catalogue CATALOGUE = Catalogue.of(List.of());
    private static final double L = 700;
    private static final double O = 30;
    private static final double G = 0.25;
    private static final long BYTES = 1000;

    /** The textbook formulas count messages only. */
    private static final Costs COSTS = Costs.DEFAULTS
            .with(Map.of("inside.g", "10", "copy", "0", "reduce", "0", "piece", "0"))
            .with(Cost.INSIDE_LATENCY, L)
            .with(Cost.INSIDE_OVERHEAD, O)
            .with(Cost.INSIDE_BYTE, G);

    private static double message(long bytes) {
        return L + 2 * O + bytes * G;
    }

    private static Subject subject(Collective collective, String name) {
        return new Subject(CATALOGUE, collective, name, Map.of());
    }

    private static double nanos(String name, ModelCall call, Costs costs) {
        return Estimate.of(subject(call.collective(), name), call, costs).nanos();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void aBinomialBroadcastTakesLogPMessageTimes(int log) {
        assertThat(nanos("binomial_tree", ModelCall.of(Collective.BCAST, 1 << log, BYTES), COSTS))
                .isCloseTo(log * message(BYTES), within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7, 32})
    void aRingAllgatherTakesOneMessageTimeForEachOtherRank(int ranks) {
        assertThat(nanos("NTSLR", ModelCall.of(Collective.ALLGATHER, ranks, BYTES), COSTS))
                .isCloseTo((ranks - 1) * message(BYTES), within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 6})
    void bruckTakesLogPMessagesOfHalfTheBlocks(int log) {
        int ranks = 1 << log;
        assertThat(nanos("bruck", ModelCall.of(Collective.ALLTOALL, ranks, BYTES), COSTS))
                .isCloseTo(log * message(ranks / 2 * BYTES), within(1e-6));
        assertThat(nanos("bruck2phase", ModelCall.of(Collective.ALLTOALLV, ranks, BYTES), COSTS))
                .isCloseTo(log * (message(ranks / 2 * 8L) + message(ranks / 2 * BYTES)), within(1e-6));
    }

    @Test
    void messagesToOneRankQueueAtItsPort() {
        assertThat(nanos("default", ModelCall.of(Collective.GATHER, 9, BYTES), COSTS))
                .isCloseTo(message(BYTES) + 7 * (BYTES * G + 10), within(1e-6));
    }

    @Test
    void readersOfOneFlagDelayEachOther() {
        Costs costs = COSTS.with(Map.of("flag", "7", "reader", "11"));
        assertThat(nanos("release_gather", ModelCall.of(Collective.BCAST, 16, BYTES), costs))
                .isCloseTo(L + 2 * 7 + BYTES * G + 14 * 11, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({"2, inside", "2x1, cache", "2x1x1, numa", "2x1x1x1, socket"})
    void eachLevelHasItsCostsForStepsAndMessagesAlike(String shape, String level) {
        Costs costs = COSTS.with(Map.of(level + ".L", "5000", level + ".G", "3", "flag", "30"));
        for (String name : List.of("release_gather", "binomial_tree")) {
            assertThat(nanos(name, bcastOn(shape, 2, BYTES), costs)).isCloseTo(5060 + 3 * BYTES, within(1e-6));
        }
    }

    @Test
    void aFlatBroadcastCrossesBetweenTwoCachesOnceForEachReaderAndTheTopologysTreeOnce() {
        Map<String, String> free = new HashMap<>();
        Stream.of(Cost.values()).forEach(cost -> free.put(cost.toString(), cost == Cost.CACHE_BYTE ? "1" : "0"));
        Costs crossings = Costs.DEFAULTS.with(free);
        ModelCall call = bcastOn("2x8", 16, 1 << 20);
        assertThat(nanos("release_gather", call, crossings)).isEqualTo(8 << 20);
        assertThat(nanos("release_gather:tree=topology", call, crossings)).isEqualTo(1 << 20);
    }

    private static ModelCall bcastOn(String shape, int ranks, long bytes) {
        Topology topology = ModelCall.layout(ranks, Settings.of(Map.of("topology", shape)));
        return new ModelCall(Collective.BCAST, topology, 1, Sizes.uniform(bytes, 1), OpKind.BUILT_IN, false);
    }

    @Test
    void onlyMessagesBetweenNodesPayForTheNetwork() {
        ModelCall call = new ModelCall(
                Collective.BCAST, Topology.cliques(8, 2, true), 0, Sizes.uniform(BYTES, 1), OpKind.BUILT_IN, false);
        Costs costs = COSTS.with(Map.of("between.L", "9000", "between.o", "500", "between.G", "2"));
        assertThat(nanos("binomial_tree", call, costs))
                .isCloseTo(9000 + 2 * 500 + 2 * BYTES + 2 * message(BYTES), within(1e-6));
    }

    @Test
    void aFitFindsTheCostsBehindItsPointsAndKeepsThoseGiven() {
        List<Fit.Point> points = new ArrayList<>();
        for (long bytes = 8; bytes <= 1 << 20; bytes *= 8) {
            points.add(new Fit.Point(
                    subject(Collective.BCAST, "binomial_tree"),
                    ModelCall.of(Collective.BCAST, 2, bytes),
                    message(bytes)));
        }
        Fit fit = Fit.of(points, Map.of("inside.o", "30"));
        assertThat(fit.costs().get(Cost.INSIDE_LATENCY)).isCloseTo(L, within(0.05 * L));
        assertThat(fit.costs().get(Cost.INSIDE_BYTE)).isCloseTo(G, within(0.05 * G));
        assertThat(fit.costs().get(Cost.INSIDE_OVERHEAD)).isEqualTo(O);
        assertThat(fit.costs().get(Cost.BETWEEN_LATENCY)).isEqualTo(Costs.DEFAULTS.get(Cost.BETWEEN_LATENCY));
        assertThat(fit.errors()[points.size() - 1]).isLessThan(0.03);
    }
}
