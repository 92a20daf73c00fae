package io.muster.internal.launcher.node;

import io.muster.internal.launcher.rank.Binding;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How ranks are started, beyond their program.
 *
 * @param java their executable, or empty for that of the node
 * @param bind what each rank's main thread is bound to
 * @param jvmOptions in which {@code %r} stands for the rank
 * @param debugRank waits for a debugger, or is {@link Event#NO_RANK}
 * @param inputRank reads the standard input, or is {@link Event#NO_RANK}
 * @param variables for the environment of all ranks
 */
public record RankOptions(
        String java,
        Binding bind,
        List<String> jvmOptions,
        int debugRank,
        int debugPort,
        int inputRank,
        Map<String, String> variables)
        implements Serializable {
    public RankOptions {
        jvmOptions = List.copyOf(jvmOptions);
        variables = Map.copyOf(variables);
    }

    /** Ranks that are all alike. */
    public static RankOptions plain(Binding bind) {
        return new RankOptions("", bind, List.of(), Event.NO_RANK, 0, 0, Map.of());
    }

    List<String> jvmOptionsOf(int rank) {
        List<String> options = new ArrayList<>();
        for (String option : jvmOptions) options.add(option.replace("%r", Integer.toString(rank)));
        if (rank == debugRank) {
            // Whoever reaches the port can run any code.
            options.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:" + debugPort);
        }
        return options;
    }
}
