package io.muster.internal.lab.bench;

import java.util.List;

/**
 * The rounds of one contender at one point that fell in one placement during one fork. A figure that was not measured
 * is 0.
 *
 * @param fork the launch of the ranks, counting from 1. Within it, the contenders' i-th rounds ran side by side.
 * @param ran the algorithms that the communicator counted, joined by {@code +}; empty for messages and other MPIs
 * @param p99Nanos of iterations timed one by one, on the rank where it is largest
 * @param floorNanos one hop of a cache line, and one local copy of the bus bytes
 * @param busBytes see {@link Point#busBytes}
 * @param overlap the share of a non-blocking call's time that computing hid
 */
public record Measurement(
        Point point,
        int fork,
        String contender,
        String ran,
        CorePlacement cores,
        List<Round> rounds,
        double p99Nanos,
        double floorNanos,
        long busBytes,
        double overlap)
        implements BenchEvent {

    public Measurement {
        rounds = List.copyOf(rounds);
        if (rounds.isEmpty()
                || point.bytes() < 0
                || point.ranks() < 1
                || !rounds.stream().allMatch(round -> round.nanos() > 0)) {
            throw new IllegalArgumentException(contender + " at " + point + " needs rounds with times above 0");
        }
    }

    Measurement inFork(int number) {
        return new Measurement(point, number, contender, ran, cores, rounds, p99Nanos, floorNanos, busBytes, overlap);
    }
}
