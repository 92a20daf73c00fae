package io.muster.internal.lab.bench;

import io.muster.spi.Collective;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;

/** What one iteration of a benchmark does, whatever the collective and size. */
public record Workload(Method method, Buffers buffers, Style style, TrafficPattern traffic, TimedReduction reduction)
        implements Serializable {
    /** An iteration is produce, call, consume. */
    public enum Method {
        /** Writes and checks one word in every cache line. */
        TOUCH,
        /** Writes and checks the first and the last word. */
        PLAIN,
        /** As plain, but times the call alone, after a barrier, with root 0, and averages over the ranks. */
        OSU
    }

    public enum Buffers {
        PRIVATE,
        HEAP,
        SHARED,
        VIEW
    }

    public enum Style {
        BLOCKING,
        NONBLOCKING,
        PERSISTENT,
        /** Non-blocking, and also timed with computing between the start and the wait. */
        OVERLAP
    }

    public Workload {
        if (buffers == Buffers.VIEW && method != Method.TOUCH) {
            throw new IllegalArgumentException("--method " + word(method) + " would not read a view's data, and so"
                    + " would time no transfer. Use --method touch with --buffers view.");
        }
        if (buffers == Buffers.VIEW && style != Style.BLOCKING) {
            throw new IllegalArgumentException("views have no " + word(style) + " form. Leave out --style.");
        }
    }

    /** How the command line and saved results spell a constant. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Throws {@link IllegalArgumentException} unless the benchmarks can do this work. */
    public void check(List<Benchmark> benchmarks) {
        for (Benchmark each : benchmarks) {
            boolean viewable = each.is(Collective.BCAST) || each.is(Collective.ALLTOALLV);
            if (buffers == Buffers.VIEW && !viewable && !each.is(Collective.BARRIER)) {
                throw new IllegalArgumentException(each + " has no view. Use --buffers view with bcast or alltoallv.");
            }
            if (traffic != SyntheticTraffic.UNIFORM && !each.is(Collective.ALLTOALLV)) {
                throw new IllegalArgumentException("--counts and --traffic are for alltoallv alone, not " + each + ".");
            }
        }
        if (!reduction.equals(TimedReduction.LONG_SUM) && benchmarks.stream().noneMatch(Benchmark::reduces)) {
            throw new IllegalArgumentException("--type and --op are for reductions, and " + benchmarks.get(0)
                    + " is none. Leave them out, or name one such as allreduce.");
        }
    }

    /** What a benchmark's buffers hold: longs, unless it reduces. */
    public TimedReduction reductionOf(Benchmark benchmark) {
        return benchmark.reduces() ? reduction : TimedReduction.LONG_SUM;
    }
}
