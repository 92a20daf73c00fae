package io.muster.tests.faults;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Small calls whose every word tells which call and rank it is from. They go round the cells, slots, pipes and call
 * rings many times. Ranks dawdle for about as long as their peers take to fall asleep, and sleeps are made so long
 * that one from which nobody wakes the sleeper shows on the clock.
 */
public final class Soak {
    private static final Duration SLEEP = Duration.ofSeconds(20);
    private static final int MOST_WORDS = 48;
    private static final int CALLS_PER_DAWDLE = 512;

    private final Communicator world;
    private final int rank;
    private final int size;
    private final long[] sent;
    private final long[] received;
    private final Span[] inputs;
    private final Span[] outputs;
    private long badWords;
    private long lostWakeUps;

    private Soak(Communicator world) {
        this.world = world;
        rank = world.rank();
        size = world.size();
        sent = new long[MOST_WORDS * size];
        received = new long[sent.length];
        inputs = prefixes(sent);
        outputs = prefixes(received);
    }

    public static void main(String[] args) {
        long calls = Long.parseLong(args[0]);
        try (Communicator world =
                Muster.world().set("longest-sleep", SLEEP.toSeconds() + "s").join()) {
            Soak soak = new Soak(world);
            soak.run(calls);
            long bad = world.allreduce(soak.badWords, Op.SUM);
            long lost = world.allreduce(soak.lostWakeUps, Op.SUM);
            if (world.rank() == 0) {
                System.out.println(calls + " calls, " + bad + " stale or torn words, " + lost + " lost wake-ups");
            }
        }
    }

    private void run(long calls) {
        SplittableRandom alike = new SplittableRandom(1);
        int kind = 0;
        long lap = System.nanoTime();
        for (long call = 0; call < calls; call++) {
            // Runs of one kind let a root get far ahead.
            if (alike.nextInt(24) == 0) kind = alike.nextInt(5 * size);
            int words = 1 + alike.nextInt(alike.nextBoolean() ? 6 : MOST_WORDS);
            call(call, kind / size, kind % size, words);
            if (call % CALLS_PER_DAWDLE == 0 || call == calls - 1) {
                long now = System.nanoTime();
                if (now - lap >= SLEEP.toNanos()) lostWakeUps++;
                lap = now;
                long dawdle = alike.nextLong(100_000, 260_000);
                boolean mine = alike.nextInt(size) == rank;
                while (mine && System.nanoTime() - now < dawdle) Thread.onSpinWait();
            }
        }
    }

    private void call(long call, int kind, int root, int words) {
        for (int index = 0; index < words * size; index++) sent[index] = word(call, rank, index);
        switch (kind) {
            case 0, 1 -> {
                world.bcast(rank == root ? inputs[words] : outputs[words], root);
                if (rank != root) check(call, root, 0, 0, words);
            }
            case 2 -> {
                world.alltoall(inputs[words * size], outputs[words * size]);
                for (int from = 0; from < size; from++) check(call, from, rank * words, from * words, words);
            }
            case 3 -> {
                int from = (rank + size - 1) % size;
                world.sendrecv(inputs[words], (rank + 1) % size, 0, outputs[words], from, 0);
                check(call, from, 0, 0, words);
            }
            default -> {
                world.allreduce(inputs[words], outputs[words], Op.SUM);
                for (int index = 0; index < words; index++) {
                    for (int from = 1; from < size; from++) received[index] -= word(call, from, index);
                }
                check(call, 0, 0, 0, words);
            }
        }
    }

    private void check(long call, int from, int sentAt, int receivedAt, int words) {
        for (int index = 0; index < words; index++) {
            if (received[receivedAt + index] != word(call, from, sentAt + index)) badWords++;
        }
    }

    private static long word(long call, int rank, int index) {
        return (call << 24 | (long) rank << 16 | index) * 0x9e3779b97f4a7c15L;
    }

    private static Span[] prefixes(long[] words) {
        Span[] prefixes = new Span[words.length + 1];
        Arrays.setAll(prefixes, count -> Span.of(words).slice(0, count));
        return prefixes;
    }
}
