package io.muster.internal.launcher.study;

import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The collectives, ranks and sizes to measure: a picocli mixin. */
final class PointOptions {
    static final int DEFAULT_RANKS = 2;

    private static final String DEFAULT_SIZES = "8,64,512,4K,32K,256K,1M,4M";
    private static final long LARGEST_SIZE = 8L << 30;
    private static final double LONGEST_SECONDS = 3600;

    @Parameters(arity = "0..1", split = ",", paramLabel = "COLLECTIVE", description = "Default: all.")
    List<String> collectives = new ArrayList<>();

    @Option(
            names = "--sizes",
            paramLabel = "BYTES,...",
            description = "The sizes of one block, in multiples of 8. Default: " + DEFAULT_SIZES + ".")
    @Nullable
    String sizes;

    @Option(
            names = {"-n", "-np", "--ranks"},
            paramLabel = "N,...",
            description = "The numbers of ranks, such as 2,4,8. Default: 2, or with hosts one for each slot.")
    @Nullable
    String ranks;

    /** All collectives, unless some benchmarks are named. */
    List<Benchmark> benchmarks() {
        return collectives.isEmpty() || OptionValues.isAll(collectives)
                ? Arrays.stream(Collective.values()).map(Benchmark::of).toList()
                : collectives.stream().map(Benchmark::named).toList();
    }

    /** Takes the benchmarks of an earlier run, and unless they were given, its ranks and perhaps its sizes. */
    void takeDefaultsFrom(List<Point> points, boolean sizesToo) {
        collectives = points.stream()
                .map(point -> point.benchmark().name())
                .distinct()
                .toList();
        String earlierSizes = list(points.stream().map(Point::bytes).filter(bytes -> bytes > 0));
        if (sizes == null && sizesToo && !earlierSizes.isEmpty()) {
            sizes = earlierSizes;
        }
        if (ranks == null && !points.isEmpty()) {
            ranks = list(points.stream().map(Point::ranks));
        }
    }

    private static String list(Stream<?> numbers) {
        return numbers.distinct().map(Object::toString).collect(Collectors.joining(","));
    }

    /** Rising. */
    List<Integer> rankCounts(JobOptions options, int defaultRanks) throws IOException {
        return ranks != null
                ? OptionValues.rankCounts(ranks)
                : List.of(options.placements(null, defaultRanks).stream()
                        .mapToInt(Placement::count)
                        .sum());
    }

    List<Point> points(int rankCount) {
        String[] words = Objects.requireNonNullElse(sizes, DEFAULT_SIZES).split(",", -1);
        for (Benchmark each : benchmarks()) {
            if (rankCount < 2 && each.collective().isEmpty()) {
                throw new IllegalArgumentException(each + " needs a second rank. Give -n 2 or more.");
            }
        }
        return Point.grid(
                benchmarks(),
                rankCount,
                Arrays.stream(words).map(PointOptions::size).toList());
    }

    private static long size(String word) {
        String problem = Excerpt.quoted(word)
                + " is no size for a benchmark, which sends 64-bit words. Give a multiple of 8 from 8" + " to "
                + Point.size(LARGEST_SIZE) + ", as in --sizes 8,4K,1M.";
        long bytes;
        try {
            bytes = Values.bytes(word.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
        if (bytes == 0 || bytes % Long.BYTES != 0 || bytes > LARGEST_SIZE) {
            throw new IllegalArgumentException(problem);
        }
        return bytes;
    }

    static void checkSeconds(double seconds) {
        if (!(seconds > 0 && seconds <= LONGEST_SECONDS)) {
            throw new IllegalArgumentException("--seconds must be above 0 and at most 3600, not " + seconds + ".");
        }
    }
}
