package io.muster.internal.select;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.muster.spi.Collective;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes what {@link RulesReader} reads, one rule to a line. */
public final class RulesWriter {
    private RulesWriter() {}

    public static String toJson(Map<Collective, List<Rule>> rules) {
        String collectives = rules.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(entry -> "\n    " + quote(entry.getKey()) + ": ["
                        + entry.getValue().stream().map(RulesWriter::line).collect(Collectors.joining(","))
                        + "\n    ]")
                .collect(Collectors.joining(","));
        return "{\n  \"version\": " + RulesReader.VERSION + ",\n  \"rules\": {" + collectives + "\n  }\n}\n";
    }

    private static String line(Rule rule) {
        String when = rule.when().stream().map(RulesWriter::quote).collect(Collectors.joining(", "));
        return "\n      {" + (when.isEmpty() ? "" : "\"when\": [" + when + "], ") + "\"use\": " + quote(rule.use())
                + "}";
    }

    private static String quote(Object word) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(word.toString())) + '"';
    }
}
