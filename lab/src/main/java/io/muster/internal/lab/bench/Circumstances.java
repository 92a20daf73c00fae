package io.muster.internal.lab.bench;

import io.muster.internal.settings.Settings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The conditions under which a run was measured, by name. */
public final class Circumstances {
    private Circumstances() {}

    /** Those of the points with these numbers of ranks. */
    public static Map<String, String> of(BenchResults results, List<Integer> rankCounts) {
        BenchResults.Setup setup = results.setup();
        MachineInfo machine = results.machine();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("ranks", list(rankCounts.stream(), ","));
        facts.put("nodes", list(rankCounts.stream().map(results::nodes).distinct(), ","));
        facts.put("method", setup.method());
        facts.put("buffers", setup.buffers());
        facts.put("style", setup.style());
        facts.put("counts", setup.counts());
        facts.put("cpu", machine.cpu());
        facts.put("cpus", Integer.toString(machine.cpus()));
        facts.put("os", machine.os());
        facts.put("jdk", machine.jdk());
        facts.put("settings", list(machine.settings().entrySet().stream(), " "));
        facts.put("date", setup.date());
        if (!setup.sumsLongs()) {
            facts.put("type", setup.type());
            facts.put("op", setup.op());
        }
        return facts;
    }

    /** What differs between two runs and bears on their times, as in "buffers (heap, not private)". */
    public static List<String> differences(BenchResults one, BenchResults other) {
        List<Integer> shared =
                one.rankCounts().stream().filter(other.rankCounts()::contains).toList();
        Map<String, String> theirs = comparable(other, shared);
        List<String> differences = new ArrayList<>();
        comparable(one, shared).forEach((name, value) -> {
            // A setting that only one of them lists is newer than the other's Muster.
            if (theirs.containsKey(name) && !value.equals(theirs.get(name))) {
                differences.add(name + " (" + value + ", not " + theirs.get(name) + ")");
            }
        });
        return differences;
    }

    private static Map<String, String> comparable(BenchResults results, List<Integer> rankCounts) {
        Map<String, String> facts = of(results, rankCounts);
        facts.keySet().removeAll(Set.of("date", "settings"));
        facts.put("type", results.setup().type());
        facts.put("op", results.setup().op());
        facts.put(Settings.RULES.name(), "none");
        facts.putAll(results.machine().settings());
        return facts;
    }

    private static String list(Stream<?> items, String separator) {
        return items.map(Object::toString).collect(Collectors.joining(separator));
    }
}
