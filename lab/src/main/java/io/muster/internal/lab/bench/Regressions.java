package io.muster.internal.lab.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A run compared with an earlier one. Their forks did not meet, so the test is unpaired.
 *
 * @param notCompared why, for each contender at each point that is not among the changes
 * @param anyInBoth whether both runs have some contender at some point
 */
public record Regressions(List<Change> changes, List<Omitted> notCompared, boolean anyInBoth) {
    public enum Verdict {
        SLOWER,
        FASTER,
        TIED
    }

    /** One contender at one point. The ratio is its time now over its time before. */
    public record Change(
            Point point,
            CorePlacement cores,
            Score before,
            Score now,
            double ratio,
            Interval interval,
            Verdict verdict) {}

    public record Omitted(Point point, String contender, String reason) {}

    private record Key(Point point, String contender) {}

    private record Match(Key key, CorePlacement cores, Sample before, Sample now) {}

    public static Regressions of(BenchResults before, BenchResults now) {
        Map<Key, List<Measurement>> old = byKey(before);
        Map<Key, List<Measurement>> current = byKey(now);
        Set<Key> keys = new LinkedHashSet<>(current.keySet());
        keys.addAll(old.keySet());
        List<Match> matches = new ArrayList<>();
        List<Omitted> omitted = new ArrayList<>();
        for (Key key : keys) {
            Match match = match(key, old.getOrDefault(key, List.of()), current.getOrDefault(key, List.of()))
                    .orElse(null);
            if (match != null && match.before.forks() + match.now.forks() > 2) {
                matches.add(match);
            } else {
                omitted.add(new Omitted(
                        key.point,
                        key.contender,
                        !old.containsKey(key)
                                ? "the earlier run lacks it"
                                : !current.containsKey(key)
                                        ? "this run lacks it"
                                        : match == null
                                                ? "the runs have no placement of the cores in common"
                                                : "one fork on each side gives no interval"));
            }
        }
        return new Regressions(
                matches.stream().map(match -> change(match, matches.size())).toList(),
                omitted,
                !Collections.disjoint(old.keySet(), current.keySet()));
    }

    private static Map<Key, List<Measurement>> byKey(BenchResults results) {
        return Ranking.grouped(results.measurements(), each -> new Key(each.point(), each.contender()));
    }

    /** In the placement where the side with fewer forks has the most. */
    private static Optional<Match> match(Key key, List<Measurement> before, List<Measurement> now) {
        Map<CorePlacement, List<Measurement>> old = Ranking.grouped(Ranking.placed(before), Measurement::cores);
        List<Match> matches = new ArrayList<>();
        Ranking.grouped(Ranking.placed(now), Measurement::cores).forEach((cores, current) -> {
            if (old.containsKey(cores)) {
                matches.add(new Match(key, cores, new Sample(old.get(cores)), new Sample(current)));
            }
        });
        return matches.stream()
                .max(Comparator.<Match>comparingInt(each -> Math.min(each.before.forks(), each.now.forks()))
                        .thenComparingInt(each -> each.before.forks() + each.now.forks()));
    }

    /** Any one of the comparisons fails the check, so the error rate is shared among them. */
    private static Change change(Match match, int comparisons) {
        TimeRatio ratio = TimeRatio.unpaired(match.now, match.before);
        Score before = match.before.score(Standing.BEST, null);
        Score now = match.now.score(Standing.BEST, null);
        Verdict verdict = Verdict.TIED;
        if (ratio.isSlower(comparisons) && isAbove(now, before)) {
            verdict = Verdict.SLOWER;
        } else if (ratio.isFaster(comparisons) && isAbove(before, now)) {
            verdict = Verdict.FASTER;
        }
        return new Change(
                match.key.point,
                match.cores,
                before,
                now,
                ratio.value(),
                ratio.interval(comparisons).orElseThrow(),
                verdict);
    }

    private static boolean isAbove(Score one, Score other) {
        return one.interval() == null || one.lowNanos() > other.highNanos();
    }

    public long count(Verdict verdict) {
        return changes.stream().filter(change -> change.verdict == verdict).count();
    }
}
