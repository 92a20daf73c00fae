package io.muster.internal.lab.bench;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Family;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads the names given as {@code --algorithm}. */
public final class AlgorithmNames {
    public static final String ALL = "all";

    private AlgorithmNames() {}

    /** Each algorithm of the collective under one name. */
    public static List<String> all(Catalogue catalogue, Collective collective) {
        return catalogue.entries(collective).stream()
                .filter(entry ->
                        entry.family() != Family.SELECTOR && entry.aliasOf().isEmpty())
                .map(Entry::name)
                .toList();
    }

    /** The names as typed, each once, with {@code all} spelt out. */
    public static Set<String> expand(Catalogue catalogue, Collective collective, List<String> names) {
        Set<String> expanded = new LinkedHashSet<>();
        for (String typed : names) {
            String name = typed.strip();
            if (name.equalsIgnoreCase(ALL)) {
                expanded.add(Task.UNFORCED);
                expanded.addAll(all(catalogue, collective));
            } else {
                expanded.add(name.equalsIgnoreCase(Task.UNFORCED) ? Task.UNFORCED : name);
            }
        }
        return expanded;
    }

    /**
     * A task for each point, with those names that its collective has. The others go to {@code absent}.
     *
     * @throws IllegalArgumentException if no collective has a name
     */
    public static List<Task> tasks(
            Catalogue catalogue, List<Point> points, List<String> names, Consumer<Skipped> absent) {
        List<Task> tasks = new ArrayList<>();
        for (Point point : points) {
            Set<String> contenders = new LinkedHashSet<>();
            for (String name : point.benchmark()
                    .collective()
                    .map(collective -> expand(catalogue, collective, names))
                    .orElseGet(() -> withoutAlgorithms(names))) {
                if (name.equals(Task.UNFORCED)) {
                    contenders.add(name);
                } else if (!has(catalogue, point, name)
                        && points.stream().anyMatch(other -> has(catalogue, other, name))) {
                    absent.accept(new Skipped(point, name, "it is no algorithm of " + point.benchmark()));
                } else if (point.benchmark().collective().isEmpty()) {
                    throw new IllegalArgumentException(point.benchmark() + " has no algorithm " + Excerpt.quoted(name)
                            + ", as it is no collective. Leave out --algorithm.");
                } else {
                    contenders.add(
                            catalogue.lookUp(point.collective(), name).recipe().name());
                }
            }
            if (!contenders.isEmpty()) {
                tasks.add(new Task(point, List.copyOf(contenders)));
            }
        }
        return tasks;
    }

    private static Set<String> withoutAlgorithms(List<String> names) {
        return names.stream()
                .map(String::strip)
                .map(name -> name.equalsIgnoreCase(ALL) || name.equalsIgnoreCase(Task.UNFORCED) ? Task.UNFORCED : name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static boolean has(Catalogue catalogue, Point point, String name) {
        return point.benchmark()
                .collective()
                .flatMap(collective -> catalogue.find(collective, name.split(":", -1)[0].strip()))
                .isPresent();
    }
}
