package io.muster.internal.algorithms;

import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Collects the built-in names of one collective. */
final class Table {
    private final Collective collective;
    private final List<Entry> entries = new ArrayList<>();

    Table(Collective collective) {
        this.collective = collective;
    }

    Entry add(String name, Family family, Consumer<Planner> body, String description) {
        return add(Entry.of(collective, name, family, description, List.of(), body));
    }

    Entry add(String name, Family family, Parameter parameter, ObjIntConsumer<Planner> body, String description) {
        return add(Entry.tunable(collective, name, family, description, parameter, body));
    }

    private Entry add(Entry entry) {
        entries.add(entry);
        return entry.regroups();
    }

    /** Gives the name added last some other spellings. */
    void aliases(String... names) {
        Entry original = entries.get(entries.size() - 1);
        for (String name : names) {
            entries.add(original.alias(name));
        }
    }

    List<Entry> entries() {
        return List.copyOf(entries);
    }
}
