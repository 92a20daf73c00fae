package io.muster.internal.lab.bench;

import java.io.IOException;
import java.util.List;

/** Starts the ranks for one pass and waits for them. */
@FunctionalInterface
public interface PassLauncher {
    List<BenchEvent> measure(List<Task> tasks, Effort effort) throws IOException, InterruptedException;

    static <T extends BenchEvent> List<T> only(Class<T> kind, List<BenchEvent> findings) {
        return findings.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
