package io.muster.internal.algorithms;

import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Planner;
import io.muster.internal.plan.Recipe;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One name in the catalogue. It does not change once its collective's list is built. */
public final class Entry {
    static final String NOT_LEFT_FOLD = "!left_fold";

    /** Adds an algorithm's steps to a plan, under the parameters that were given, by their names. */
    interface Body {
        void plan(Planner plan, Map<String, Integer> given);
    }

    private final Collective collective;
    private final String name;
    private final Family family;
    private final List<Parameter> parameters;
    private final Body body;
    private final List<String> restrictions = new ArrayList<>();
    private final Map<String, Recipe> recipes = new ConcurrentHashMap<>();
    private String description = "";
    private @Nullable String aliasOf;

    Entry(Collective collective, String name, Family family, Consumer<Planner> body) {
        this(collective, name, family, List.of(), (plan, none) -> body.accept(plan));
    }

    Entry(Collective collective, String name, Family family, List<Parameter> parameters, Body body) {
        this.collective = collective;
        this.name = name;
        this.family = family;
        this.parameters = parameters;
        this.body = body;
    }

    /** A name without parameters that has exactly these restrictions. */
    public static Entry of(
            Collective collective,
            String name,
            Family family,
            String description,
            List<String> restrictions,
            Consumer<Planner> body) {
        Entry entry = new Entry(collective, name, family, body).doc(description);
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
        return parameters;
    }

    public boolean usesBoard() {
        return restrictions.contains("shared_memory");
    }

    /** The recipe with default parameters; always the same object. */
    public Recipe recipe() {
        return recipe(Map.of());
    }

    /**
     * The recipe for some parameters, given as text by their names in lower case. Equal values give the same object.
     *
     * @throws IllegalArgumentException if a name is unknown or a value out of range
     */
    public Recipe recipe(Map<String, String> values) {
        Map<String, String> unused = new TreeMap<>(values);
        Map<String, Integer> given = new HashMap<>();
        StringBuilder spelling = new StringBuilder(name);
        for (Parameter parameter : parameters) {
            String text = unused.remove(parameter.name());
            if (text != null) {
                int value = parameter.parse(text);
                given.put(parameter.name(), value);
                spelling.append(':').append(parameter.spell(value));
            }
        }
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(this + " has no parameter "
                    + Excerpt.quoted(unused.keySet().iterator().next()) + ". " + describeParameters());
        }
        Recipe fresh = new Recipe(collective, spelling.toString(), usesBoard(), plan -> body.plan(plan, given));
        Recipe known = recipes.putIfAbsent(fresh.name(), fresh);
        return known == null ? fresh : known;
    }

    private String describeParameters() {
        if (parameters.isEmpty()) {
            return "It takes none.";
        }
        return (parameters.size() == 1 ? "It takes one, as in " : "It takes these, as in ")
                + parameters.stream().map(Parameter::toString).collect(Collectors.joining(":", name + ":", "."));
    }

    Entry alias(String otherName) {
        Entry alias = new Entry(collective, otherName, family, parameters, body).doc(description);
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

    /** Adds the restrictions of an algorithm that is all board steps. It gives the left fold where that is needed. */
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
