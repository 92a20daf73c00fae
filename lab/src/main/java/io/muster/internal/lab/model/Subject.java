package io.muster.internal.lab.model;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Recipe;
import io.muster.internal.select.Restrictions;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An algorithm or selector under study. For one thread at a time. */
public final class Subject {
    private final String name;
    private final Entry entry;
    private final Selection selection;

    private Subject(String name, Entry entry, Selection selection) {
        this.name = name;
        this.entry = entry;
        this.selection = selection;
    }

    /** Forces a name. Throws {@link IllegalArgumentException} for an unknown name, parameter or setting. */
    public Subject(Catalogue catalogue, Collective collective, String name, Map<String, String> settings) {
        Map<String, String> forcing = new HashMap<>(settings);
        forcing.put(Settings.forcedAlgorithm(collective).name(), name);
        selection = new Selection(Settings.of(forcing), catalogue);
        Catalogue.Choice choice = selection.catalogue().lookUp(collective, name);
        this.name = choice.recipe().name();
        entry = choice.entry();
    }

    /** Whatever the settings pick, under the given name. Like the built-in selector, it has no restrictions. */
    public static Subject unforced(
            Catalogue catalogue, Collective collective, String name, Map<String, String> settings) {
        Selection selection = new Selection(Settings.of(settings), catalogue);
        return new Subject(
                name, selection.catalogue().lookUp(collective, "tuned").entry(), selection);
    }

    /** Every name that can be forced, selectors included. */
    public static List<Entry> entries(Catalogue catalogue, Collective collective) {
        return new Selection(Settings.of(Map.of()), catalogue).catalogue().entries(collective);
    }

    /** With the parameters that were given. */
    public String name() {
        return name;
    }

    public Entry entry() {
        return entry;
    }

    public Chooser chooser() {
        return selection;
    }

    /** The restriction that forbids a call, if any. */
    public Optional<String> whyNot(ModelCall call) {
        return Restrictions.whyNot(entry, call.facts());
    }

    /** What runs the call: for a selector, the algorithm that it picks. */
    public Recipe recipe(ModelCall call) {
        return selection.choose(call.facts());
    }
}
