package io.muster.internal.launcher.node;

import io.muster.internal.launcher.program.Program;
import java.io.Serializable;
import java.util.Map;

/**
 * All that a node needs to start its ranks.
 *
 * @param environment variables for every rank, which may hold the job's secret
 * @param directory the launcher's working directory
 */
public record NodeJob(
        Program program, int firstRank, int count, boolean bind, Map<String, String> environment, String directory)
        implements Serializable {

    public NodeJob {
        environment = Map.copyOf(environment);
    }

    /** Leaves out the environment, for the secret's sake. */
    @Override
    public String toString() {
        return count + " ranks of " + program.mainClass() + " from rank " + firstRank;
    }
}
