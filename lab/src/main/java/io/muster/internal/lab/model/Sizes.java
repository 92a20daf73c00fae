package io.muster.internal.lab.model;

import java.util.Locale;

/**
 * The sizes of a call's blocks.
 *
 * @param units the units in a block, or about their mean where blocks differ
 * @param unitBytes the size of an element, or of a record of the op
 */
public record Sizes(long units, int unitBytes, Spread spread) {
    /** How blocks differ, in the collectives where they may. The same blocks get the same sizes every time. */
    public enum Spread {
        UNIFORM,
        /** Anything from nothing to twice the mean. */
        RANDOM,
        /** A sender's k-th largest block is 1/k of its largest. */
        ZIPF,
        /** Seven blocks in eight are empty. */
        SPARSE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A prime above any number of ranks, so that multiplying by it shuffles them. */
    private static final long SHUFFLE = 1_000_003;

    private static final double EULER_GAMMA = 0.5772156649;

    public static Sizes uniform(long units, int unitBytes) {
        return new Sizes(units, unitBytes, Spread.UNIFORM);
    }

    /** Blocks of about so many bytes, in the largest elements of up to 8 bytes that fit evenly. */
    public static Sizes ofBytes(long bytes, Spread spread) {
        int unit = (int) Long.lowestOneBit(bytes | Long.BYTES);
        return new Sizes(bytes / unit, unit, spread);
    }

    public long meanBytes() {
        return units * unitBytes;
    }

    @Override
    public String toString() {
        String blocks = spread == Spread.UNIFORM ? "blocks of " : spread + " blocks around ";
        return blocks + units + " x " + Plurals.count(unitBytes, "byte");
    }

    long bytes(int from, int to, int ranks) {
        long sender = scramble(from + 31 * units);
        long draw = scramble(sender + to) >>> 1;
        return unitBytes
                * switch (spread) {
                    case UNIFORM -> units;
                    case RANDOM -> draw % (2 * units + 1);
                    case ZIPF -> zipf(1 + ((sender >>> 2) + to * SHUFFLE) % ranks, ranks);
                    case SPARSE -> draw % 8 == 0 ? 8 * units : 0;
                };
    }

    /** The harmonic number comes from its series, as a sum for each block would take too long at many ranks. */
    private long zipf(long place, int ranks) {
        double harmonic = Math.log(ranks) + EULER_GAMMA + 1 / (2.0 * ranks) - 1 / (12.0 * ranks * ranks);
        return Math.round((double) units * ranks / harmonic / (double) place);
    }

    private static long scramble(long value) {
        long mixed = (value + 1) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ mixed >>> 31) * 0xBF58476D1CE4E5B9L;
        return mixed ^ mixed >>> 29;
    }
}
