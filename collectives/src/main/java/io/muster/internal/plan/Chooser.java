package io.muster.internal.plan;

import java.util.List;

/** Picks algorithms. Given equal facts, all ranks pick the same. */
public interface Chooser {
    /**
     * Picks for a user's call, without allocating.
     *
     * @throws IllegalArgumentException if a forced algorithm cannot run and no fallback is allowed
     */
    Recipe choose(Facts facts);

    /** Picks by the built-in rules alone, for the calls that Muster makes for itself, as in a split or a view. */
    Recipe chooseBuiltIn(Facts facts);

    /**
     * Picks for a stage of the algorithms {@code enclosing}, outermost first. It is never one of those.
     *
     * @param selector the selector to ask; empty for whatever is configured
     */
    Recipe chooseStage(Facts facts, String selector, List<Recipe> enclosing);
}
