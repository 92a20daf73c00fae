package io.muster.tests.support;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.PeerFailedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a body on threads that are the ranks of one group, over a real region in a directory of its own. */
public final class Ranks {
    private final int size;
    private final Map<String, String> settings = new TreeMap<>();
    private Duration deadline = Duration.ofMinutes(4);

    private Ranks(int size) {
        this.size = size;
    }

    public static Ranks of(int size) {
        return new Ranks(size);
    }

    public Ranks set(String name, Object value) {
        settings.put(name, value.toString());
        return this;
    }

    /** Takes settings as {@code name=value}, separated by blanks. */
    public Ranks with(String assignments) {
        Arrays.stream(assignments.split(" "))
                .filter(assignment -> !assignment.isEmpty())
                .map(assignment -> assignment.split("=", 2))
                .forEach(parts -> set(parts[0], parts[1]));
        return this;
    }

    public Ranks within(Duration deadline) {
        this.deadline = deadline;
        return this;
    }

    /** Fails with what the first rank threw, or with the ranks' stacks once the deadline has passed. */
    public void run(Body body) {
        call(world -> {
            body.run(world);
            return world.rank();
        });
    }

    /** As {@link #run}, and returns the results in rank order. */
    public <T> List<T> call(Task<T> task) {
        try {
            Path directory = Files.createTempDirectory(Path.of("/dev/shm"), "ranks");
            try {
                return call(task, directory);
            } finally {
                try (Stream<Path> files = Files.walk(directory)) {
                    files.sorted(Comparator.reverseOrder())
                            .forEach(file -> file.toFile().delete());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return size + " ranks " + settings;
    }

    private <T> List<T> call(Task<T> task, Path directory) throws InterruptedException {
        AtomicReferenceArray<T> results = new AtomicReferenceArray<>(size);
        Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
        List<Thread> threads = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            Muster.Group group = Muster.group("test").rank(rank).size(size).directory(directory);
            settings.forEach(group::set);
            Thread thread = new Thread(() -> runRank(group, task, results, failures), "rank-" + rank);
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        }
        awaitAll(threads, failures);
        if (!failures.isEmpty()) {
            Throwable cause = failures.stream()
                    .filter(failure -> !(failure instanceof PeerFailedException))
                    .findFirst()
                    .orElse(failures.peek());
            throw new AssertionError(this + ": " + cause, cause);
        }
        return IntStream.range(0, size).mapToObj(results::get).toList();
    }

    private static <T> void runRank(
            Muster.Group group, Task<T> task, AtomicReferenceArray<T> results, Queue<Throwable> failures) {
        try (Communicator world = group.join()) {
            try {
                results.set(world.rank(), task.call(world));
            } catch (Throwable failure) {
                failures.add(failure);
                world.abort("the test failed");
            }
        } catch (Throwable failure) {
            failures.add(failure);
        }
    }

    private void awaitAll(List<Thread> threads, Queue<Throwable> failures) throws InterruptedException {
        long end = System.nanoTime() + deadline.toNanos();
        for (Thread thread : threads) {
            TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
        }
        List<Thread> stuck = threads.stream().filter(Thread::isAlive).toList();
        if (!stuck.isEmpty()) {
            AssertionError late = new AssertionError(this + " did not end within " + deadline, failures.peek());
            for (Thread thread : stuck) {
                Throwable stack = new Throwable(thread.getName());
                stack.setStackTrace(thread.getStackTrace());
                late.addSuppressed(stack);
            }
            stuck.forEach(Thread::interrupt);
            throw late;
        }
    }

    public interface Body {
        void run(Communicator world) throws Exception;
    }

    public interface Task<T> {
        T call(Communicator world) throws Exception;
    }
}
