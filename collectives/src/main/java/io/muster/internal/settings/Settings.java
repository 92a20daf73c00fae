package io.muster.internal.settings;

import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings of one join. The group builder wins over a system property, and that over the environment. */
public final class Settings {
    private static final Map<String, Setting<?>> DECLARED = new LinkedHashMap<>();
    private static final Map<Collective, Setting<String>> FORCED = new EnumMap<>(Collective.class);

    static {
        for (Collective collective : Collective.values()) {
            FORCED.put(
                    collective,
                    agreed(
                            collective + ".algorithm",
                            "",
                            text -> text,
                            "Forces one algorithm for " + collective + "."));
        }
    }

    public static final Setting<String> SELECTOR = agreed(
            "selector",
            "tuned",
            Values.oneOf("tuned", "default", "mpich", "ompi", "mvapich2", "impi", "automatic"),
            "What picks algorithms: tuned, default, mpich, ompi, mvapich2, impi or automatic.");
    public static final Setting<Path> RULES = local("rules", "", Path::of, "A JSON file laid over the built-in rules.");
    public static final Setting<String> FALLBACK = agreed(
            "fallback",
            "error",
            Values.oneOf("error", "warn", "silent"),
            "What happens when a forced algorithm cannot run: error, warn or silent.");
    public static final Setting<Integer> RELEASE_GATHER_THRESHOLD = agreed(
            "release-gather.threshold",
            "",
            text -> Values.integer(text, 0),
            "The call on a communicator from which the rules may pick release_gather and the other shared-memory"
                    + " algorithms. Unless set: the first on a joined communicator, the fifth on a derived one.");
    public static final Setting<Integer> DUMP_COUNTERS = local(
            "dump-counters",
            "",
            text -> Values.integer(text, 0),
            "The rank that prints its algorithm counters to stderr on close.");
    public static final Setting<Boolean> PROFILE =
            local("profile", "false", Values::flag, "Prints where the time in calls went, to stderr, at the end.");
    public static final Setting<Path> TRACE =
            local("trace", "", Path::of, "A file for a timeline of all ranks' calls, which Perfetto opens.");
    public static final Setting<Integer> TRACE_CALLS = local(
            "trace-calls",
            "100000",
            Settings::traceCalls,
            "How many of each rank's latest calls a trace keeps, at 40 bytes of shared memory each; up to 10000000.");
    public static final Setting<Boolean> REPRODUCIBLE = agreed(
            "reproducible",
            "false",
            Values::flag,
            "Makes floating-point reductions the left fold in rank order, whatever the size or node layout.");
    public static final Setting<MachineShape> TOPOLOGY = agreed(
            "topology",
            "",
            MachineShape::parse,
            "Stands in for the machine's topology, with rank i on core i: 2x4x8 is 2 NUMA nodes of 4 last-level caches"
                    + " of 8 cores, and a fourth number in front counts sockets. It shapes trees, and binds nothing.");
    public static final Setting<Integer> NUM_CLIQUES = agreed(
            "num-cliques",
            "1",
            text -> Values.integer(text, 1),
            "Treats each machine as this many nodes, rank i on node i mod k, with TCP between them.");
    public static final Setting<Boolean> CLIQUES_BY_BLOCK =
            agreed("cliques-by-block", "false", Values::flag, "Gives each clique consecutive ranks instead.");
    public static final Setting<String> TRANSPORT =
            agreed("transport", "auto", Values.oneOf("auto", "tcp"), "With tcp, every rank is a node of its own.");
    public static final Setting<Duration> TIMEOUT =
            local("timeout", "", Values::duration, "The longest wait in one call, such as 30s.");
    public static final Setting<Duration> WARN_AFTER =
            local("warn-after", "30s", Values::duration, "The wait in one call after which its reason is logged.");
    public static final Setting<String> DEADLOCK = local(
            "deadlock",
            "fail",
            Values.oneOf("fail", "warn"),
            "What a circle of waits does: fail the group where no other thread could break it, or always only warn.");

    public static final Setting<String> PROGRESS = local(
            "progress",
            "caller",
            Values.oneOf("caller", "background"),
            "What moves started calls on: the caller, inside calls, or a background thread as well.");

    public static final Setting<String> CACHE_BYPASS = local(
            "cache-bypass",
            "auto",
            Values.oneOf("auto", "always", "never"),
            "Whether long blocks are written past the caches, which is faster between distant cores: auto, always or"
                    + " never.");

    public static final Setting<Duration> LONGEST_SLEEP = local(
            "longest-sleep",
            "10ms",
            Values::duration,
            "How long a waiting rank sleeps before it looks for dead ranks and interrupts. Data wakes it at once.");
    public static final Setting<Duration> JOIN_TIMEOUT =
            local("join-timeout", "60s", Values::duration, "The longest wait for the other ranks to join.");
    public static final Setting<Path> DIRECTORY =
            local("directory", "/dev/shm", Path::of, "Where the ranks of one machine meet; best a tmpfs.");
    public static final Setting<String> RENDEZVOUS = local(
            "rendezvous",
            "",
            text -> text,
            "For a group on several machines: the HOST:PORT at which rank 0 listens, or several with commas between.");
    public static final Setting<Path> SECRET_FILE =
            local("secret-file", "", Path::of, "A file with the secret that the members of a rendezvous share.");
    public static final Setting<Duration> LINK_TIMEOUT = local(
            "link-timeout",
            "30s",
            Settings::linkTimeout,
            "How long the network to a rank may be silent before that rank counts as failed; from 2s to 1h.");
    public static final Setting<Long> SHARED_HEAP = agreed(
            "shared-heap",
            "",
            Values::bytes,
            "The most that one rank can hold in shared spans; only what is allocated takes memory. Unless set:"
                    + " 256G divided among the ranks of a machine, at most 64G each, and less under a limit on"
                    + " addresses or file size.");

    private final Map<String, String> texts = new HashMap<>();

    /** Reads and checks every setting. */
    public Settings(
            Map<String, String> overrides,
            UnaryOperator<@Nullable String> properties,
            Map<String, String> environment) {
        for (Setting<?> setting : DECLARED.values()) {
            String text = properties.apply(setting.property());
            texts.put(setting.name(), text != null ? text : environment.getOrDefault(setting.variable(), ""));
        }
        overrides.forEach((name, text) -> texts.put(named(name).name(), text));
        DECLARED.values().forEach(setting -> check(setting.name(), text(setting)));
    }

    /** The settings of this process, under some overrides. A misspelt system property is an error. */
    public static Settings ofProcess(Map<String, String> overrides) {
        System.getProperties().stringPropertyNames().stream()
                .filter(property -> property.startsWith("muster."))
                .forEach(property -> named(property.substring("muster.".length())));
        return new Settings(overrides, System::getProperty, System.getenv());
    }

    /** The defaults under some overrides, whatever this process has set. */
    public static Settings of(Map<String, String> overrides) {
        return new Settings(overrides, property -> null, Map.of());
    }

    public static List<Setting<?>> declared() {
        return List.copyOf(DECLARED.values());
    }

    public static Setting<String> forcedAlgorithm(Collective collective) {
        return Objects.requireNonNull(FORCED.get(collective));
    }

    /** Throws {@link IllegalArgumentException} unless the name is a setting's and the value suits it. */
    public static void check(String name, String value) {
        Setting<?> setting = named(name);
        if (!value.isBlank()) {
            setting.parse(value);
        }
    }

    /** The value of a setting that has a default. */
    public <T> T get(Setting<T> setting) {
        return setting.parse(text(setting));
    }

    public <T> Optional<T> find(Setting<T> setting) {
        return text(setting).isEmpty() ? Optional.empty() : Optional.of(get(setting));
    }

    /** The values on which ranks must agree, in a form that can be compared; unset ones are left out. */
    public Map<String, String> agreedValues() {
        Map<String, String> values = new TreeMap<>();
        for (Setting<?> setting : DECLARED.values()) {
            if (setting.agreed()) {
                find(setting)
                        .ifPresent(value ->
                                values.put(setting.name(), value.toString().toLowerCase(Locale.ROOT)));
            }
        }
        return values;
    }

    private String text(Setting<?> setting) {
        String text = texts.getOrDefault(setting.name(), "");
        return text.isBlank() ? setting.fallback() : text;
    }

    private static int traceCalls(String text) {
        int calls = Values.integer(text, 1);
        if (calls > 10_000_000) {
            throw new IllegalArgumentException("expected at most 10000000");
        }
        return calls;
    }

    private static Duration linkTimeout(String text) {
        Duration limit = Values.duration(text);
        if (limit.toSeconds() < 2 || limit.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("expected a time from 2s to 1h");
        }
        return limit;
    }

    private static Setting<?> named(String name) {
        Setting<?> setting = DECLARED.get(name.strip().toLowerCase(Locale.ROOT));
        if (setting == null) {
            String names = DECLARED.keySet().stream()
                    .filter(known -> !known.endsWith(".algorithm"))
                    .collect(Collectors.joining(", "));
            throw new IllegalArgumentException("there is no setting " + Excerpt.quoted(name) + ". The settings are "
                    + names + ", and COLLECTIVE.algorithm for " + FORCED.keySet() + ".");
        }
        return setting;
    }

    private static <T> Setting<T> agreed(String name, String fallback, Function<String, T> parser, String meaning) {
        return declare(new Setting<>(name, fallback, true, parser, meaning));
    }

    private static <T> Setting<T> local(String name, String fallback, Function<String, T> parser, String meaning) {
        return declare(new Setting<>(name, fallback, false, parser, meaning));
    }

    private static <T> Setting<T> declare(Setting<T> setting) {
        DECLARED.put(setting.name(), setting);
        return setting;
    }
}
