package io.muster.internal.lab.tune;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.select.Condition;
import io.muster.internal.select.Rule;
import io.muster.internal.select.RulesReader;
import io.muster.internal.select.RulesWriter;
import io.muster.spi.Collective;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A rules file that gathers the choices of several runs, each for its own number of ranks and nodes. */
public final class TunedFile {
    private static final String ORIGIN = "muster tune";

    private final Map<Collective, List<Rule>> rules = new EnumMap<>(Collective.class);

    /** Throws {@link IllegalArgumentException} if the file exists and writing it again would lose anything. */
    public TunedFile(Path file, Catalogue catalogue) throws IOException {
        if (Files.isRegularFile(file) && Files.size(file) > 0) {
            rules.putAll(RulesReader.read(file, catalogue));
            if (!Arrays.equals(Files.readAllBytes(file), text().getBytes(StandardCharsets.UTF_8))) {
                throw new IllegalArgumentException(file + " has comments or a layout that muster tune would lose."
                        + " Name another file with --output.");
            }
        }
    }

    /** Replaces the rules that the chosen collectives had for so many ranks and nodes. */
    public void add(Tuner.Choices choices, int ranks) {
        List<String> scope = List.of("ranks=" + ranks, "nodes=" + choices.nodes());
        Ranking.grouped(List.copyOf(choices.algorithms().keySet()), Point::collective)
                .forEach((collective, points) -> {
                    if (!choices.undecided().containsAll(points)) {
                        List<Rule> merged = rulesFor(points, choices, scope, ranks);
                        List<Condition> own = conditions(scope, collective);
                        rules.getOrDefault(collective, List.of()).stream()
                                .filter(rule -> !rule.when().containsAll(own))
                                .forEach(merged::add);
                        rules.put(collective, merged);
                    }
                });
    }

    public String text() {
        return RulesWriter.toJson(rules);
    }

    /** Each choice holds up to the geometric mean of its size and the next. */
    private static List<Rule> rulesFor(List<Point> points, Tuner.Choices choices, List<String> scope, int ranks) {
        Collective collective = points.get(0).collective();
        // For these two, a rule's bytes are those of all blocks.
        int blocks = collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER ? ranks : 1;
        List<String> names = points.stream().map(choices::at).toList();
        List<Rule> rules = new ArrayList<>();
        for (int i = 0; i + 1 < points.size(); i++) {
            if (!names.get(i).equals(names.get(i + 1))) {
                long border = (long) Math.sqrt((double) points.get(i).bytes()
                        * (double) points.get(i + 1).bytes());
                List<String> when = new ArrayList<>(scope);
                when.add("bytes<=" + border * blocks);
                rules.add(new Rule(conditions(when, collective), names.get(i), ORIGIN));
            }
        }
        rules.add(new Rule(conditions(scope, collective), names.get(names.size() - 1), ORIGIN));
        return rules;
    }

    private static List<Condition> conditions(List<String> texts, Collective collective) {
        return texts.stream().map(text -> Condition.parse(text, collective)).toList();
    }
}
