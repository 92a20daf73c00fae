package io.muster.tests.selection;

import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Topology;
import io.muster.internal.select.Keywords;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.settings.Values;
import io.muster.spi.Collective;
import java.util.HashMap;
import java.util.Map;

/** Calls and settings in a few words. */
final class Calls {
    private Calls() {}

    /** Reads {@code bcast ranks=4 nodes=2 bytes=1K}. Unless it says otherwise: bytes summed on one node of 4. */
    static Facts facts(String call) {
        String[] words = call.split(" +");
        Map<String, String> given = pairs(words);
        int ranks = Integer.parseInt(given.getOrDefault("ranks", "4"));
        int nodes = Integer.parseInt(given.getOrDefault("nodes", "1"));
        Facts facts = new Facts(Topology.cliques(ranks, nodes, !given.containsKey("interleaved")));
        facts.collective = Keywords.find(Collective.values(), words[0], "collective");
        facts.bytes = Values.bytes(given.getOrDefault("bytes", "8"));
        facts.unitBytes = Integer.parseInt(given.getOrDefault("unit", "1"));
        facts.largestBlock = (facts.bytes + ranks - 1) / ranks;
        facts.smallestBlock = given.containsKey("empty_block") ? 0 : facts.bytes / ranks;
        facts.inPlace = given.containsKey("in_place");
        facts.commutative = !given.containsKey("ordered");
        facts.builtInOp = facts.commutative;
        facts.op = facts.builtInOp ? given.getOrDefault("op", "SUM") : "USER";
        facts.leftFold = given.containsKey("left_fold");
        facts.call = Long.parseLong(given.getOrDefault("call", "1"));
        facts.derived = given.containsKey("derived");
        facts.subgroup = given.containsKey("subgroup");
        facts.board = !given.containsKey("no_board");
        return facts;
    }

    /** Each setting is {@code name=value}. */
    static Selection selection(String... settings) {
        return new Selection(Settings.of(pairs(settings)));
    }

    static String chosen(Selection selection, String call) {
        return selection.choose(facts(call)).name();
    }

    static Map<String, String> pairs(String... words) {
        Map<String, String> pairs = new HashMap<>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            pairs.put(pair[0], pair.length == 2 ? pair[1] : "");
        }
        return pairs;
    }
}
