package io.muster.internal.algorithms;

import static io.muster.spi.SharedMemorySteps.NO_PARENT;

import io.muster.internal.os.Place;
import io.muster.internal.plan.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A tree over the ranks of one node, along which release_gather runs. Ranks are counted round from its root. */
final class FlagTree {
    enum Kind {
        FLAT,
        KARY,
        KNOMIAL,
        /** One rank leads each socket, NUMA node and cache. The leaders within one part form a k-ary tree. */
        TOPOLOGY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final List<ToIntFunction<Place>> LEVELS = List.of(Place::socket, Place::numaNode, Place::cache);

    private final Topology topology;
    private final int radix;
    private final int[] parents;

    FlagTree(Topology topology, int root, Kind kind, int radix) {
        this.topology = topology;
        this.radix = radix;
        int size = topology.ranks();
        parents = new int[size];
        parents[root] = NO_PARENT;
        List<Integer> ranks =
                IntStream.range(0, size).mapToObj(nth -> (root + nth) % size).toList();
        switch (kind) {
            case FLAT -> link(ranks, position -> 0);
            case KARY -> linkKary(ranks);
            case KNOMIAL -> link(ranks, position -> Shape.knomialParent(position, radix));
            case TOPOLOGY -> linkParts(ranks, 0);
        }
    }

    int parentOf(int rank) {
        return parents[rank];
    }

    int[] childrenOf(int rank) {
        return IntStream.range(0, parents.length)
                .filter(other -> parents[other] == rank)
                .toArray();
    }

    /** Whether each subtree is a run of consecutive ranks, so that folding up the tree keeps rank order. */
    boolean keepsRankOrder() {
        int[] sizes = new int[parents.length];
        int[] lowest = new int[parents.length];
        Arrays.fill(lowest, Integer.MAX_VALUE);
        for (int rank = 0; rank < parents.length; rank++) {
            for (int above = rank; above != NO_PARENT; above = parents[above]) {
                lowest[above] = Math.min(lowest[above], rank);
                if (lowest[above] + sizes[above]++ != rank) {
                    return false;
                }
            }
        }
        return true;
    }

    /** The first of the ranks leads them, and so leads its own part at every level below. */
    private void linkParts(List<Integer> ranks, int level) {
        if (level == LEVELS.size()) {
            linkKary(ranks);
            return;
        }
        Map<Integer, List<Integer>> parts = new LinkedHashMap<>();
        for (int rank : ranks) {
            parts.computeIfAbsent(LEVELS.get(level).applyAsInt(topology.placeOf(rank)), part -> new ArrayList<>())
                    .add(rank);
        }
        linkKary(parts.values().stream().map(part -> part.get(0)).toList());
        parts.values().forEach(part -> linkParts(part, level + 1));
    }

    private void linkKary(List<Integer> ranks) {
        link(ranks, position -> Shape.karyParent(position, radix));
    }

    private void link(List<Integer> ranks, IntUnaryOperator parentOfPosition) {
        for (int position = 1; position < ranks.size(); position++) {
            parents[ranks.get(position)] = ranks.get(parentOfPosition.applyAsInt(position));
        }
    }
}
