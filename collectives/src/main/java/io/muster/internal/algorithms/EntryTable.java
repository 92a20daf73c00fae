package io.muster.internal.algorithms;

import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Collects the built-in names of one collective. */
final class EntryTable {
    private final Collective collective;
    private final List<Entry> entries = new ArrayList<>();

    EntryTable(Collective collective) {
        this.collective = collective;
    }

    Entry add(String name, Family family, Consumer<Planner> body) {
        return add(new Entry(collective, name, family, body));
    }

    Entry add(String name, Family family, Parameter parameter, ObjIntConsumer<Planner> body) {
        Entry.Body tuned = (plan, given) -> body.accept(plan, parameter.valueIn(given));
        return add(new Entry(collective, name, family, List.of(parameter), tuned));
    }

    private Entry add(Entry entry) {
        entries.add(entry);
        // An op's operands may be grouped in any way, until foldsLeft says otherwise.
        return collective.reduces() ? entry.needs(Entry.NOT_LEFT_FOLD) : entry;
    }

    Entry onOneNode(String name, Consumer<Planner> body) {
        return add(name, Family.SHARED_MEMORY, body).onOneNode();
    }

    Entry releaseGather(BiConsumer<ReleaseGather, Planner> body) {
        Entry.Body tuned = (plan, given) -> body.accept(ReleaseGather.of(given), plan);
        return add(new Entry(collective, "release_gather", Family.SHARED_MEMORY, ReleaseGather.PARAMETERS, tuned))
                .onOneNode();
    }

    Entry nodeAware(Consumer<Planner> body) {
        return add("node_aware", Family.TWO_LEVEL, body).onEachNode();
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
