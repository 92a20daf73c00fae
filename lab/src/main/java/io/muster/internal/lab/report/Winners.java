package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.Ranking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Who is fastest at which sizes of one collective. */
final class Winners {
    /** Medians that are closer than this change places from run to run. */
    private static final double TIE = 1.05;

    /** Neighbouring sizes with one leader. */
    record Reign(String leader, List<Ranking> rankings) {
        Ranking first() {
            return rankings.get(0);
        }

        Ranking last() {
            return rankings.get(rankings.size() - 1);
        }
    }

    private final List<Reign> reigns = new ArrayList<>();

    /** Takes rising sizes. The leader of a reign is the contender that stays within a tie of the winner for longest. */
    Winners(List<Ranking> rankings) {
        for (int from = 0; from < rankings.size(); ) {
            List<Ranking> rest = rankings.subList(from, rankings.size());
            Reign reign = rest.get(0).scores().stream()
                    .map(score -> new Reign(
                            score.contender(),
                            rest.stream()
                                    .takeWhile(each -> slowdown(each, score.contender()) <= TIE)
                                    .toList()))
                    .max(Comparator.comparing(each -> each.rankings().size()))
                    .orElseThrow();
            reigns.add(reign);
            from += reign.rankings().size();
        }
    }

    private static double slowdown(Ranking ranking, String contender) {
        return ranking.scoreOf(contender).map(ranking::slowdown).orElse(Double.POSITIVE_INFINITY);
    }

    List<Reign> reigns() {
        return reigns;
    }

    /** The size at which each reign after the first begins: where the two leaders' lines cross on a log-log plot. */
    List<Double> crossovers() {
        return IntStream.range(1, reigns.size())
                .mapToObj(next -> crossover(reigns.get(next - 1), reigns.get(next)))
                .toList();
    }

    private static double crossover(Reign before, Reign after) {
        double lead = Math.log(slowdown(before.last(), after.leader()) / slowdown(before.last(), before.leader()));
        double lag = Math.log(slowdown(after.first(), before.leader()) / slowdown(after.first(), after.leader()));
        double share =
                Double.isFinite(lead + lag) && lead + lag > 0 ? Math.max(0, Math.min(1, lead / (lead + lag))) : 0.5;
        double low = (double) Math.max(1, before.last().point().bytes());
        return low * Math.pow((double) after.first().point().bytes() / low, share);
    }

    /** Empty unless there are contenders to compare. */
    String sentence() {
        if (reigns.stream()
                .flatMap(reign -> reign.rankings().stream())
                .allMatch(each -> each.scores().size() == 1)) {
            return "";
        }
        if (reigns.size() == 1) {
            Reign only = reigns.get(0);
            return only.leader() + " is fastest" + margin(only)
                    + (only.rankings().size() > 1 ? " at every size." : ".");
        }
        List<Double> crossovers = crossovers();
        StringBuilder text = new StringBuilder(reigns.get(0).leader() + " is fastest" + margin(reigns.get(0)));
        for (int next = 1; next < reigns.size(); next++) {
            Reign reign = reigns.get(next);
            text.append(
                            next == 1
                                    ? " up to about " + about(crossovers.get(0)) + ", then "
                                    : ", from about " + about(crossovers.get(next - 1)) + " ")
                    .append(reign.leader())
                    .append(margin(reign));
        }
        return text.append('.').toString();
    }

    private static String margin(Reign reign) {
        double most = reign.rankings().stream()
                .filter(each ->
                        each.scores().size() > 1 && each.winner().contender().equals(reign.leader()))
                .mapToDouble(each -> each.slowdown(each.scores().get(1)))
                .max()
                .orElse(1);
        return most > TIE ? " (by up to " + Figures.digits(most, "x)") : " (in a tie)";
    }

    private static String about(double bytes) {
        int unit = (int) Math.max(0, Math.min(3, Math.log(bytes) / Math.log(1024)));
        return Math.round(bytes / Math.pow(1024, unit))
                + List.of(" B", " KiB", " MiB", " GiB").get(unit);
    }
}
