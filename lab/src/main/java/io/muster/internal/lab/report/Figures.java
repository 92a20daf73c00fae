package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Skipped;
import io.muster.spi.Collective;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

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

    /** What a reader needs to know to repeat a run, by name. */
    static Map<String, String> circumstances(BenchResults results) {
        BenchResults.Setup setup = results.setup();
        MachineInfo machine = results.machine();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("ranks", Integer.toString(setup.ranks()));
        facts.put("nodes", Integer.toString(machine.nodes()));
        facts.put("method", setup.method());
        facts.put("buffers", setup.buffers());
        facts.put("style", setup.style());
        facts.put("counts", setup.counts());
        facts.put("cpu", machine.cpu());
        facts.put("cpus", Integer.toString(machine.cpus()));
        facts.put("os", machine.os());
        facts.put("jdk", machine.jdk());
        facts.put(
                "settings",
                machine.settings().entrySet().stream().map(Object::toString).collect(Collectors.joining(" ")));
        facts.put("date", setup.date());
        return facts;
    }

    /** A line for each contender and reason, with the sizes at which it could not run. */
    public static List<String> skipped(List<Skipped> skipped) {
        return Ranking.grouped(skipped, each -> List.of(each.point().collective(), each.contender(), each.reason()))
                .values()
                .stream()
                .map(Figures::sameReason)
                .toList();
    }

    private static String sameReason(List<Skipped> group) {
        Skipped first = group.get(0);
        String sizes =
                group.stream().map(each -> Point.size(each.point().bytes())).collect(Collectors.joining(","));
        return first.contender() + " did not run " + first.point().collective()
                + (first.point().collective() == Collective.BARRIER ? "" : " at " + sizes) + ": " + first.reason()
                + ".";
    }
}
