package io.muster.internal.call;

import io.muster.internal.plan.Recipe;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** How often each algorithm has run for the user, over all the communicators of a join. */
public final class Counters {
    static final class Counter {
        long calls;
    }

    private final Map<String, Counter> byName = new HashMap<>();

    synchronized Counter of(Recipe recipe) {
        return byName.computeIfAbsent(recipe.toString(), name -> new Counter());
    }

    /** The counts above zero, by {@code collective/name}, in the order of those names. */
    public synchronized Map<String, Long> snapshot() {
        Map<String, Long> counts = new TreeMap<>();
        byName.forEach((name, counter) -> {
            if (counter.calls > 0) {
                counts.put(name, counter.calls);
            }
        });
        return Collections.unmodifiableMap(counts);
    }

    /** A line per algorithm: {@code count  collective/name}. */
    public String table() {
        StringBuilder lines = new StringBuilder();
        snapshot().forEach((name, count) -> lines.append(String.format(Locale.ROOT, "%10d  %s%n", count, name)));
        return lines.toString();
    }
}
