package io.muster.internal.plan;

import io.muster.internal.os.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Which ranks of a group share a node, and where on it each runs. Nodes are numbered in the order of their lowest
 * ranks, the leaders.
 */
public final class Topology {
    private final int[] nodeOf;
    private final int[][] members;
    private final boolean consecutive;
    private final int mostRanksPerNode;
    private final Place[] places;
    private final int mostCachesPerNode;

    /** Ranks with equal labels share a node. None is bound. */
    public Topology(int[] labels) {
        this(labels, Collections.nCopies(labels.length, Place.UNBOUND).toArray(new Place[0]));
    }

    public Topology(int[] labels, Place[] places) {
        this.places = places.clone();
        Map<Integer, List<Integer>> byLabel = new LinkedHashMap<>();
        for (int rank = 0; rank < labels.length; rank++) {
            byLabel.computeIfAbsent(labels[rank], label -> new ArrayList<>()).add(rank);
        }
        members = byLabel.values().stream()
                .map(ranks -> ranks.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
        nodeOf = new int[labels.length];
        for (int node = 0; node < members.length; node++) {
            for (int rank : members[node]) {
                nodeOf[rank] = node;
            }
        }
        consecutive = Arrays.stream(members).allMatch(ranks -> ranks[ranks.length - 1] - ranks[0] == ranks.length - 1);
        mostRanksPerNode =
                Arrays.stream(members).mapToInt(ranks -> ranks.length).max().orElse(0);
        int mostCaches = 1;
        for (int[] ranks : members) {
            BitSet caches = new BitSet();
            for (int rank : ranks) {
                if (places[rank].cache() != Place.ANY) {
                    caches.set(places[rank].cache());
                }
            }
            mostCaches = Math.max(mostCaches, caches.cardinality());
        }
        mostCachesPerNode = mostCaches;
    }

    public static Topology oneNode(int ranks) {
        return new Topology(new int[ranks]);
    }

    /** Rank i on node i mod k or, by block, consecutive ranks with the first nodes one larger. */
    public static Topology cliques(int ranks, int nodes, boolean byBlock) {
        int small = ranks / nodes;
        int inLargeNodes = ranks % nodes * (small + 1);
        IntUnaryOperator blocks =
                rank -> rank < inLargeNodes ? rank / (small + 1) : ranks % nodes + (rank - inLargeNodes) / small;
        return new Topology(IntStream.range(0, ranks)
                .map(byBlock ? blocks : rank -> rank % nodes)
                .toArray());
    }

    /** The topology of some of the ranks, renumbered in the order given. */
    public Topology subset(int[] ranks) {
        int[] labels = new int[ranks.length];
        Place[] theirs = new Place[ranks.length];
        for (int index = 0; index < ranks.length; index++) {
            labels[index] = nodeOf[ranks[index]];
            theirs[index] = places[ranks[index]];
        }
        return new Topology(labels, theirs);
    }

    /** The same nodes, with the n-th rank of each at the place that a function gives for n. */
    public Topology placed(IntFunction<Place> placeOfNth) {
        Place[] given = new Place[ranks()];
        for (int[] ranks : members) {
            for (int nth = 0; nth < ranks.length; nth++) {
                given[ranks[nth]] = placeOfNth.apply(nth);
            }
        }
        return new Topology(nodeOf, given);
    }

    /** The same places, with the nodes that these labels make. */
    public Topology regrouped(int[] labels) {
        return new Topology(labels, places);
    }

    public int ranks() {
        return nodeOf.length;
    }

    public int nodes() {
        return members.length;
    }

    public int mostRanksPerNode() {
        return mostRanksPerNode;
    }

    /** The most last-level caches to which the ranks of one node are bound; at least 1. */
    public int mostCachesPerNode() {
        return mostCachesPerNode;
    }

    public Place placeOf(int rank) {
        return places[rank];
    }

    public int nodeOf(int rank) {
        return nodeOf[rank];
    }

    /** A node's ranks, ascending. The array is shared: do not change it. */
    public int[] members(int node) {
        return members[node];
    }

    public int[] leaders() {
        return Arrays.stream(members).mapToInt(ranks -> ranks[0]).toArray();
    }

    /** Whether each node's ranks follow one another. */
    public boolean isConsecutive() {
        return consecutive;
    }

    public boolean hasEqualNodes() {
        return mostRanksPerNode * nodes() == ranks();
    }
}
