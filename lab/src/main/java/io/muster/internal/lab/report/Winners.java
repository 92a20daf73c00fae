package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Who is fastest at which sizes of one series, as far as the paired test can say. */
final class Winners {
    /** Neighbouring sizes with the same leaders: one winner, or several that tie. */
    record SizeRange(List<String> leaders, List<Ranking> rankings) {
        Ranking first() {
            return rankings.get(0);
        }

        Ranking last() {
            return rankings.get(rankings.size() - 1);
        }
    }

    /**
     * One contender wins at {@code lowBytes} and another at {@code highBytes}, with only ties between.
     *
     * @param bytes where their lines cross on a log-log plot
     */
    record Crossover(String from, String to, long lowBytes, long highBytes, double bytes) {}

    private final List<Ranking> rankings;
    private final List<SizeRange> ranges = new ArrayList<>();

    /** Takes rising sizes. */
    Winners(List<Ranking> rankings) {
        this.rankings = rankings;
        for (int from = 0; from < rankings.size(); ) {
            Ranking first = rankings.get(from);
            List<Ranking> same = rankings.stream()
                    .skip(from)
                    .takeWhile(each -> each.leaders().equals(first.leaders()) && isAlone(each) == isAlone(first))
                    .toList();
            ranges.add(new SizeRange(first.leaders(), same));
            from += same.size();
        }
    }

    private static boolean isAlone(Ranking ranking) {
        return ranking.scores().size() == 1;
    }

    List<SizeRange> ranges() {
        return ranges;
    }

    List<Crossover> crossovers() {
        List<Ranking> won =
                rankings.stream().filter(each -> each.leaders().size() == 1).toList();
        return IntStream.range(1, won.size())
                .mapToObj(next -> crossover(won.get(next - 1), won.get(next)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** A change of winner is no crossover if one of the two did not run, or if the cores moved in between. */
    private Optional<Crossover> crossover(Ranking low, Ranking high) {
        String from = low.fastest().contender();
        String to = high.fastest().contender();
        List<Ranking> both = rankings.subList(rankings.indexOf(low), rankings.indexOf(high) + 1).stream()
                .filter(each ->
                        each.scoreOf(from).isPresent() && each.scoreOf(to).isPresent())
                .toList();
        if (from.equals(to) || low.cores() != high.cores() || !both.contains(low) || !both.contains(high)) {
            return Optional.empty();
        }
        int after = 1;
        while (after < both.size() - 1 && lead(both.get(after), from, to) > 0) {
            after++;
        }
        double lead = Math.max(0, lead(both.get(after - 1), from, to));
        double lag = Math.max(0, lead(both.get(after), to, from));
        double start = (double) Math.max(1, both.get(after - 1).point().bytes());
        double share = lead + lag > 0 ? lead / (lead + lag) : 0.5;
        double bytes = start * Math.pow((double) both.get(after).point().bytes() / start, share);
        return Optional.of(
                new Crossover(from, to, low.point().bytes(), high.point().bytes(), bytes));
    }

    private static double lead(Ranking ranking, String one, String other) {
        return Math.log(ranking.scoreOf(other).orElseThrow().medianNanos()
                / ranking.scoreOf(one).orElseThrow().medianNanos());
    }

    /** The winners, the crossovers and what would part the ties. Empty unless there are contenders to compare. */
    String sentence() {
        if (rankings.stream().allMatch(Winners::isAlone)) {
            return "";
        }
        if (rankings.stream().allMatch(each -> each.scores().stream().allMatch(score -> score.forks() == 1))) {
            return "one fork gives no interval, and so no winner. Measure with --forks 5 or more.";
        }
        StringBuilder text =
                new StringBuilder(ranges.stream().map(this::clause).collect(Collectors.joining("; ", "", ".")));
        for (Crossover each : crossovers()) {
            text.append(" The crossover from " + each.from() + " to " + each.to() + " is between "
                    + Point.size(each.lowBytes()) + " and " + Point.size(each.highBytes()) + ", at about "
                    + about(each.bytes()) + ".");
        }
        return text.append(advice()).toString();
    }

    private String clause(SizeRange range) {
        String first = Point.size(range.first().point().bytes());
        String where = rankings.size() == 1
                ? ""
                : ranges.size() == 1
                        ? " at every size"
                        : range.rankings().size() == 1
                                ? " at " + first
                                : " from " + first + " to "
                                        + Point.size(range.last().point().bytes());
        List<String> leaders = range.leaders();
        if (leaders.size() != 1) {
            return (leaders.size() == 2 ? String.join(" and ", leaders) : leaders.size() + " contenders") + " tie"
                    + where;
        }
        if (isAlone(range.first())) {
            return "only " + leaders.get(0) + " ran" + where;
        }
        double most = range.rankings().stream()
                .mapToDouble(each -> each.slowdown(each.scores().get(1)))
                .max()
                .orElseThrow();
        return leaders.get(0) + " is fastest" + where + (range.rankings().size() == 1 ? " (by " : " (by up to ")
                + Figures.digits(most, "x)");
    }

    private String advice() {
        List<Ranking> open =
                rankings.stream().filter(each -> each.forksToTell() > 0).toList();
        if (open.isEmpty()) {
            return "";
        }
        return " A run with --forks "
                + open.stream().mapToInt(Ranking::forksToTell).max().orElseThrow() + " may break the tie"
                + (rankings.size() == 1
                        ? "."
                        : open.stream()
                                .map(each -> Point.size(each.point().bytes()))
                                .collect(Collectors.joining(", ", " at ", ".")));
    }

    private static String about(double bytes) {
        int unit = (int) Math.max(0, Math.min(3, Math.log(bytes) / Math.log(1024)));
        return Math.round(bytes / Math.pow(1024, unit))
                + List.of(" B", " KiB", " MiB", " GiB").get(unit);
    }
}
