package io.muster.spi;

import java.util.List;

/**
 * An algorithm for one collective. A join finds it by {@link java.util.ServiceLoader}, through its thread's context
 * class loader.
 */
public interface Algorithm {
    /** The collective that it carries out. */
    Collective collective();

    /**
     * Its name in settings, rules and on the command line: letters, digits, underscores, dots and hyphens. No other
     * algorithm or selector of the collective may have it, in any letter case.
     */
    String name();

    /** The conditions that it needs, written as in a rules file, such as {@code commutative}. */
    default List<String> restrictions() {
        return List.of();
    }

    /** Describes the steps of one rank. The plan is cached, and run for many calls. */
    void plan(PlanBuilder plan);
}
