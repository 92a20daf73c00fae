package io.muster.internal.select;

import io.muster.internal.algorithms.Entry;
import io.muster.internal.plan.Facts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The conditions under which an algorithm is right. */
public final class Restrictions {
    private Restrictions() {}

    /** Why an algorithm cannot run, as in "it needs pow2 (...)"; empty if it can. */
    public static Optional<String> whyNot(Entry entry, Facts facts) {
        for (Condition condition : of(entry)) {
            if (!condition.holds(facts)) {
                return Optional.of("it needs " + condition.whyNot(facts));
            }
        }
        return Optional.empty();
    }

    static List<Condition> of(Entry entry) {
        List<Condition> conditions = new ArrayList<>();
        for (String text : entry.restrictions()) {
            try {
                conditions.add(Condition.parse(text, entry.collective()));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(entry + " has a bad restriction: " + e.getMessage() + ".", e);
            }
        }
        return conditions;
    }
}
