package io.muster.tests.support;

import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A thread beside the test's own, whose end is awaited with a deadline. */
public record Background(Thread thread, FutureTask<Void> task) {
    public interface Work {
        void run() throws Exception;
    }

    public static Background start(Work work) {
        FutureTask<Void> task = new FutureTask<>(() -> {
            work.run();
            return null;
        });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return new Background(thread, task);
    }

    /** Returns once the thread has joined the waiters of a join, and so has left the gate. */
    public Background awaitWaiting() {
        until(() -> task.isDone()
                || Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().endsWith(".Driver")
                                && frame.getMethodName().equals("await")));
        if (task.isDone()) {
            throw new AssertionError("the thread ended without waiting");
        }
        return this;
    }

    /** Throws what the thread threw. */
    public void join() throws Exception {
        try {
            task.get(1, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
        thread.join(TimeUnit.MINUTES.toMillis(1));
    }

    public static void until(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("the condition did not come true within a minute");
            }
            LockSupport.parkNanos(1_000_000);
        }
    }
}
