package io.muster.internal.lab.simulate;

import io.muster.internal.text.Excerpt;
import java.util.Arrays;

/** The parameters of the model, in nanoseconds. Their defaults are round numbers, not measurements. */
public enum Cost {
    INSIDE_LATENCY("inside.L", 100),
    INSIDE_OVERHEAD("inside.o", 50),
    INSIDE_GAP("inside.g", 20),
    INSIDE_BYTE("inside.G", 0.1),
    /** Between two last-level caches of one NUMA node. These and the next four stand in for inside.L and inside.G. */
    CACHE_LATENCY("cache.L", 200),
    CACHE_BYTE("cache.G", 0.15),
    NUMA_LATENCY("numa.L", 250),
    NUMA_BYTE("numa.G", 0.2),
    SOCKET_LATENCY("socket.L", 400),
    SOCKET_BYTE("socket.G", 0.3),
    /** Raising a flag in shared memory, or reading one. It stands in for inside.o. */
    FLAG("flag", 25),
    /** The delay that each reader of a flag's cache line causes the next. */
    READER("reader", 20),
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
