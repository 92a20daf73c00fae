package io.muster.internal.select;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;

/** The rules of one collective in the order in which they are tried, each jump to a selector replaced by its rules. */
final class Rulebook {
    private final Decision[] decisions;

    /** Some rules, followed by those of a selector. */
    Rulebook(Catalogue catalogue, Collective collective, List<Rule> first, Selector selector) {
        List<Decision> all = new ArrayList<>();
        expand(catalogue, collective, first, List.of(), all);
        for (Selector next : selector.withSuccessors()) {
            expand(catalogue, collective, next.rules(collective), List.of(), all);
        }
        decisions = all.toArray(new Decision[0]);
    }

    private static void expand(
            Catalogue catalogue, Collective collective, List<Rule> rules, List<Rule> above, List<Decision> into) {
        for (Rule rule : rules) {
            List<Rule> path = new ArrayList<>(above);
            path.add(rule);
            Catalogue.Choice choice = catalogue.lookUp(collective, rule.use());
            if (Selector.owns(choice.entry())) {
                expand(
                        catalogue,
                        collective,
                        Selector.named(choice.entry().name()).rules(collective),
                        path,
                        into);
            } else {
                into.add(new Decision(choice, path));
            }
        }
    }

    /** The first rule that applies and whose algorithm can run, leaving out some algorithms. */
    Decision first(Facts facts, boolean boardAllowed, List<Recipe> excluded) {
        for (Decision decision : decisions) {
            if ((boardAllowed || !decision.recipe().usesBoard())
                    && decision.holds(facts)
                    && !isAmong(decision, excluded)) {
                return decision;
            }
        }
        throw new IllegalStateException("no rule for " + facts.collective + " can run");
    }

    /** Compares the steps, not the names, so that an alias counts too. */
    static boolean isAmong(Decision decision, List<Recipe> recipes) {
        for (int index = 0; index < recipes.size(); index++) {
            Recipe recipe = recipes.get(index);
            if (recipe.collective() == decision.recipe().collective()
                    && recipe.body().equals(decision.recipe().body())) {
                return true;
            }
        }
        return false;
    }

    /** The call from which no rule depends on the call's number. */
    long steadyFromCall() {
        long call = 1;
        for (Decision decision : decisions) {
            call = Math.max(call, decision.steadyFromCall());
        }
        return call;
    }
}
