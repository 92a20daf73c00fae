package io.muster.internal.lab.tune;

import io.muster.internal.lab.bench.Interval;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.report.Figures;
import io.muster.internal.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The built-in rules against the new ones, at the points where they differ. */
public record Gain(Tuner.Choices choices) {
    public String describe() {
        List<Ranking> rankings = choices.gains();
        int points = choices.algorithms().size();
        int changed = choices.changed().size();
        StringBuilder text = new StringBuilder();
        if (!rankings.isEmpty()) {
            double logGain =
                    rankings.stream().mapToDouble(each -> Math.log(gain(each))).sum();
            text.append(TextTable.of("llllrrrr", rows()))
                    .append("\nGain over the built-in rules, as a geometric mean: ")
                    .append(Figures.digits(Math.exp(logGain / rankings.size()), "x in this table, "))
                    .append(Figures.digits(Math.exp(logGain / points), "x over all points.\n"));
        }
        int tuned = points - choices.undecided().size();
        text.append("Points tuned: " + tuned + " of " + points + ". The built-in choice stays at " + (tuned - changed)
                + " of them.\n");
        if (!choices.undecided().isEmpty()) {
            text.append("Time ran out, with " + choices.undecided().size()
                    + " not tuned. Raise --time-limit, or name fewer collectives.\n");
        }
        return text.toString();
    }

    private List<List<String>> rows() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("point", "cores", "built in", "now", "before", "after", "gain", "95% interval"));
        for (Ranking each : choices.gains()) {
            rows.add(List.of(
                    each.point().toString(),
                    each.cores().toString(),
                    before(each).ran(),
                    after(each).ran(),
                    Figures.time(before(each).medianNanos()),
                    Figures.time(after(each).medianNanos()),
                    Figures.digits(gain(each), "x"),
                    Figures.ratios(gainInterval(each))));
        }
        return rows;
    }

    private double gain(Ranking ranking) {
        return before(ranking).medianNanos() / after(ranking).medianNanos();
    }

    private @Nullable Interval gainInterval(Ranking ranking) {
        Interval loss = after(ranking).timesBest();
        return loss == null ? before(ranking).timesBest() : new Interval(1 / loss.high(), 1 / loss.low());
    }

    private static Score before(Ranking ranking) {
        return ranking.scoreOf(Tuner.BUILT_IN).orElseThrow();
    }

    private Score after(Ranking ranking) {
        return ranking.scoreOf(choices.at(ranking.point())).orElseThrow();
    }
}
