package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * Makes calls while another thread closes their input or output, and fills new shared memory that may take its place.
 */
final class ClosingUnderCalls {
    private static final int[] COUNTS = {1, 200, 5000, 40_000};
    private static final long CANARY = 666;

    private final Communicator ranks;
    private final Random shared;
    private final Executor closer;

    /** All ranks give the same seed. */
    ClosingUnderCalls(Communicator ranks, long seed, Executor closer) {
        this.ranks = ranks;
        this.closer = closer;
        shared = new Random(seed);
    }

    void call() {
        int count = COUNTS[shared.nextInt(COUNTS.length)];
        boolean collective = shared.nextBoolean();
        // The selector automatic times only blocking calls, so all ranks use one style.
        boolean blocking = shared.nextBoolean();
        long value = shared.nextInt(100) + 1;
        Random own = ThreadLocalRandom.current();
        boolean closesInput = own.nextBoolean();

        Span doomed = own.nextBoolean() ? ranks.allocateShared(Type.LONG, count) : Span.allocate(Type.LONG, count);
        Span input = Span.of(LongStream.generate(() -> value).limit(count).toArray());
        long[] output = new long[count];
        doomed.copyFrom(input);
        long delay = own.nextInt(2) * own.nextLong(300_000);
        CompletableFuture<Span> canary = CompletableFuture.supplyAsync(
                () -> {
                    LockSupport.parkNanos(delay);
                    doomed.close();
                    Span next = ranks.allocateShared(Type.LONG, count);
                    LongStream.range(0, count).forEach(index -> next.setLong(index, CANARY));
                    return next;
                },
                closer);
        boolean filled = closesInput;
        try {
            exchange(collective, blocking, closesInput ? doomed : input, closesInput ? Span.of(output) : doomed);
        } catch (IllegalArgumentException closedBeforeTheCall) {
            exchange(collective, blocking, input, Span.of(output));
            filled = true;
        }
        try (Span next = canary.join()) {
            assertThat(LongStream.range(0, count).allMatch(index -> next.getLong(index) == CANARY))
                    .as("the canary is intact")
                    .isTrue();
        }
        long expected = !filled ? 0 : collective ? value * ranks.size() : value;
        assertThat(Arrays.stream(output).allMatch(each -> each == expected))
                .as("all of the output is %d", expected)
                .isTrue();
    }

    private void exchange(boolean collective, boolean blocking, Span input, Span output) {
        int next = (ranks.rank() + 1) % ranks.size();
        int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
        if (blocking && collective) {
            ranks.allreduce(input, output, Op.SUM);
        } else if (blocking) {
            ranks.sendrecv(input, next, 0, output, previous, 0);
        } else {
            (collective
                            ? ranks.async().allreduce(input, output, Op.SUM)
                            : ranks.async().sendrecv(input, next, 0, output, previous, 0))
                    .toCompletableFuture()
                    .join();
        }
    }
}
