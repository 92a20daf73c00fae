package io.muster.spi;

import java.util.List;

/** An algorithm for one collective, found by {@link java.util.ServiceLoader}. */
public interface Algorithm {
    /** The collective that it carries out. */
    Collective collective();

    /** Its name in settings, rules and on the command line. */
    String name();

    /** The conditions under which it is right, in the words of a rules file, such as {@code commutative}. */
    default List<String> restrictions() {
        return List.of();
    }

    /** Writes down what one rank does. The plan is kept and run for many calls. */
    void plan(PlanBuilder plan);
}
