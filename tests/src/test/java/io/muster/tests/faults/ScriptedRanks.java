package io.muster.tests.faults;

import io.muster.Communicator;
import io.muster.Muster;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Ranks in this JVM whose calls the test makes one by one, each on a thread of its own. */
record ScriptedRanks(List<Communicator> ranks) implements AutoCloseable {
    /** Settings are {@code name=value}. */
    static ScriptedRanks join(String name, int size, Path directory, String... settings) {
        return of(size, rank -> member(name, rank, size, directory, settings).join());
    }

    static ScriptedRanks of(int size, IntFunction<Communicator> joiner) {
        List<Task<Communicator>> joins = IntStream.range(0, size)
                .mapToObj(rank -> Task.start(() -> joiner.apply(rank)))
                .toList();
        return new ScriptedRanks(joins.stream().map(Task::result).toList());
    }

    static Muster.Group member(String name, int rank, int size, Path directory, String... settings) {
        Muster.Group member = Muster.group(name).rank(rank).size(size).directory(directory);
        Arrays.stream(settings).map(setting -> setting.split("=", 2)).forEach(parts -> member.set(parts[0], parts[1]));
        return member;
    }

    Communicator rank(int rank) {
        return ranks.get(rank);
    }

    Task<Communicator> start(int rank, Consumer<Communicator> call) {
        return Task.start(() -> {
            call.accept(rank(rank));
            return rank(rank);
        });
    }

    List<Task<Communicator>> start(Consumer<Communicator> call, int... some) {
        return Arrays.stream(some).mapToObj(rank -> start(rank, call)).toList();
    }

    /** Has all ranks make a call that must work. */
    void all(Consumer<Communicator> call) {
        start(call, IntStream.range(0, ranks.size()).toArray()).forEach(Task::result);
    }

    @Override
    public void close() {
        ranks.forEach(Communicator::close);
    }

    /** A thread, for whose end the test waits with a deadline. */
    record Task<T>(Thread thread, CompletableFuture<T> outcome) {
        static <T> Task<T> start(Callable<T> work) {
            CompletableFuture<T> outcome = new CompletableFuture<>();
            Thread thread = new Thread(() -> {
                try {
                    outcome.complete(work.call());
                } catch (Throwable thrown) {
                    outcome.completeExceptionally(thrown);
                }
            });
            thread.setDaemon(true);
            thread.start();
            return new Task<>(thread, outcome);
        }

        T result() {
            Throwable thrown = thrown();
            if (thrown != null) throw new AssertionError(thrown);
            return outcome.join();
        }

        /** Null if it returned. */
        Throwable thrown() {
            try {
                outcome.get(2, TimeUnit.MINUTES);
                return null;
            } catch (ExecutionException e) {
                return e.getCause();
            } catch (InterruptedException | TimeoutException e) {
                throw new AssertionError("the thread is still at " + Arrays.toString(thread.getStackTrace()), e);
            }
        }
    }
}
