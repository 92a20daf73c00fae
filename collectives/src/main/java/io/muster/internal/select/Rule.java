package io.muster.internal.select;

import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Use an algorithm, or ask a selector, when all the conditions hold.
 *
 * @param origin where it was written, such as {@code tuned} or {@code rules.json, line 4}
 */
public record Rule(List<Condition> when, String use, String origin) {
    public Rule {
        when = List.copyOf(when);
    }

    /**
     * Parses the compact form of the built-in rules: one {@code conditions -> name} per line. A line that ends in a
     * colon has the conditions that the indented lines below it have in common.
     */
    public static List<Rule> parseAll(String text, Collective collective, String origin) {
        List<Rule> rules = new ArrayList<>();
        String common = "";
        for (String line : text.split("\n")) {
            if (line.endsWith(":")) {
                common = line.substring(0, line.length() - 1);
            } else if (!line.isEmpty()) {
                int arrow = line.indexOf("->");
                String conditions = (line.startsWith(" ") ? common : "").concat(line.substring(0, arrow));
                List<Condition> when = new ArrayList<>();
                for (String word : conditions.split(" ")) {
                    if (!word.isEmpty()) {
                        when.add(Condition.parse(word, collective));
                    }
                }
                rules.add(new Rule(when, line.substring(arrow + 2).strip(), origin));
            }
        }
        return rules;
    }

    @Override
    public String toString() {
        String conditions = when.stream().map(Condition::toString).collect(Collectors.joining(" "));
        return origin + ": " + (when.isEmpty() ? "any" : conditions) + " -> " + use;
    }
}
