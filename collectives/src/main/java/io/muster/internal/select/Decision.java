package io.muster.internal.select;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** An algorithm, with the rules that lead to it. All are made before the calls, so choosing allocates nothing. */
public final class Decision {
    private final Entry entry;
    private final Recipe recipe;
    private final List<Rule> path;
    private final boolean automatic;
    private final Condition[] conditions;

    Decision(Catalogue.Choice choice, List<Rule> path) {
        this.entry = choice.entry();
        this.recipe = choice.recipe();
        this.path = path;
        List<Condition> all = new ArrayList<>();
        boolean timed = false;
        for (Rule rule : path) {
            all.addAll(rule.when());
            timed |= rule.origin().equals(Selector.AUTOMATIC.toString());
        }
        all.addAll(Restrictions.of(entry));
        this.automatic = timed;
        this.conditions = all.toArray(new Condition[0]);
    }

    static Decision unconditional(Catalogue.Choice choice, String origin) {
        return new Decision(choice, List.of(new Rule(List.of(), choice.recipe().name(), origin)));
    }

    public Entry entry() {
        return entry;
    }

    public Recipe recipe() {
        return recipe;
    }

    /** The rule that applied, as in {@code tuned: one_node -> slots}, after any rules that led to its selector. */
    public String reason() {
        return path.stream().map(Rule::toString).collect(Collectors.joining("; "));
    }

    /** Whether the algorithm only stands in until {@code automatic} has timed the candidates. */
    public boolean isAutomatic() {
        return automatic;
    }

    /** Whether its rules apply to a call and its algorithm can run. */
    public boolean holds(Facts facts) {
        for (Condition condition : conditions) {
            if (!condition.holds(facts)) {
                return false;
            }
        }
        return true;
    }

    long steadyFromCall() {
        long call = 1;
        for (Condition condition : conditions) {
            call = Math.max(call, condition.steadyFromCall());
        }
        return call;
    }
}
