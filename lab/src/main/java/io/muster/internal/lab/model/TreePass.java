package io.muster.internal.lab.model;

import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.BoardStep.Pattern;
import io.muster.internal.plan.BoardStep.Reading;
import io.muster.internal.plan.TreeStep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** One node's step along a tree. Once all members have reached it, it falls into an exchange for each parent. */
final class TreePass implements SharedStep {
    private record Part(TreeStep.Links links, Ranges own, Ranges result) {}

    private final int[] ranks;
    private final TreeStep.Kind kind;
    private final Part[] parts;
    private int present;

    TreePass(int[] ranks, TreeStep.Kind kind) {
        this.ranks = ranks;
        this.kind = kind;
        parts = new Part[ranks.length];
    }

    /** Adds a member; true if it was the last. */
    boolean join(TreeStep step, Ranges own, Ranges result) {
        if (step.kind() != kind) {
            throw fault(step.links().member(), "is a " + step.kind() + ", but that of another rank a " + kind);
        }
        parts[step.links().member()] = new Part(step.links(), own, result);
        return ++present == parts.length;
    }

    @Override
    public IntStream absentRanks() {
        return IntStream.range(0, parts.length)
                .filter(member -> parts[member] == null)
                .map(member -> ranks[member]);
    }

    /** In the order in which the data flows. */
    List<BoardExchange> exchanges() {
        List<Integer> order = fromTheRootDown();
        if (kind != TreeStep.Kind.RELEASE) {
            Collections.reverse(order);
        }
        return order.stream()
                .map(member -> parts[member])
                .filter(part -> part.links.children().length > 0)
                .map(this::exchangeBelow)
                .toList();
    }

    private List<Integer> fromTheRootDown() {
        List<Integer> order = new ArrayList<>();
        IntStream.range(0, parts.length)
                .filter(member -> parts[member].links.isRoot())
                .limit(1)
                .forEach(order::add);
        for (int next = 0; next < order.size(); next++) {
            int parent = order.get(next);
            for (int child : parts[parent].links.children()) {
                if (parts[child].links.parent() != parent) {
                    throw fault(parent, "has the child " + child + ", whose parent is " + parts[child].links.parent());
                }
                order.add(child);
            }
        }
        for (int member = 0; order.size() < parts.length; member++) {
            if (!order.contains(member)) {
                throw fault(member, "is not below the first root. Each rank but one must be a child of its parent");
            }
        }
        return order;
    }

    private BoardExchange exchangeBelow(Part parent) {
        int[] members = parent.links.withChildren();
        int top = Arrays.binarySearch(members, parent.links.member());
        Pattern pattern = switch (kind) {
            case RELEASE -> new Pattern(top, BoardStep.ALL, false, Reading.COPY);
            case GATHER_FOLD -> new Pattern(BoardStep.ALL, top, false, Reading.FOLD);
            case GATHER_FLAGS -> new Pattern(BoardStep.ALL, top, false, Reading.COPY);
        };
        int[] theirRanks = Arrays.stream(members).map(member -> ranks[member]).toArray();
        BoardExchange exchange = new BoardExchange(theirRanks, pattern, theirRanks[top]);
        for (int member : members) {
            Part part = parts[member];
            exchange.join(
                    ranks[member],
                    pattern,
                    () -> member == parent.links.member() ? part.own : part.result,
                    () -> kind == TreeStep.Kind.GATHER_FLAGS ? Ranges.empty(members.length) : part.result);
        }
        return exchange;
    }

    private Fault fault(int member, String what) {
        return new Fault(Fault.Kind.BAD_BOARD_STEP, "the tree step of rank " + ranks[member] + " " + what + ".");
    }
}
