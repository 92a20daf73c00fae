package io.muster.internal.lab.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.muster.spi.Collective;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A benchmark on so many ranks at one size: the bytes of one block. */
public record Point(@JsonProperty("collective") Benchmark benchmark, int ranks, long bytes) implements Serializable {
    /** The points that differ only in size: one table, or one plot. */
    public record Series(Benchmark benchmark, int ranks) {
        @Override
        public String toString() {
            return benchmark + ", " + ranks + (ranks == 1 ? " rank" : " ranks");
        }
    }

    /** Each benchmark at each size, rising; a barrier once, with no bytes. */
    public static List<Point> grid(List<Benchmark> benchmarks, int ranks, List<Long> sizes) {
        return benchmarks.stream()
                .distinct()
                .flatMap(benchmark -> (benchmark.is(Collective.BARRIER) ? Stream.of(0L) : sizes.stream())
                        .distinct()
                        .sorted()
                        .map(bytes -> new Point(benchmark, ranks, bytes)))
                .toList();
    }

    public Series series() {
        return new Series(benchmark, ranks);
    }

    /** Throws if the benchmark is a pattern of messages. */
    public Collective collective() {
        return benchmark.collective().orElseThrow();
    }

    public long words() {
        return bytes / Long.BYTES;
    }

    /** Whether a rank's input or output has a block for every rank. */
    private boolean hasBlockPerRank() {
        return benchmark.collective().isPresent()
                && switch (collective()) {
                    case BARRIER, BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> false;
                    default -> true;
                };
    }

    private int messages() {
        return benchmark.equals(Benchmark.STREAM) ? Benchmark.STREAM_WINDOW : 1;
    }

    /** The bytes that must pass into or out of the busiest rank; over the time, that is the bus bandwidth. */
    public long busBytes(TrafficPattern traffic) {
        if (benchmark.is(Collective.ALLTOALLV)) {
            long[][] words = traffic.words(ranks, words());
            long most = 0;
            for (int rank = 0; rank < ranks; rank++) {
                long own = words[rank][rank];
                most = Math.max(most, Math.max(sent(words, rank), received(words, rank)) - own);
            }
            return most * Long.BYTES;
        }
        if (benchmark.is(Collective.ALLREDUCE)) {
            return 2 * bytes * (ranks - 1) / ranks;
        }
        return bytes * messages() * (hasBlockPerRank() ? ranks - 1 : Math.min(1, ranks - 1));
    }

    /** The words that a rank's input, and its output, must have room for. */
    public long bufferWords(int rank, TrafficPattern traffic) {
        if (benchmark.is(Collective.ALLTOALLV)) {
            long[][] words = traffic.words(ranks, words());
            return Math.max(sent(words, rank), received(words, rank));
        }
        return words() * (hasBlockPerRank() ? ranks : messages());
    }

    private static long sent(long[][] words, int rank) {
        return Arrays.stream(words[rank]).sum();
    }

    private static long received(long[][] words, int rank) {
        return Arrays.stream(words).mapToLong(row -> row[rank]).sum();
    }

    /** A size as the command line takes it, such as 4K. */
    public static String size(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * unit)) + List.of("", "K", "M", "G").get(unit);
    }

    @Override
    public String toString() {
        return benchmark.is(Collective.BARRIER) ? benchmark.toString() : benchmark + " " + size(bytes);
    }
}
