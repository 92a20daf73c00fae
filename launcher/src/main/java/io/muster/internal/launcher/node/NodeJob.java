package io.muster.internal.launcher.node;

import io.muster.internal.launcher.program.Dialect;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.settings.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * All that a node needs to start its ranks.
 *
 * @param dialectPath the launcher's {@link Dialect#classPath}
 * @param environment variables for every rank, which may hold the job's secret
 * @param directory the launcher's working directory
 */
public record NodeJob(
        Program program,
        int firstRank,
        int count,
        List<String> dialectPath,

        RankOptions options,
        Map<String, String> environment,
        String directory)
        implements Serializable {

    public NodeJob {
        dialectPath = List.copyOf(dialectPath);
        environment = Map.copyOf(environment);
    }

    int size() {
        return Integer.parseInt(environment.get("MUSTER_SIZE"));
    }

    Settings settings() {
        return program.settingsOver(environment);
    }

    boolean readsInput() {
        return options.inputRank() >= firstRank && options.inputRank() < firstRank + count;
    }

    /** Leaves out the environment, for the secret's sake. */
    @Override
    public String toString() {
        return count + " ranks of " + program.mainClass() + " from rank " + firstRank;
    }
}
