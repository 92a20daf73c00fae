package io.muster.internal.lab.explain;

import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Plurals;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.Facts;
import io.muster.internal.select.Decision;
import io.muster.internal.select.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The report of {@code muster explain}. */
public final class Explanation {
    private static final int MOST_ROWS = 32;
    private static final String ROW = "  %-12s %10s %10s %14s %14s";

    private Explanation() {}

    /**
     * Describes a call, with the first steps of one rank.
     *
     * @param number the call's number on its communicator, which rules may test
     */
    public static List<String> of(Selection selection, ModelCall call, long number, int rank, int mostSteps) {
        if (rank < 0 || rank >= call.ranks()) {
            throw new IllegalArgumentException(
                    "there is no rank " + rank + ". The ranks are 0 to " + (call.ranks() - 1) + ".");
        }
        Facts facts = call.facts();
        facts.call = number;
        Decision decision = selection.decide(facts);
        SendCounts traffic = new SendCounts(call.ranks());
        SharedReads reads = new SharedReads(call.ranks());
        Trace trace = new Trace(rank, mostSteps, selection, traffic, reads);
        World.of(call.topology(), trace, trace).run(decision.recipe(), call, 0);

        List<String> lines = new ArrayList<>();
        lines.add("call:    " + call.collective() + ", " + call);
        lines.add(
                "choice:  " + decision.recipe().name() + ". " + decision.entry().description());
        lines.add("rule:    " + decision.reason());
        if (decision.isAutomatic()) {
            lines.add("         This stands in until automatic has timed the candidates on real ranks.");
        }
        trace.stages().forEach(stage -> lines.add("stage:   " + stage));
        lines.add("");
        lines.add("Steps of rank " + rank + ", with ranges in bytes:");
        for (int step = 0; step < trace.steps().size(); step++) {
            lines.add(String.format(
                    Locale.ROOT, "%4d  %s", step + 1, trace.steps().get(step)));
        }
        if (trace.stepCount() == 0) {
            lines.add("      none");
        } else if (trace.stepCount() > mostSteps) {
            lines.add("      and " + (trace.stepCount() - mostSteps) + " more; --steps shows them");
        }
        lines.addAll(reads.describe());
        lines.add("");
        lines.addAll(table(traffic, call.ranks()));
        return lines;
    }

    /** Neighbours with equal figures share a row. */
    private static List<String> table(SendCounts traffic, int ranks) {
        List<String> rows = new ArrayList<>();
        long[] total = new long[4];
        int first = 0;
        for (int rank = 0; rank < ranks; rank++) {
            long[] figures = figures(traffic, rank);
            Arrays.setAll(total, column -> total[column] + figures[column]);
            if (rank + 1 == ranks || !Arrays.equals(figures, figures(traffic, rank + 1))) {
                rows.add(row(first == rank ? Integer.toString(rank) : first + "-" + rank, figures));
                first = rank + 1;
            }
        }
        List<String> lines = new ArrayList<>();
        lines.add("Sent by each rank:");
        lines.add(ROW.formatted("rank", "messages", "blocks", "bytes", "shared steps"));
        lines.addAll(rows.subList(0, Math.min(rows.size(), MOST_ROWS)));
        if (rows.size() > MOST_ROWS) {
            lines.add("  and " + Plurals.count(rows.size() - MOST_ROWS, "more row"));
        }
        lines.add(row("total", total));
        return lines;
    }

    private static long[] figures(SendCounts traffic, int rank) {
        return new long[] {traffic.messages(rank), traffic.blocks(rank), traffic.bytes(rank), traffic.boardSteps(rank)};
    }

    private static String row(String name, long[] figures) {
        return ROW.formatted(name, figures[0], figures[1], figures[2], figures[3]);
    }
}
