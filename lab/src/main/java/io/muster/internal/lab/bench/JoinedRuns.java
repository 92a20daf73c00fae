package io.muster.internal.lab.bench;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one set of results of several saved runs. */
public final class JoinedRuns {
    private JoinedRuns() {}

    /**
     * Where runs share a point and a contender, their forks add up. A fork that several hold counts once.
     *
     * @param runs by the names of their files
     * @throws IllegalArgumentException if they were measured under different circumstances
     */
    public static BenchResults of(Map<String, BenchResults> runs) {
        runs.forEach((name, run) -> runs.forEach((otherName, other) -> {
            List<String> differences = Circumstances.differences(run, other);
            if (!differences.isEmpty()) {
                throw new IllegalArgumentException(
                        name + " differs from " + otherName + " in " + String.join(", ", differences)
                                + ", so their times cannot be pooled. Show each alone, or"
                                + " compare them with --against.");
            }
        }));
        return runs.values().stream().reduce(JoinedRuns::join).orElseThrow();
    }

    private static BenchResults join(BenchResults one, BenchResults other) {
        Set<Measurement> known =
                one.measurements().stream().map(each -> each.inFork(0)).collect(Collectors.toSet());
        // Forks of different runs must not share a number, or they would be paired.
        int taken = IntStream.concat(
                        one.measurements().stream().mapToInt(Measurement::fork),
                        one.forks().stream().mapToInt(Fork::number))
                .max()
                .orElse(0);
        List<Measurement> added = other.measurements().stream()
                .filter(each -> !known.contains(each.inFork(0)))
                .map(each -> each.inFork(taken + each.fork()))
                .toList();
        Set<Integer> addedForks = added.stream().map(Measurement::fork).collect(Collectors.toSet());
        List<Fork> forks = other.forks().stream()
                .map(fork -> fork.numbered(taken + fork.number()))
                .filter(fork -> addedForks.contains(fork.number()))
                .toList();
        BenchResults.Setup setup = one.setup();
        return new BenchResults(
                new BenchResults.Setup(
                        Collections.max(List.of(setup.date(), other.setup().date())),
                        setup.method(),
                        setup.buffers(),
                        setup.style(),
                        setup.counts(),
                        setup.type(),
                        setup.op(),
                        setup.seconds(),
                        both(setup.commands(), other.setup().commands())
                                .distinct()
                                .toList(),
                        setup.interrupted() || other.setup().interrupted()),
                one.machine(),
                both(one.forks(), forks).toList(),
                both(one.measurements(), added).toList(),
                both(one.skipped(), other.skipped()).distinct().toList());
    }

    private static <T> Stream<T> both(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream());
    }
}
