package io.muster.internal.lab.explain;

import io.muster.internal.lab.model.BoardExchange;
import io.muster.internal.lab.model.Plurals;
import io.muster.internal.os.Memory;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.shm.Layout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Who reads from whom in a call's shared-memory steps: the tree, and the others' cache lines that each reads. */
final class SharedReads {
    private static final int MOST_ROWS = 64;
    private static final int MOST_IN_A_ROW = 16;

    /** A short block lies behind its flag and its directory entry. */
    private static final int HEADER_BYTES = Layout.CELL_DIRECTORY_OFFSET + Layout.ENTRY_BYTES;

    private final long[] lines;
    private final Map<Integer, BitSet> writers = new TreeMap<>();

    /** By child. The first step that has one rank on one side and several on the other decides. */
    private final Map<Integer, Integer> parentsUp = new TreeMap<>();

    private final Map<Integer, Integer> parentsDown = new TreeMap<>();

    SharedReads(int ranks) {
        lines = new long[ranks];
    }

    void add(BoardExchange exchange) {
        BoardStep.Pattern pattern = exchange.pattern();
        exchange.forEachPair((writer, reader) -> {
            if (writer == reader) {
                return;
            }
            int from = exchange.rank(writer);
            int to = exchange.rank(reader);
            lines[to] += linesOf(exchange.source(writer, reader).bytes());
            writers.computeIfAbsent(to, rank -> new BitSet()).set(from);
            if (pattern.writer() != BoardStep.ALL) {
                parentsDown.putIfAbsent(to, from);
            } else if (pattern.reader() != BoardStep.ALL) {
                parentsUp.putIfAbsent(from, to);
            }
        });
    }

    /** Some paragraphs, each with a blank line before it; none if the call has no such steps. */
    List<String> describe() {
        List<String> text = new ArrayList<>();
        if (parentsUp.equals(parentsDown)) {
            addTree(text, "Tree", parentsUp);
        } else {
            addTree(text, "Tree of the gather", parentsUp);
            addTree(text, "Tree of the release", parentsDown);
        }
        writers.keySet().stream()
                .max(Comparator.comparingLong(rank -> lines[rank]))
                .ifPresent(rank -> text.addAll(List.of(
                        "",
                        "Busiest reader: rank " + rank + " reads " + Plurals.count(lines[rank], "cache line") + " of "
                                + Plurals.count(
                                        writers.getOrDefault(rank, new BitSet()).cardinality(), "other rank")
                                + ".")));
        return text;
    }

    private static long linesOf(long bytes) {
        boolean inCell = HEADER_BYTES + bytes <= Layout.CELL_BYTES;
        long spanned = (inCell ? HEADER_BYTES : Memory.CACHE_LINE) + bytes;
        return (spanned + Memory.CACHE_LINE - 1) / Memory.CACHE_LINE;
    }

    private static void addTree(List<String> text, String title, Map<Integer, Integer> parents) {
        if (parents.isEmpty()) {
            return;
        }
        Map<Integer, List<Integer>> children = new TreeMap<>();
        parents.forEach((child, parent) ->
                children.computeIfAbsent(parent, rank -> new ArrayList<>()).add(child));
        List<String> rows = new ArrayList<>();
        for (int parent : List.copyOf(children.keySet())) {
            if (!parents.containsKey(parent)) {
                addSubtree(rows, children, parent, "  ");
            }
        }
        // Steps that are no tree, such as a ring, have no root.
        while (!children.isEmpty()) {
            addSubtree(rows, children, children.keySet().iterator().next(), "  ");
        }
        text.addAll(List.of("", title + ", as each rank with its children:"));
        text.addAll(rows.subList(0, Math.min(rows.size(), MOST_ROWS)));
        if (rows.size() > MOST_ROWS) {
            text.add("  and " + Plurals.count(rows.size() - MOST_ROWS, "more row"));
        }
    }

    /** Takes what it has written out of the map. */
    private static void addSubtree(List<String> rows, Map<Integer, List<Integer>> children, int top, String indent) {
        List<Integer> below = children.remove(top);
        if (below == null) {
            return;
        }
        String more = below.size() > MOST_IN_A_ROW ? " and " + (below.size() - MOST_IN_A_ROW) + " more" : "";
        rows.add(below.stream()
                .limit(MOST_IN_A_ROW)
                .map(String::valueOf)
                .collect(Collectors.joining(" ", indent + top + ": ", more)));
        below.forEach(child -> addSubtree(rows, children, child, indent + "  "));
    }
}
