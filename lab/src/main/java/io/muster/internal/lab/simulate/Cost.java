package io.muster.internal.lab.simulate;

import io.muster.internal.text.Excerpt;
import java.util.Arrays;

/** The parameters of the model, in nanoseconds. Their defaults are round numbers, not measurements. */
public enum Cost {
    INSIDE_LATENCY("inside.L", 100),
    INSIDE_OVERHEAD("inside.o", 50),
    INSIDE_GAP("inside.g", 20),
    INSIDE_BYTE("inside.G", 0.1),
    BETWEEN_LATENCY("between.L", 10_000),
    BETWEEN_OVERHEAD("between.o", 2_000),
    BETWEEN_GAP("between.g", 1_000),
    BETWEEN_BYTE("between.G", 0.8),
    COPY_BYTE("copy", 0.05),
    REDUCE_BYTE("reduce", 0.1),
    /** Each range of memory after the first, in a transfer, copy or reduction. */
    PIECE("piece", 10);

    private final String spelling;
    private final double fallback;

    Cost(String spelling, double fallback) {
        this.spelling = spelling;
        this.fallback = fallback;
    }

    double fallback() {
        return fallback;
    }

    /** Letter case counts, because it tells g from G. */
    static Cost named(String name) {
        return Arrays.stream(values())
                .filter(cost -> cost.spelling.equals(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no cost " + Excerpt.quoted(name)
                        + ". The costs are " + Arrays.toString(values()) + "."));
    }

    @Override
    public String toString() {
        return spelling;
    }
}
