package io.muster.internal.lab.bench;

import java.util.List;

/**
 * The rounds of one contender at one point that fell in one placement during one pass. A figure that was not measured
 * is 0.
 *
 * @param ran the algorithms that the communicator counted, joined by {@code +}; empty for another MPI
 * @param p99Nanos of iterations timed one by one, on the rank where it is largest
 * @param floorNanos one hop of a cache line, and one local copy of the bus bytes
 * @param busBytes see {@link Point#busBytes}
 */
public record Measurement(
        Point point,
        String contender,
        String ran,
        CorePlacement cores,
        List<Round> rounds,
        double p99Nanos,
        double floorNanos,
        long busBytes)
        implements BenchEvent {

    public Measurement {
        rounds = List.copyOf(rounds);
        if (rounds.isEmpty() || point.bytes() < 0 || !rounds.stream().allMatch(round -> round.nanos() > 0)) {
            throw new IllegalArgumentException(contender + " at " + point + " needs rounds with times above 0");
        }
    }
}
