package io.muster.internal.algorithms;

import io.muster.internal.plan.BoardStep;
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

    Entry onOneNode(String name, Consumer<Planner> body, String description) {
        return onOneNode(add(name, Family.SHARED_MEMORY, body, description));
    }

    /** Adds the restrictions of an algorithm that is all board steps. Its folds are left folds. */
    static Entry onOneNode(Entry entry) {
        return onEachNode(entry.needs("one_node")).foldsLeft();
    }

    Entry nodeAware(Consumer<Planner> body, String description) {
        return onEachNode(add("node_aware", Family.TWO_LEVEL, body, description));
    }

    /** Adds the restrictions of an algorithm that has board steps. */
    static Entry onEachNode(Entry entry) {
        entry.needs("shared_memory");
        return entry.collective().reduces() ? entry.needs("record_bytes<=" + BoardStep.LARGEST_RECORD) : entry;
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
