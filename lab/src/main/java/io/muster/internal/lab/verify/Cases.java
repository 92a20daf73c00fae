package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Sizes.Spread;
import io.muster.internal.os.Place;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.MachineShape;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The calls that check one collective at one number of ranks. The full product of their traits would take hours, so
 * each trait goes round in a period of its own. The periods are coprime, and the turn runs on from one number of
 * ranks to the next.
 */
final class Cases {
    /** Above this, plans are so long that a few cases must do. */
    static final int MOST_RANKS_IN_FULL = 64;

    private static final int LEAST_ROUNDS = 23;
    private static final int ROUNDS_AT_SCALE = 2;
    private static final List<OpKind> OPS = List.of(
            OpKind.BUILT_IN, OpKind.NON_COMMUTATIVE, OpKind.COMMUTATIVE, OpKind.LEFT_FOLD, OpKind.NON_COMMUTATIVE);
    private static final int[] UNIT_BYTES = {8, 1, 24, 4, 8, 1000, 2, 12, 8, 3 * BoardStep.LARGEST_RECORD, 4};
    private static final List<Spread> SPREADS = List.of(
            Spread.RANDOM, Spread.UNIFORM, Spread.SPARSE, Spread.RANDOM, Spread.ZIPF, Spread.UNIFORM, Spread.RANDOM);

    /** Where a node's n-th rank is: in a small machine, in a large one, scattered with some unbound, or nowhere. */
    private static final List<IntFunction<Place>> PLACEMENTS = List.of(
            new MachineShape(1, 2, 2, 3)::placeOf,
            new MachineShape(2, 2, 4, 8)::placeOf,
            nth -> nth % 5 == 3 ? Place.UNBOUND : new MachineShape(2, 1, 3, 2).placeOf(7 * nth),
            nth -> Place.UNBOUND);

    private final Collective collective;
    private final int ranks;
    private final Topology oneNode;
    private final List<Topology> layouts = new ArrayList<>();

    Cases(Collective collective, int ranks) {
        this.collective = collective;
        this.ranks = ranks;
        oneNode = Topology.oneNode(ranks);
        int[] divisors = IntStream.rangeClosed(2, ranks)
                .filter(nodes -> ranks % nodes == 0)
                .toArray();
        for (int nodes : divisors) {
            layouts.add(Topology.cliques(ranks, nodes, true));
        }
        for (int nodes = 2; nodes <= 4; nodes++) {
            layouts.add(Topology.cliques(ranks, nodes, false));
            layouts.add(Topology.cliques(ranks, nodes + 1, true));
        }
        layouts.add(new Topology(
                IntStream.range(0, ranks).map(Integer::numberOfLeadingZeros).toArray()));
        layouts.add(
                new Topology(IntStream.range(0, ranks).map(Integer::bitCount).toArray()));
    }

    /** Each round has a case on one node, then one on several. */
    int count() {
        return 2 * (ranks > MOST_RANKS_IN_FULL ? ROUNDS_AT_SCALE : Math.max(LEAST_ROUNDS, ranks));
    }

    /** A case's index fixes its root and whether it has one node. The turn decides the rest. */
    ModelCall call(int index, int turn) {
        int root = ranks > MOST_RANKS_IN_FULL ? index * (ranks - 1) / (count() - 1) : index / 2 % ranks;
        Topology nodes = index % 2 == 0 ? oneNode : layouts.get(turn % 29 % layouts.size());
        Topology topology = nodes.placed(PLACEMENTS.get(turn % 31 % PLACEMENTS.size()));
        return new ModelCall(collective, topology, root, sizes(turn), OPS.get(turn % OPS.size()), turn % 3 == 1);
    }

    /** Counts of nothing, one, about the number of ranks, and several segments of each usual length. */
    Sizes sizes(int turn) {
        int unit = UNIT_BYTES[turn % UNIT_BYTES.length];
        long[] units = {
            1,
            ranks + 1,
            3_000 / unit + 1,
            0,
            2L * ranks + 3,
            20_000 / unit + 1,
            ranks - 1,
            300 / unit + 1,
            ranks,
            2,
            ranks <= MOST_RANKS_IN_FULL ? longestBytes(turn) / unit + 1 : 3,
            7,
            9_000 / unit + 1
        };
        return new Sizes(units[turn % units.length], unit, SPREADS.get(turn % SPREADS.size()));
    }

    private long longestBytes(int turn) {
        return switch (turn / 2 % 4) {
            case 0 -> 70_000;
            case 1 -> 140_000;
            case 2 -> 400_000;
            default -> 1_100_000L * (collective == Collective.ALLREDUCE ? 2 * ranks : 1);
        };
    }
}
