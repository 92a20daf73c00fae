package io.muster.internal.lab.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns saved results of version 1 into those of version 2. What is malformed is left for the parser to report. */
final class ResultsVersion1 {
    private ResultsVersion1() {}

    static void upgrade(JsonNode root) {
        if (!(root instanceof ObjectNode results) || !(root.path("setup") instanceof ObjectNode setup)) {
            return;
        }

        for (String list : List.of("measurements", "skipped")) {
            for (JsonNode each : root.path(list)) {
                if (each.path("point") instanceof ObjectNode point) {
                    point.set("ranks", setup.get("ranks"));
                }
            }
        }
        ArrayNode forks = results.putArray("forks");
        int count = numberForks(root.path("measurements"));
        for (int fork = 1; fork <= count; fork++) {
            forks.addObject()
                    .put("number", fork)
                    .put("ranks", setup.path("ranks").asInt())
                    .put("nodes", root.at("/machine/nodes").asInt())
                    .put("otherCpus", 0)
                    .put("stolenCpus", 0)
                    .put("busy", false);
        }
        setup.put("type", "long").put("op", "sum").put("interrupted", false);
        setup.putArray("commands").add(command(root));
    }

    /**
     * Returns their count. Passes had no numbers. Each listed a contender's placements at a point together, in their
     * declared order.
     */
    private static int numberForks(JsonNode measurements) {
        List<String> placements =
                Arrays.stream(CorePlacement.values()).map(Object::toString).toList();
        Map<List<JsonNode>, Integer> forks = new HashMap<>();
        List<JsonNode> lastKey = List.of();
        int lastPlacement = 0;
        for (JsonNode each : measurements) {
            List<JsonNode> key = List.of(each.path("point"), each.path("contender"));
            int placement = placements.indexOf(each.path("cores").asText());
            int fork = forks.merge(key, key.equals(lastKey) && placement > lastPlacement ? 0 : 1, Integer::sum);
            if (each instanceof ObjectNode measurement) {
                measurement.put("fork", fork).put("overlap", 0);
            }
            lastKey = key;
            lastPlacement = placement;
        }
        return forks.values().stream().mapToInt(Integer::intValue).max().orElse(0);
    }

    /** The command was not saved, so this is made up from what was. It has no settings, hosts or peers. */
    private static String command(JsonNode root) {
        Set<String> collectives = new LinkedHashSet<>();
        Set<String> sizes = new LinkedHashSet<>();
        Set<String> algorithms = new LinkedHashSet<>();
        for (JsonNode each : root.path("measurements")) {
            collectives.add(each.at("/point/collective").asText());
            sizes.add(Point.size(each.at("/point/bytes").asLong()));
            if (!each.path("ran").asText().isEmpty()) {
                algorithms.add(each.path("contender").asText());
            }
        }
        sizes.remove("0");
        JsonNode setup = root.path("setup");
        String counts = setup.path("counts").asText();
        boolean synthetic = SyntheticTraffic.labelled(counts).isPresent();
        List<String> words = new ArrayList<>(List.of("muster", "bench", String.join(",", collectives)));
        if (synthetic && !sizes.isEmpty()) {
            words.addAll(List.of("--sizes", String.join(",", sizes)));
        }
        if (!algorithms.isEmpty()) {
            words.addAll(List.of("--algorithm", String.join(",", algorithms)));
        }
        words.addAll(List.of(synthetic ? "--counts" : "--traffic", counts));
        for (String option : List.of("ranks", "method", "buffers", "style", "seconds")) {
            words.addAll(List.of("--" + option, setup.path(option).asText()));
        }
        return ShellWords.join(words);
    }
}
