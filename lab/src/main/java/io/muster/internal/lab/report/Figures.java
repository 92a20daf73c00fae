package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Circumstances;
import io.muster.internal.lab.bench.Fork;
import io.muster.internal.lab.bench.Interval;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Skipped;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Numbers and descriptions as people read them. A figure of 0 was not measured, and shows as a dash. */
public final class Figures {
    private Figures() {}

    public static String time(double nanos) {
        if (nanos < 1e3) {
            return digits(nanos, " ns");
        }
        return nanos < 1e6 ? digits(nanos / 1e3, " us") : digits(nanos / 1e6, " ms");
    }

    /** About three significant digits. */
    public static String digits(double value, String unit) {
        String format = value >= 100 ? "%.0f%s" : value >= 10 ? "%.1f%s" : "%.2f%s";
        return value == 0 ? "-" : String.format(Locale.ROOT, format, value, unit);
    }

    static String percent(double fraction) {
        return Math.round(100 * fraction) + "%";
    }

    /** Both ends in the unit of the upper one; a dash if there is no interval. */
    static String times(@Nullable Interval nanos) {
        if (nanos == null) {
            return "-";
        }
        double unit = nanos.high() < 1e3 ? 1 : nanos.high() < 1e6 ? 1e3 : 1e6;
        return digits(nanos.low() / unit, "-") + time(nanos.high());
    }

    public static String ratios(@Nullable Interval ratio) {
        return ratio == null ? "-" : digits(ratio.low(), "-") + digits(ratio.high(), "");
    }

    /** What a reader needs to know of a whole run, by name. */
    static Map<String, String> circumstances(BenchResults results) {
        return Circumstances.of(results, results.rankCounts());
    }

    /** Reasons to distrust the figures, as sentences. */
    public static List<String> warnings(BenchResults results) {
        List<String> warnings = new ArrayList<>(busy(results.forks()).stream().toList());
        if (results.setup().interrupted()) {
            warnings.add("The run was interrupted, so points may be missing or have fewer forks.");
        }
        return warnings;
    }

    /** Empty unless the machine was busy. */
    public static Optional<String> busy(List<Fork> forks) {
        List<Fork> busy = forks.stream().filter(Fork::busy).toList();
        return busy.isEmpty()
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT,
                        "The machine was busy during %d of %d forks: other processes used up to %.2f CPUs, and the"
                                + " hypervisor took up to %.2f. Measure again when it is idle.",
                        busy.size(),
                        forks.size(),
                        busy.stream().mapToDouble(Fork::otherCpus).max().orElseThrow(),
                        busy.stream().mapToDouble(Fork::stolenCpus).max().orElseThrow()));
    }

    /** A line for each contender and reason, with the sizes at which it could not run. */
    public static List<String> skipped(List<Skipped> skipped) {
        return Ranking.grouped(skipped, each -> List.of(each.point().series(), each.contender(), each.reason()))
                .values()
                .stream()
                .map(Figures::sameReason)
                .toList();
    }

    private static String sameReason(List<Skipped> group) {
        Skipped first = group.get(0);
        return first.contender() + " did not run "
                + points(group.stream().map(Skipped::point).toList()) + ": " + first.reason() + ".";
    }

    /** Names some sizes of one series. */
    static String points(List<Point> points) {
        Point first = points.get(0);
        String sizes = points.stream().map(each -> Point.size(each.bytes())).collect(Collectors.joining(","));
        return first.benchmark() + (first.benchmark().is(Collective.BARRIER) ? "" : " at " + sizes) + " with -n "
                + first.ranks();
    }
}
