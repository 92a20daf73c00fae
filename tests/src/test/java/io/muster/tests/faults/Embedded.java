package io.muster.tests.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.spi.Collective;
import io.muster.tests.shuffle.ShuffleTrial;
import io.muster.tests.support.Trial;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.LongStream;

/** A long-lived JVM that joins group after group. It takes orders on stdin, and answers each with one line. */
public final class Embedded {
    private static final int MEBIBYTE_OF_LONGS = 1 << 17;
    private static final int[] COUNTS = {0, 1, 3, 17, 200, 5000, 20_000};

    private final BlockingQueue<String> orders = new LinkedBlockingQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });
    private volatile boolean stopping;
    private Communicator world;

    private Embedded() {}

    public static void main(String[] args) throws IOException {
        Embedded embedded = new Embedded();
        Thread rank = new Thread(embedded::serve, "rank");
        rank.setDaemon(true);
        rank.start();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = input.readLine(); order != null; order = input.readLine()) {
            switch (order) {
                case "interrupt" -> rank.interrupt();
                case "stop" -> embedded.stopping = true;
                default -> {
                    embedded.stopping = false;
                    embedded.orders.add(order);
                }
            }
        }
    }

    private void serve() {
        Muster.join().close();
        while (true) {
            try {
                System.out.println("= ok -1 " + obey(orders.take().split(" ")));
            } catch (InterruptedException ignored) {
                // The call that it was meant for had ended.
            } catch (RuntimeException | Error e) {
                int failedRank = e instanceof PeerFailedException failed ? failed.failedRank() : -1;
                String message = String.valueOf(e.getMessage()).replace('\n', ' ');
                System.out.println("= " + e.getClass().getSimpleName() + " " + failedRank + " " + message);
            }
        }
    }

    private String obey(String[] words) {
        switch (words[0]) {
            case "join" -> join(words);
            case "barrier" -> world.barrier();
            case "sums" -> repeat(world, Long.MAX_VALUE, this::sum);
            case "trials" -> {
                trialsOnThreads(Long.parseLong(words[1]), Long.parseLong(words[2]));
            }
            case "shrink" -> {
                try (Communicator failed = world) {
                    world = failed.shrink();
                }
            }
            case "pids" -> {
                long[] pids = new long[world.size()];
                world.allgather(Span.of(new long[] {ProcessHandle.current().pid()}), Span.of(pids));
                return Arrays.toString(pids);
            }
            case "close" -> {
                if (world != null) world.close();
            }
            default -> throw new IllegalArgumentException(words[0]);
        }
        return "";
    }

    private void join(String[] words) {
        Muster.Group group = Muster.group(words[1])
                .rank(Integer.parseInt(words[2]))
                .size(Integer.parseInt(words[3]))
                .secret("known to all members of this test".getBytes(UTF_8));
        Arrays.stream(words).skip(4).map(word -> word.split("=", 2)).forEach(parts -> group.set(parts[0], parts[1]));
        world = group.join();
    }

    /** Beside this thread's trials, others make more, make calls on spans that are being closed, and shuffle. */
    private void trialsOnThreads(long seed, long times) {
        Random random = new Random(seed);
        Random othersRandom = new Random(seed + 1);
        Random shuffleSeeds = new Random(seed + 2);
        try (Communicator second = world.dup();
                Communicator third = world.dup();
                Communicator fourth = world.dup()) {
            ClosingUnderCalls closing = new ClosingUnderCalls(third, seed, threads);
            List<CompletableFuture<Void>> others = List.of(
                    CompletableFuture.runAsync(() -> repeat(second, times, () -> trial(second, othersRandom)), threads),
                    CompletableFuture.runAsync(() -> repeat(third, times, closing::call), threads),
                    CompletableFuture.runAsync(
                            () -> repeat(
                                    fourth,
                                    times,
                                    () -> ShuffleTrial.run(fourth, threads, shuffleSeeds.nextLong(), 200)),
                            threads));
            others.forEach(other -> other.exceptionally(this::abortUnlessFailed));
            try {
                repeat(world, times, () -> trial(world, random));
            } catch (RuntimeException | Error e) {
                abortUnlessFailed(e);
                throw e;
            } finally {
                others.forEach(Embedded::awaitThread);
            }
            // Throws if the group failed after this thread had ended.
            world.barrier();
        }
    }

    private Void abortUnlessFailed(Throwable thrown) {
        if (!(thrown instanceof MusterException || thrown.getCause() instanceof MusterException)) {
            world.abort(thrown.toString());
        }
        return null;
    }

    /** The group's failure is left to the main thread to report. */
    private static void awaitThread(CompletableFuture<Void> thread) {
        try {
            thread.join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof MusterException)) {
                throw new AssertionError(e.getCause().toString(), e);
            }
        }
    }

    /** Says that it is busy after the first time, and ends early once any rank is told to stop. */
    private void repeat(Communicator ranks, long times, Runnable work) {
        work.run();
        if (ranks == world) System.out.println("busy");
        for (long done = 1; done < times && ranks.allreduce(stopping ? 1L : 0L, Op.MAX) == 0; done++) {
            work.run();
        }
    }

    private void sum() {
        long[] values = LongStream.range(0, MEBIBYTE_OF_LONGS).toArray();
        Span span = Span.of(values);
        world.allreduce(span, span, Op.SUM);
        for (int index = 0; index < values.length; index++) {
            if (values[index] != (long) index * world.size()) throw new AssertionError("wrong sum at " + index);
        }
    }

    private static void trial(Communicator ranks, Random random) {
        for (int trial = 0; trial < 2; trial++) {
            Collective collective = Collective.values()[random.nextInt(Collective.values().length)];
            Trial.random(random, collective, ranks.size(), COUNTS[random.nextInt(COUNTS.length)])
                    .check(ranks);
        }
    }
}
