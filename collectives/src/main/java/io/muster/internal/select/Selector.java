package io.muster.internal.select;

import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Family;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The built-in lists of rules: the values of the setting {@code selector}, and names of the collectives too. */
public enum Selector {
    TUNED("Picks by Muster's own rules."),
    DEFAULT("Picks as ompi does."),
    MPICH("Picks as MPICH does."),
    OMPI("Picks as Open MPI does."),
    MVAPICH2("Picks as MVAPICH2 does for up to 16 ranks."),
    IMPI("Picks as Intel MPI does on one node of 2, 4 or 8 ranks."),
    AUTOMATIC("Times the algorithms once per class of call and keeps the fastest.");

    private final String description;

    Selector(String description) {
        this.description = description;
    }

    static Selector named(String name) {
        return Keywords.find(values(), name, "selector");
    }

    /** The selectors that are names of a collective. Only in alltoall is {@code default} not an algorithm. */
    static List<Entry> entries(Collective collective) {
        List<Entry> entries = new ArrayList<>();
        for (Selector selector : values()) {
            if (selector == DEFAULT
                    ? collective == Collective.ALLTOALL
                    : !selector.text(collective).isEmpty()) {
                String name = selector.toString();
                entries.add(Entry.of(
                        collective,
                        name,
                        Family.SELECTOR,
                        selector.description,
                        List.of(),
                        plan -> plan.followSelector(name)));
            }
        }
        return entries;
    }

    /** Whether an entry is one of {@link #entries}. */
    static boolean owns(Entry entry) {
        if (entry.family() == Family.SELECTOR) {
            for (Selector selector : values()) {
                if (selector.toString().equals(entry.name())) {
                    return true;
                }
            }
        }
        return false;
    }

    public List<Rule> rules(Collective collective) {
        return Rule.parseAll(text(collective), collective, toString());
    }

    /** The selectors to ask in turn, so that some rule can always run. */
    List<Selector> withSuccessors() {
        return switch (this) {
            case TUNED, AUTOMATIC -> List.of(this);
            case DEFAULT -> List.of(this, TUNED);
            default -> List.of(this, DEFAULT, TUNED);
        };
    }

    private String text(Collective collective) {
        return switch (this) {
            case TUNED -> TunedRules.of(collective);
            case DEFAULT -> collective == Collective.ALLTOALL ? "-> ompi" : "-> default";
            case MPICH -> VendorRules.mpich(collective);
            case OMPI -> VendorRules.ompi(collective);
            case MVAPICH2 -> VendorRules.mvapich2(collective);
            case IMPI -> VendorRules.impi(collective);
            case AUTOMATIC -> "-> tuned";
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
