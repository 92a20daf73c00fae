package io.muster.internal.lab.bench;

import java.io.IOException;
import java.util.List;

/** Starts the ranks for one pass and waits for them. */
@FunctionalInterface
public interface Ranks {
    List<Finding> measure(List<Task> tasks, Effort effort) throws IOException, InterruptedException;

    static <T extends Finding> List<T> only(Class<T> kind, List<Finding> findings) {
        return findings.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
