package io.muster.internal.report;

import io.muster.internal.shm.status.ShuffleSlot;
import java.util.Comparator;
import java.util.List;

/** One rank's traffic with one peer, in a shuffle that is open. */
public record ShuffleRow(String name, int rank, long budget, ShuffleSlot.Line line) {
    public static List<ShuffleRow> of(GroupStatus group) {
        return group.rows.stream()
                .map(GroupStatus.Row::standing)
                .flatMap(standing -> standing.report().stream()
                        .flatMap(report -> report.shuffles().stream())
                        .flatMap(shuffle -> shuffle.lines().stream()
                                .map(line -> new ShuffleRow(shuffle.name(), standing.rank(), shuffle.budget(), line))))
                .sorted(Comparator.comparing(ShuffleRow::name))
                .toList();
    }

    public long get(ShuffleSlot.Counter counter) {
        return line.get(counter);
    }

    boolean isIdle() {
        return line.values().stream().allMatch(value -> value == 0);
    }
}
