package io.muster.internal.algorithms;

import io.muster.spi.Collective;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The built-in names. Linking a lambda takes time, so a collective's list is built when it is first asked for. */
final class Names {
    private static final Map<Collective, List<Entry>> BUILT = new EnumMap<>(Collective.class);

    private Names() {}

    static synchronized List<Entry> of(Collective collective) {
        return BUILT.computeIfAbsent(collective, Names::build);
    }

    private static List<Entry> build(Collective collective) {
        return new Table(collective).entries();
    }
}
