package io.muster.internal.select;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Family;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Chooses algorithms under the settings of one join, for one thread at a time. Rules are read when first needed. */
public final class Selection implements Chooser {
    private static final int COLLECTIVES = Collective.values().length;

    private final Settings settings;
    private final Catalogue catalogue;
    private final Map<Collective, List<Rule>> userRules;
    private final @Nullable Policy[] policies = new Policy[COLLECTIVES];
    private final @Nullable Rulebook[] builtIn = new Rulebook[Selector.values().length * COLLECTIVES];

    /** Throws {@link IllegalArgumentException} for a bad rules file, or a forced algorithm that does not exist. */
    public Selection(Settings settings) {
        this(settings, Catalogue.load());
    }

    public Selection(Settings settings, Catalogue algorithms) {
        this.settings = settings;
        this.catalogue = algorithms.with(Selector::entries);
        Path file = settings.find(Settings.RULES).orElse(null);
        this.userRules = file == null ? Map.of() : RulesReader.read(file, catalogue);
        for (Collective collective : Collective.values()) {
            if (settings.find(Settings.forcedAlgorithm(collective)).isPresent()) {
                policy(collective);
            }
        }
    }

    /** Every name that can be forced: the algorithms, and the selectors of each collective. */
    public Catalogue catalogue() {
        return catalogue;
    }

    /** Equal on ranks whose rules files say the same, however they are laid out. */
    public String fingerprint() {
        if (userRules.isEmpty()) {
            return "built-in";
        }
        CRC32 checksum = new CRC32();
        checksum.update(RulesWriter.toJson(userRules).getBytes(StandardCharsets.UTF_8));
        return "file-" + Long.toHexString(checksum.getValue());
    }

    /** As {@link #choose}, with the rule that made the choice. */
    public Decision decide(Facts facts) {
        return policy(facts.collective).decide(facts);
    }

    /** Whether the call is at or past {@code release-gather.threshold}. */
    public boolean allowsBoard(Facts facts) {
        return policy(facts.collective).allowsBoard(facts);
    }

    /** Whether later calls with the same facts will be decided alike, though their number is higher. */
    public boolean isSteady(Facts facts) {
        return policy(facts.collective).isSteady(facts);
    }

    /** What {@code automatic} may time for a call: each algorithm that can run, under one name. */
    public List<Decision> candidates(Facts facts) {
        return catalogue.entries(facts.collective).stream()
                .filter(entry ->
                        entry.family() != Family.SELECTOR && entry.aliasOf().isEmpty())
                .filter(entry -> !entry.usesBoard() || allowsBoard(facts))
                .map(entry -> Decision.unconditional(new Catalogue.Choice(entry, entry.recipe()), "timed"))
                .filter(candidate -> candidate.holds(facts))
                .toList();
    }

    @Override
    public Recipe choose(Facts facts) {
        return decide(facts).recipe();
    }

    @Override
    public Recipe chooseBuiltIn(Facts facts) {
        return rulebook(Selector.TUNED, facts.collective)
                .first(facts, allowsBoard(facts), List.of())
                .recipe();
    }

    @Override
    public Recipe chooseStage(Facts facts, String selector, List<Recipe> enclosing) {
        // Ranks may plan at different calls, and keep their plans, so a stage must not depend on the call's number.
        Facts stage = facts.copy();
        stage.call = Long.MAX_VALUE;
        stage.board = false;
        Decision decision = selector.isEmpty()
                ? policy(facts.collective).decideStage(stage, enclosing)
                : rulebook(Selector.named(selector), facts.collective).first(stage, false, enclosing);
        return decision.recipe();
    }

    private Policy policy(Collective collective) {
        Policy policy = policies[collective.ordinal()];
        if (policy == null) {
            policy = new Policy(collective, settings, catalogue, userRules.getOrDefault(collective, List.of()));
            policies[collective.ordinal()] = policy;
        }
        return policy;
    }

    private Rulebook rulebook(Selector selector, Collective collective) {
        int index = selector.ordinal() * COLLECTIVES + collective.ordinal();
        Rulebook rulebook = builtIn[index];
        if (rulebook == null) {
            rulebook = new Rulebook(catalogue, collective, List.of(), selector);
            builtIn[index] = rulebook;
        }
        return rulebook;
    }
}
