package io.muster.internal.algorithms;

import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Planner;
import io.muster.internal.plan.Recipe;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One name in the catalogue. It does not change once its collective's list is built. */
public final class Entry {
    static final String NOT_LEFT_FOLD = "!left_fold";

    private final Collective collective;
    private final String name;
    private final Family family;
    private final @Nullable Parameter parameter;
    private final Consumer<Planner> body;
    private final @Nullable ObjIntConsumer<Planner> tunedBody;
    private final List<String> restrictions = new ArrayList<>();
    private final Map<String, Recipe> recipes = new ConcurrentHashMap<>();
    private String description = "";
    private @Nullable String aliasOf;

    Entry(
            Collective collective,
            String name,
            Family family,
            Consumer<Planner> body,
            @Nullable Parameter parameter,
            @Nullable ObjIntConsumer<Planner> tunedBody) {
        this.collective = collective;
        this.name = name;
        this.family = family;
        this.body = body;
        this.parameter = parameter;
        this.tunedBody = tunedBody;
    }

    /** A name without parameters that has exactly these restrictions. */
    public static Entry of(
            Collective collective,
            String name,
            Family family,
            String description,
            List<String> restrictions,
            Consumer<Planner> body) {
        Entry entry = new Entry(collective, name, family, body, null, null).doc(description);
        entry.restrictions.addAll(restrictions);
        return entry;
    }

    public Collective collective() {
        return collective;
    }

    public String name() {
        return name;
    }

    /** The name of which this is another spelling. */
    public Optional<String> aliasOf() {
        return Optional.ofNullable(aliasOf);
    }

    /** One line for the docs. */
    public String description() {
        return description;
    }

    public Family family() {
        return family;
    }

    /** Conditions that must all hold, in the words of a rules file. */
    public List<String> restrictions() {
        return List.copyOf(restrictions);
    }

    public List<Parameter> parameters() {
        return parameter == null ? List.of() : List.of(parameter);
    }

    public boolean usesBoard() {
        return restrictions.contains("shared_memory");
    }

    /** The recipe with default parameters; always the same object. */
    public Recipe recipe() {
        return intern(name, body);
    }

    /**
     * The recipe for some parameters, given as text by their names in lower case. Equal values give the same object.
     *
     * @throws IllegalArgumentException if a name is unknown or a value out of range
     */
    public Recipe recipe(Map<String, String> values) {
        for (String given : values.keySet()) {
            if (parameter == null || !parameter.name().equals(given)) {
                throw new IllegalArgumentException(this + " has no parameter " + Excerpt.quoted(given) + ". "
                        + (parameter == null
                                ? "It takes none."
                                : "It takes one, as in " + name + ":" + parameter + "."));
            }
        }
        ObjIntConsumer<Planner> tuned = tunedBody;
        if (parameter == null || tuned == null || values.isEmpty()) {
            return recipe();
        }
        int value = parameter.parse(values.getOrDefault(parameter.name(), ""));
        return intern(name + ":" + parameter.name() + "=" + value, plan -> tuned.accept(plan, value));
    }

    private Recipe intern(String spelling, Consumer<Planner> steps) {
        Recipe fresh = new Recipe(collective, spelling, usesBoard(), steps);
        Recipe known = recipes.putIfAbsent(spelling, fresh);
        return known == null ? fresh : known;
    }

    Entry alias(String otherName) {
        Entry alias = new Entry(collective, otherName, family, body, parameter, tunedBody).doc(description);
        alias.restrictions.addAll(restrictions);
        alias.aliasOf = name;
        return alias;
    }

    Entry needs(String... conditions) {
        restrictions.addAll(List.of(conditions));
        return this;
    }

    Entry doc(String text) {
        description = text;
        return this;
    }

    /** Adds the restrictions of an algorithm that is all board steps. Its folds are left folds. */
    Entry onOneNode() {
        return needs("one_node").onEachNode().foldsLeft();
    }

    /** Adds the restrictions of an algorithm that has board steps. */
    Entry onEachNode() {
        needs("shared_memory");
        return collective.reduces() ? needs("record_bytes<=" + BoardStep.LARGEST_RECORD) : this;
    }

    /** Declares that the result is exactly ((0 op 1) op 2) and so on. */
    Entry foldsLeft() {
        restrictions.remove(NOT_LEFT_FOLD);
        return this;
    }

    @Override
    public String toString() {
        return collective + "/" + name;
    }
}
