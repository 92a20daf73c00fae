package io.muster.internal.lab.bench;

import io.muster.spi.Collective;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A collective at one size: the bytes of one block. */
public record Point(Collective collective, long bytes) implements Serializable {
    /** Each collective at each size, rising; a barrier once, with no bytes. */
    public static List<Point> grid(List<Collective> collectives, List<Long> sizes) {
        return collectives.stream()
                .distinct()
                .flatMap(collective -> (collective == Collective.BARRIER ? Stream.of(0L) : sizes.stream())
                        .distinct()
                        .sorted()
                        .map(bytes -> new Point(collective, bytes)))
                .toList();
    }

    public long words() {
        return bytes / Long.BYTES;
    }

    /** Whether a rank's input or output has a block for every rank. */
    public boolean hasBlockPerRank() {
        return switch (collective) {
            case BARRIER, BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> false;
            default -> true;
        };
    }

    /** The bytes that must pass into or out of the busiest rank; over the time, that is the bus bandwidth. */
    public long busBytes(int ranks, TrafficPattern traffic) {
        if (collective == Collective.ALLTOALLV) {
            long[][] words = traffic.words(ranks, words());
            long most = 0;
            for (int rank = 0; rank < ranks; rank++) {
                long own = words[rank][rank];
                most = Math.max(most, Math.max(sent(words, rank), received(words, rank)) - own);
            }
            return most * Long.BYTES;
        }
        if (collective == Collective.ALLREDUCE) {
            return 2 * bytes * (ranks - 1) / ranks;
        }
        return bytes * (hasBlockPerRank() ? ranks - 1 : Math.min(1, ranks - 1));
    }

    /** The words that a rank's input, and its output, must have room for. */
    public long bufferWords(int rank, int ranks, TrafficPattern traffic) {
        if (collective == Collective.ALLTOALLV) {
            long[][] words = traffic.words(ranks, words());
            return Math.max(sent(words, rank), received(words, rank));
        }
        return words() * (hasBlockPerRank() ? ranks : 1);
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
        return collective == Collective.BARRIER ? collective.toString() : collective + " " + size(bytes);
    }
}
