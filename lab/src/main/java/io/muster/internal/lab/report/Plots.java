package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Score;
import io.muster.internal.lab.bench.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What the page's scripts draw for one benchmark. A contender has the same colour in all of it. */
final class Plots {
    /** Mostly those of Okabe and Ito, which colour-blind readers can tell apart. */
    private static final List<String> COLOURS =
            List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a4fbf", "#333333");

    private static final String GREY = "#aab0bc";
    private static final int MOST_NAMES_IN_A_TIE = 3;

    record TimePlot(
            String title,
            String note,
            String file,
            String axis,
            List<Tick> ticks,
            List<Line> lines,
            List<Time> floor,
            List<Double> crossovers) {}

    /** A size or a number of ranks. The legend has the heading when it shows the times there. */
    record Tick(long value, String label, String heading) {}

    record Line(String name, String colour, boolean minor, List<Time> times) {}

    /** In nanoseconds. What was not measured is 0. */
    record Time(double nanos, double low, double high, String text) {}

    record WinnerMap(String title, String note, String file, List<String> columns, List<Row> rows) {}

    record Row(String label, List<Cell> cells) {}

    /** The kind is win, tie or none. Only a win has a colour. */
    record Cell(String kind, String text, String colour) {}

    private final List<Ranking> rankings;
    private final String benchmark;
    private final List<String> coloured;

    /** Takes all rankings of the benchmark, by rising ranks and size. */
    Plots(List<Ranking> rankings) {
        this.rankings = rankings;
        benchmark = rankings.get(0).point().benchmark().toString();
        List<String> names = contenders(rankings);
        coloured = names.size() <= COLOURS.size()
                ? names
                : names.stream()
                        .filter(name -> count(name, Standing.BEST) + count(name, Standing.TIED) > 0)
                        .sorted(Comparator.<String>comparingLong(name -> -count(name, Standing.BEST))
                                .thenComparingLong(name -> -count(name, Standing.TIED)))
                        .limit(COLOURS.size())
                        .toList();
    }

    private static List<String> contenders(List<Ranking> rankings) {
        return rankings.stream()
                .flatMap(each -> each.scores().stream())
                .map(Score::contender)
                .distinct()
                .sorted()
                .toList();
    }

    private long count(String name, Standing standing) {
        return rankings.stream()
                .flatMap(each -> each.scoreOf(name).stream())
                .filter(score -> score.standing() == standing)
                .count();
    }

    private String colour(String name) {
        return coloured.contains(name) ? COLOURS.get(coloured.indexOf(name)) : GREY;
    }

    /** Takes the rankings of one number of ranks. */
    TimePlot overSizes(List<Ranking> series) {
        Point first = series.get(0).point();
        return new TimePlot(
                first.series() + (series.size() == 1 ? size(first) : ""),
                note(series),
                benchmark + "-n" + first.ranks() + ".svg",
                "bytes in a block",
                ticks(
                        series,
                        point -> new Tick(
                                point.bytes(),
                                Point.size(point.bytes()),
                                "At " + Point.size(point.bytes()) + " bytes")),
                lines(series),
                floor(series),
                new Winners(series)
                        .crossovers().stream().map(Winners.Crossover::bytes).toList());
    }

    /** For a benchmark that has one size. */
    TimePlot overRanks() {
        return new TimePlot(
                benchmark + size(rankings.get(0).point()),
                note(rankings),
                benchmark + ".svg",
                "ranks",
                ticks(
                        rankings,
                        point ->
                                new Tick(point.ranks(), Integer.toString(point.ranks()), "On " + ranks(point.ranks()))),
                lines(rankings),
                floor(rankings),
                List.of());
    }

    private static String size(Point point) {
        return point.bytes() == 0 ? "" : ", " + Point.size(point.bytes()) + " bytes";
    }

    private static String ranks(int ranks) {
        return ranks + (ranks == 1 ? " rank" : " ranks");
    }

    private static boolean hasIntervals(List<Ranking> shown) {
        return shown.stream().flatMap(each -> each.scores().stream()).anyMatch(score -> score.interval() != null);
    }

    private static String note(List<Ranking> shown) {
        return "Time of one iteration; lower is better. "
                + (hasIntervals(shown) ? "Bands are 95% intervals." : "One fork gives no intervals.");
    }

    private static List<Tick> ticks(List<Ranking> shown, Function<Point, Tick> tick) {
        return shown.stream().map(Ranking::point).map(tick).toList();
    }

    private List<Line> lines(List<Ranking> shown) {
        return contenders(shown).stream()
                .sorted(Comparator.comparing(name -> !coloured.contains(name)))
                .map(name -> new Line(
                        name,
                        colour(name),
                        !coloured.contains(name),
                        shown.stream().map(each -> time(each, name)).toList()))
                .toList();
    }

    private static Time time(Ranking ranking, String name) {
        return ranking.scoreOf(name)
                .map(score -> new Time(score.medianNanos(), score.lowNanos(), score.highNanos(), text(ranking, score)))
                .orElse(new Time(0, 0, 0, "not run"));
    }

    private static String text(Ranking ranking, Score score) {
        String time = Figures.time(score.medianNanos());
        if (score.interval() == null) {
            return time;
        }
        boolean leads = ranking.scores().size() > 1 && score.standing() != Standing.BEHIND;
        return time + " (" + Figures.times(score.interval()) + ")" + (leads ? ", " + score.standing() : "");
    }

    private static List<Time> floor(List<Ranking> shown) {
        return shown.stream()
                .map(each -> new Time(each.floorNanos(), 0, 0, Figures.time(each.floorNanos())))
                .toList();
    }

    /** Empty unless there are contenders to compare, and forks enough for a verdict. */
    Optional<WinnerMap> winnerMap() {
        if (contenders(rankings).size() == 1 || !hasIntervals(rankings)) {
            return Optional.empty();
        }
        List<Integer> columns =
                rankings.stream().map(each -> each.point().ranks()).distinct().toList();
        List<Row> rows = Ranking.grouped(rankings, each -> each.point().bytes()).entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(size -> new Row(
                        size.getKey() == 0 ? "" : Point.size(size.getKey()),
                        columns.stream()
                                .map(ranks -> cell(size.getValue(), ranks))
                                .toList()))
                .toList();
        return Optional.of(new WinnerMap(
                benchmark + ": the winner by ranks" + (rows.get(0).label().isEmpty() ? "" : " and bytes in a block"),
                "In brackets is the runner-up's time over the winner's. In a tie, the paired test found no winner."
                        + " It compares within each fork, so it can find one where bands overlap.",
                benchmark + "-winners.svg",
                columns.stream().map(Plots::ranks).toList(),
                rows));
    }

    private Cell cell(List<Ranking> ofOneSize, int ranks) {
        return ofOneSize.stream()
                .filter(each -> each.point().ranks() == ranks)
                .findFirst()
                .map(this::cell)
                .orElse(new Cell("none", "not run", ""));
    }

    private Cell cell(Ranking ranking) {
        String first = ranking.fastest().contender();
        List<String> leaders = ranking.leaders();
        if (ranking.scores().size() == 1) {
            return new Cell("none", "only " + first + " ran", "");
        }
        if (leaders.size() == 1) {
            return new Cell(
                    "win",
                    first + " ("
                            + Figures.digits(ranking.slowdown(ranking.scores().get(1)), "x)"),
                    colour(first));
        }
        if (!hasIntervals(List.of(ranking))) {
            return new Cell("none", "one fork, no verdict", "");
        }
        return new Cell(
                "tie",
                leaders.size() > MOST_NAMES_IN_A_TIE
                        ? "tie of " + leaders.size()
                        : "tie: " + String.join(", ", leaders),
                "");
    }
}
