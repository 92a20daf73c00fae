package io.muster.internal.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Which ranks of a group share a node. Nodes are numbered in the order of their lowest ranks, the leaders. */
public final class Topology {
    private final int[] nodeOf;
    private final int[][] members;
    private final boolean consecutive;
    private final int mostRanksPerNode;

    /** Ranks with equal labels share a node. */
    public Topology(int[] labels) {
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
        return new Topology(Arrays.stream(ranks).map(this::nodeOf).toArray());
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
