package io.muster.internal.lab.bench;

import java.util.Arrays;

/** Traffic from a user's table: a row for each sender, a column for each receiver. */
public record TrafficMatrix(String label, long[][] bytes) implements TrafficPattern {
    public int ranks() {
        return bytes.length;
    }

    /** The mean block, in whole words, which stands for the size in results. */
    public long meanBytes() {
        double mean = Arrays.stream(words(ranks(), 0))
                .flatMapToLong(Arrays::stream)
                .average()
                .orElse(0);
        return (long) Math.ceil(mean) * Long.BYTES;
    }

    /** Each block is rounded up to whole words. */
    @Override
    public long[][] words(int ranks, long meanWords) {
        return Arrays.stream(bytes)
                .map(row -> Arrays.stream(row)
                        .map(size -> (size + Long.BYTES - 1) / Long.BYTES)
                        .toArray())
                .toArray(long[][]::new);
    }
}
