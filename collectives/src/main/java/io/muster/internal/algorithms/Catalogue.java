package io.muster.internal.algorithms;

import io.muster.internal.plan.Recipe;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The algorithms by name: Muster's own and those of its users. */
public final class Catalogue {
    /** What a name with its parameters stands for. */
    public record Choice(Entry entry, Recipe recipe) {}

    private final List<Algorithm> services;
    private final Function<Collective, List<Entry>> more;
    private final Map<Collective, List<Entry>> entries = new EnumMap<>(Collective.class);

    private Catalogue(List<Algorithm> services, Function<Collective, List<Entry>> more) {
        this.services = services;
        this.more = more;
    }

    /** The built-in algorithms, and the services that the thread's context class loader finds. */
    public static Catalogue load() {
        return of(ServiceLoader.load(Algorithm.class));
    }

    /** The built-in algorithms and these. */
    public static Catalogue of(Iterable<Algorithm> services) {
        List<Algorithm> all = new ArrayList<>();
        for (Algorithm service : services) {
            all.add(service);
        }
        return new Catalogue(all, collective -> List.of());
    }

    /** This catalogue's algorithms with further built-in names, such as selectors, asked for once per collective. */
    public Catalogue with(Function<Collective, List<Entry>> names) {
        return new Catalogue(services, names);
    }

    /**
     * The names of a collective.
     *
     * @throws IllegalArgumentException if a user's algorithm has a name that is taken or cannot be written in a setting
     */
    public synchronized List<Entry> entries(Collective collective) {
        List<Entry> known = entries.get(collective);
        if (known == null) {
            List<Entry> all = new ArrayList<>(BuiltInAlgorithms.of(collective));
            all.addAll(more.apply(collective));
            for (Algorithm service : services) {
                if (service.collective() == collective) {
                    all.add(entryOf(service, all));
                }
            }
            known = List.copyOf(all);
            entries.put(collective, known);
        }
        return known;
    }

    /** The entry with this bare name, in any letter case. */
    public Optional<Entry> find(Collective collective, String name) {
        return find(entries(collective), name);
    }

    /**
     * Reads {@code name} or {@code name:parameter=value:parameter=value}, in any letter case.
     *
     * @throws IllegalArgumentException with the valid names or parameters
     */
    public Choice lookUp(Collective collective, String text) {
        String[] parts = text.split(":", -1);
        Entry entry = find(collective, parts[0].strip()).orElse(null);
        if (entry == null) {
            throw new IllegalArgumentException(
                    collective + " has no algorithm " + Excerpt.quoted(parts[0].strip()) + ". Choose from "
                            + entries(collective).stream().map(Entry::name).collect(Collectors.joining(", ")) + ".");
        }
        Map<String, String> values = new HashMap<>();
        for (int part = 1; part < parts.length; part++) {
            String[] pair = parts[part].split("=", 2);
            String parameter = pair[0].strip().toLowerCase(Locale.ROOT);
            if (values.put(parameter, pair.length == 2 ? pair[1].strip() : "") != null) {
                throw new IllegalArgumentException(
                        Excerpt.quoted(text) + " sets " + parameter + " twice. Keep one value.");
            }
        }
        return new Choice(entry, entry.recipe(values));
    }

    private static Optional<Entry> find(List<Entry> entries, String name) {
        for (Entry entry : entries) {
            if (entry.name().equalsIgnoreCase(name)) {
                return Optional.of(entry);
            }
        }
        return Optional.empty();
    }

    private static Entry entryOf(Algorithm service, List<Entry> taken) {
        String name = service.name();
        String source = service.getClass().getName();
        if (!name.matches("[\\w.-]+")) {
            throw new IllegalArgumentException(source + " has the name " + Excerpt.quoted(name)
                    + ". Use only letters, digits, underscores, dots and hyphens.");
        }
        if (find(taken, name).isPresent()) {
            throw new IllegalArgumentException(source + " has the name " + Excerpt.quoted(name) + ", which "
                    + service.collective() + " already has. Choose another.");
        }
        return Entry.of(
                service.collective(), name, Family.USER, "From " + source + ".", service.restrictions(), service::plan);
    }
}
