package io.muster.internal.algorithms;

import java.util.Locale;

/** The pattern that an algorithm is built from. */
public enum Family {
    /** Direct transfers, many at a time. */
    LINEAR,
    /** Direct transfers, one partner at a time. */
    PAIRWISE,
    TREE,
    RING,
    BUTTERFLY,
    BRUCK,
    MESH,
    /** One stage inside each node and one between nodes. */
    TWO_LEVEL,
    /** Other collectives in sequence. */
    COMPOSED,
    /** Ranks are served in the order in which they turn up. */
    ARRIVAL,
    SHARED_MEMORY,
    /** Picks another algorithm. */
    SELECTOR,
    /** A user's service. */
    USER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
