package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Regressions;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.text.TextTable;
import java.util.ArrayList;
import java.util.List;

/** A run against an earlier one, as text. */
public final class RegressionTable {
    private RegressionTable() {}

    /** Takes the name of the earlier run, and how the circumstances differ from its own. */
    public static String of(Regressions regressions, String source, List<String> differences) {
        StringBuilder text = new StringBuilder(
                "Against " + source + ": " + regressions.count(Regressions.Verdict.SLOWER) + " slower, "
                        + regressions.count(Regressions.Verdict.FASTER) + " faster, "
                        + regressions.count(Regressions.Verdict.TIED) + " tied, "
                        + regressions.notCompared().size() + " not compared.\n");
        if (!differences.isEmpty()) {
            text.append("This run differs from it in " + String.join(", ", differences) + ".\n");
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "point", "ranks", "cores", "contender", "before", "now", "x before", "95% interval", "verdict"));
        for (Regressions.Change change : regressions.changes()) {
            rows.add(List.of(
                    change.point().toString(),
                    Integer.toString(change.point().ranks()),
                    change.cores().toString(),
                    change.now().contender(),
                    Figures.time(change.before().medianNanos()),
                    Figures.time(change.now().medianNanos()),
                    Figures.digits(change.ratio(), ""),
                    Figures.ratios(change.interval()),
                    Workload.word(change.verdict())));
        }
        if (rows.size() > 1) {
            text.append(TextTable.of("lrllrrrrl", rows));
        }
        for (List<Regressions.Omitted> same : Ranking.grouped(
                        regressions.notCompared(),
                        each -> List.of(each.point().series(), each.contender(), each.reason()))
                .values()) {
            Regressions.Omitted first = same.get(0);
            text.append("Not compared: " + first.contender() + " in "
                    + Figures.points(
                            same.stream().map(Regressions.Omitted::point).toList()) + ": " + first.reason() + ".\n");
        }
        return text.toString();
    }
}
