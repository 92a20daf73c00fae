package io.muster.internal.select;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one collective is chosen: the forced algorithm, else the user's rules, else the selector's. */
final class Policy {
    /** Shared memory takes a few exchanges to set up, which a short-lived communicator would not earn back. */
    private static final int DERIVED_THRESHOLD = 5;

    private final @Nullable Decision forced;
    private final Rulebook rules;
    private final String fallback;
    private final int joinedThreshold;
    private final int derivedThreshold;
    private final long steadyFromCall;

    private boolean warned;

    Policy(Collective collective, Settings settings, Catalogue catalogue, List<Rule> userRules) {
        String name = settings.find(Settings.forcedAlgorithm(collective)).orElse(null);
        Catalogue.Choice choice = name == null ? null : catalogue.lookUp(collective, name);
        if (choice != null && Selector.owns(choice.entry())) {
            forced = null;
            rules = new Rulebook(
                    catalogue,
                    collective,
                    List.of(),
                    Selector.named(choice.entry().name()));
        } else {
            forced = choice == null ? null : Decision.unconditional(choice, "forced by " + collective + ".algorithm");
            rules = new Rulebook(catalogue, collective, userRules, Selector.named(settings.get(Settings.SELECTOR)));
        }
        fallback = settings.get(Settings.FALLBACK);
        joinedThreshold = settings.find(Settings.RELEASE_GATHER_THRESHOLD).orElse(1);
        derivedThreshold = settings.find(Settings.RELEASE_GATHER_THRESHOLD).orElse(DERIVED_THRESHOLD);
        steadyFromCall = Math.max(rules.steadyFromCall(), forced == null ? 1 : forced.steadyFromCall());
    }

    Decision decide(Facts facts) {
        if (forced != null && forced.holds(facts)) {
            return forced;
        }
        Decision decision = rules.first(facts, allowsBoard(facts), List.of());
        if (forced != null) {
            fallBack(forced, facts, decision);
        }
        return decision;
    }

    /** A stage takes the forced algorithm where it can, and is no error where it cannot. */
    Decision decideStage(Facts facts, List<Recipe> enclosing) {
        return forced != null && forced.holds(facts) && !Rulebook.isAmong(forced, enclosing)
                ? forced
                : rules.first(facts, false, enclosing);
    }

    boolean isSteady(Facts facts) {
        return facts.call >= steadyFromCall && allowsBoard(facts);
    }

    boolean allowsBoard(Facts facts) {
        return facts.call >= (facts.derived ? derivedThreshold : joinedThreshold);
    }

    private void fallBack(Decision from, Facts facts, Decision to) {
        if (warned || fallback.equals("silent")) {
            return;
        }
        String reason = Restrictions.whyNot(from.entry(), facts).orElseThrow();
        String problem = Settings.forcedAlgorithm(facts.collective).name() + "="
                + from.recipe().name()
                + " cannot run on " + plural(facts.topology.ranks(), "rank") + " and "
                + plural(facts.topology.nodes(), "node") + ": "
                + reason + ". ";
        if (fallback.equals("error")) {
            throw new CannotRunException(
                    problem + "Force another algorithm, or set fallback=warn to let the rules choose.", reason);
        }
        warned = true;
        System.getLogger("io.muster")
                .log(
                        System.Logger.Level.WARNING,
                        problem + "Using " + to.recipe().name() + " instead.");
    }

    private static String plural(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
