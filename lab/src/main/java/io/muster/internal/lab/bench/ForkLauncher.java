package io.muster.internal.lab.bench;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Starts the ranks for one fork and waits for them. */
@FunctionalInterface
public interface ForkLauncher {
    /** The tasks all have the same number of ranks. Events are passed on as they come, from any thread. */
    void launch(int fork, List<Task> tasks, Effort effort, Consumer<BenchEvent> events)
            throws IOException, InterruptedException;
}
