package io.muster.junit;

import io.muster.internal.report.GroupStatus;
import io.muster.internal.report.StatusTable;
import io.muster.internal.shm.status.GroupSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;

/** One run of a test's group: a directory of its own, a thread for each rank, and the deadline. */
final class GroupRun {
    /** Once a rank has failed, those in a call follow at once. Others may wait for something else that never comes. */
    private static final long AFTER_FAILURE_NANOS = 5_000_000_000L;

    private static final long AFTER_INTERRUPT_NANOS = 5_000_000_000L;
    private static final long POLL_MILLIS = 100;

    /** One rank's part. An interrupt asks it to stop. */
    interface Member {
        void run(int rank, Path directory, Consumer<RankFailure> failures);
    }

    private final int size;
    private final String description;
    private final Duration timeout;
    private final List<Thread> threads = new ArrayList<>();
    private final Queue<RankFailure> failures = new ConcurrentLinkedQueue<>();

    GroupRun(int size, String description, Duration timeout) {
        this.size = size;
        this.description = description;
        this.timeout = timeout;
    }

    void run(Path parent, Member member) {
        try {
            Path directory = Files.createTempDirectory(parent, "muster-test-");
            try {
                start(directory, member);
                judge(directory, awaitAll());
            } finally {
                stop();
                PathUtils.deleteDirectory(directory);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("the ranks cannot meet in " + parent + ". Change the setting directory.", e);
        }
    }

    private void start(Path directory, Member member) {
        for (int each = 0; each < size; each++) {
            int rank = each;
            Thread thread = new Thread(() -> member.run(rank, directory, failures::add), "rank-" + rank);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((ended, thrown) -> failures.add(new RankFailure(rank, thrown)));
            thread.start();
            threads.add(thread);
        }
    }

    /** Returns why it gave up, or nothing if all have ended. */
    private String awaitAll() {
        long start = System.nanoTime();
        try {
            for (Thread thread : threads) {
                while (thread.isAlive()) {
                    long now = System.nanoTime();
                    RankFailure first = failures.peek();
                    if (now - start > timeout.toNanos()
                            || (first != null && now - first.nanoTime() > AFTER_FAILURE_NANOS)) {
                        return " did not end within " + timeout.toMillis() + " ms.";
                    }
                    thread.join(POLL_MILLIS);
                }
            }
            return "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return " had not ended when the test was interrupted.";
        }
    }

    private void judge(Path directory, String gaveUp) {
        failures.stream().min(RankFailure.CAUSE_FIRST).ifPresent(cause -> cause.rethrow(description));
        if (gaveUp.isEmpty()) {
            return;
        }
        List<GroupStatus> groups = GroupSnapshot.in(directory, unreadable -> {}).stream()
                .map(GroupStatus::new)
                .toList();
        AssertionError hang = new AssertionError(description + gaveUp + "\n" + StatusTable.of(groups));
        for (Thread thread : threads) {
            if (thread.isAlive()) {
                Throwable stack = new Throwable("the stack of " + thread.getName());
                stack.setStackTrace(thread.getStackTrace());
                hang.addSuppressed(stack);
            }
        }
        throw hang;
    }

    /** A thread that ignores its interrupt is left behind. */
    private void stop() {
        threads.forEach(Thread::interrupt);
        boolean interrupted = Thread.interrupted();
        long deadline = System.nanoTime() + AFTER_INTERRUPT_NANOS;
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
