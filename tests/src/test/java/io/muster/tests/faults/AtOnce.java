package io.muster.tests.faults;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Runs cases side by side, since they spend their time waiting. Each has its own deadline. */
final class AtOnce {
    private static final int THREADS = 8;

    private AtOnce() {}

    static void overEachWiring(Consumer<Wiring> test) {
        run(Arrays.stream(Wiring.values())
                .<Runnable>map(wiring -> () -> test.accept(wiring))
                .toList());
    }

    static void run(List<Runnable> cases) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            Assertions.assertAll(cases.stream()
                    .map(each -> outcome(CompletableFuture.runAsync(each, threads)))
                    .toList());
        } finally {
            threads.shutdownNow();
        }
    }

    private static Executable outcome(CompletableFuture<Void> started) {
        return () -> {
            try {
                started.join();
            } catch (CompletionException e) {
                throw e.getCause();
            }
        };
    }
}
