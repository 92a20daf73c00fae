package io.muster.internal.launcher.study;

import io.muster.internal.bootstrap.NodeLayout;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.plan.Topology;
import io.muster.internal.reduce.Element;
import io.muster.internal.reduce.Operator;
import io.muster.internal.settings.Setting;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that describe a call, but for its ranks and size: a picocli mixin. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CallOptions {
    @Parameters(paramLabel = "COLLECTIVE", description = "Such as bcast.")
    String collectiveName;

    @Option(names = "--nodes", paramLabel = "K", description = "Spread the ranks over K nodes, in consecutive runs.")
    @Nullable
    Integer nodes;

    @Option(names = "--ranks-per-node", paramLabel = "C", description = "Fill nodes with C consecutive ranks each.")
    @Nullable
    Integer ranksPerNode;

    @Option(names = "--root", paramLabel = "RANK", description = "Default: 0.")
    int root;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "As in double. Default: the widest whole number that divides the size.")
    @Nullable
    Element type;

    @Option(names = "--op", paramLabel = "OP", description = "A built-in op such as max, or user. Default: sum.")
    Operator op = Operator.SUM;

    @Option(names = "--non-commutative", description = "The op is the user's own and not commutative.")
    boolean nonCommutative;

    @Option(names = "--in-place", description = "Input and output are the same memory.")
    boolean inPlace;

    @Option(
            names = "--counts",
            paramLabel = "uniform|random|zipf|sparse",
            description = "How blocks vary around the size, where they may. Default: uniform.")
    Sizes.Spread counts = Sizes.Spread.UNIFORM;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting, as in muster run. May be repeated.")
    Map<String, String> given = new LinkedHashMap<>();

    @Mixin
    UserAlgorithms user;

    Collective collective() {
        return OptionValues.collective(collectiveName);
    }

    /** Those given, over those of the environment. */
    Map<String, String> settings() {
        Map<String, String> all = new HashMap<>();
        for (Setting<?> setting : Settings.declared()) {
            Optional.ofNullable(System.getenv(setting.variable())).ifPresent(text -> all.put(setting.name(), text));
        }
        given.forEach((name, text) -> all.put(name.strip().toLowerCase(Locale.ROOT), text));
        return all;
    }

    ModelCall call(int ranks, String size) {
        Settings settings = Settings.of(settings());
        return new ModelCall(
                collective(), topology(ranks, settings), root, sizes(size), kind(settings), inPlace, op.name());
    }

    private OpKind kind(Settings settings) {
        if (nonCommutative || op == Operator.USER) {
            return nonCommutative ? OpKind.NON_COMMUTATIVE : OpKind.COMMUTATIVE;
        }
        boolean floating = type != null && type.isFloatingPoint();
        return floating && settings.get(Settings.REPRODUCIBLE) ? OpKind.LEFT_FOLD : OpKind.BUILT_IN;
    }

    private Sizes sizes(String size) {
        long bytes = OptionValues.bytes(size);
        if (type == null) {
            return Sizes.ofBytes(bytes, counts);
        }
        if (bytes % type.bytes() != 0) {
            throw new IllegalArgumentException(
                    "the size " + size + " is no multiple of " + type.bytes() + ", the bytes in a " + type + ".");
        }
        return new Sizes(bytes / type.bytes(), type.bytes(), counts);
    }

    private Topology topology(int ranks, Settings settings) {
        if (nodes != null && ranksPerNode != null) {
            throw new IllegalArgumentException("give either --nodes or --ranks-per-node, not both.");
        }
        if (nodes != null) {
            return NodeLayout.placed(Topology.cliques(ranks, positive("--nodes", nodes), true), settings);
        }
        if (ranksPerNode != null) {
            int each = positive("--ranks-per-node", ranksPerNode);
            int[] labels = IntStream.range(0, ranks).map(rank -> rank / each).toArray();
            return NodeLayout.placed(new Topology(labels), settings);
        }
        return ModelCall.layout(ranks, settings);
    }

    private static int positive(String option, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(option + " must be at least 1, not " + value + ".");
        }
        return value;
    }
}
