package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.ForkPlan;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Times the contenders at a point in cycles: a short round of each, in a random order, between two probes of the
 * placement. All ranks call each method together.
 */
final class PointTimer {
    /** Iterations are timed one by one for this fraction of a round. */
    private static final int SINGLES_DIVISOR = 4;

    /** The cycles of a point in one sweep that may be run again because the JVM compiled during them. */
    private static final int MOST_REPEATS = 4;

    /** Where single iterations outlast a round, a sweep has fewer rounds, down to this. */
    private static final int LEAST_ROUNDS = 2;

    /** Enough for HotSpot to begin a profile, and too few for it to compile by one. */
    private static final int REHEARSED_CALLS = 128;

    private static final long LEAST_COPY_BYTES = 128 << 10;
    private static final long MOST_COPY_BYTES = 256 << 20;
    private static final int COPIES = 8;

    private final Communicator control;
    private final int fork;
    private final Workload work;
    private final Effort effort;
    private final HopProbe probe;
    private final Stopwatch stopwatch;
    private final WarmUp warmUp;
    private final Random random;

    PointTimer(Communicator control, ForkPlan plan, HopProbe probe, WarmUp warmUp, Random random) {
        this.control = control;
        this.fork = plan.number();
        this.work = plan.work();
        this.effort = plan.effort();
        this.probe = probe;
        this.stopwatch = new Stopwatch(control, work.method());
        this.warmUp = warmUp;
        this.random = random;
    }

    /** Takes each branch of a point once. One first taken in optimised code makes the JVM compile that again. */
    void rehearse(PointRounds point, Map<String, Communicator> joins) {
        try (TimedPoint timed = new TimedPoint(point, joins, work, stopwatch)) {
            hop();
            for (TimedAlgorithm contender : timed.contenders) {
                exercise(contender, contender.timedCalls.length);
                exercise(contender, Math.min(REHEARSED_CALLS, contender.iterationsIn(effort.roundSeconds())));
            }
        }
    }

    /** Compiles a benchmark's code on small calls, of which large points make too few. */
    void prime(Benchmark benchmark, Map<String, Communicator> joins) {
        Workload uniform =
                new Workload(work.method(), work.buffers(), work.style(), SyntheticTraffic.UNIFORM, work.reduction());
        Task small = new Task(new Point(benchmark, control.size(), Long.BYTES), List.copyOf(joins.keySet()));
        try (TimedPoint timed = new TimedPoint(new PointRounds(small), joins, uniform, stopwatch)) {
            warmUp.first(timed.contenders.size(), seconds -> exercise(timed, seconds));
        }
    }

    /** Adds one sweep's rounds to the point. */
    void measure(PointRounds point, Map<String, Communicator> joins, boolean firstSweep) {
        try (TimedPoint timed = new TimedPoint(point, joins, work, stopwatch)) {
            if (firstSweep) {
                warmUp.again(timed.contenders.size(), seconds -> exercise(timed, seconds));
            } else {
                exercise(timed, effort.roundSeconds());
                warmUp.settle();
            }
            int repeatsLeft = MOST_REPEATS;
            for (int left = rounds(timed); left > 0; ) {
                Collections.shuffle(timed.contenders, random);
                double before = hop();
                timed.contenders.forEach(this::playRound);
                double after = hop();
                if (warmUp.settle() && repeatsLeft > 0) {
                    repeatsLeft--;
                } else {
                    timed.contenders.forEach(contender -> contender.keepRound(before, after));
                    left--;
                }
            }
        }
    }

    private int rounds(TimedPoint timed) {
        double shortest = timed.contenders.stream()
                .mapToDouble(each -> each.tally.secondsEach * each.timedCalls.length)
                .average()
                .orElse(0);
        double fitting = Math.max(LEAST_ROUNDS, effort.rounds() * effort.roundSeconds() / shortest);
        return effort.sweeps() == 1 ? effort.rounds() : (int) Math.min(effort.rounds(), fitting);
    }

    /** Gives each contender about so long, and returns the calls of the one that made the fewest. */
    private long exercise(TimedPoint timed, double seconds) {
        hop();
        long fewest = Integer.MAX_VALUE;
        for (TimedAlgorithm contender : timed.contenders) {
            long iterations = contender.iterationsIn(seconds);
            exercise(contender, iterations);
            fewest = Math.min(fewest, iterations);
        }
        return fewest;
    }

    private void exercise(TimedAlgorithm contender, long iterations) {
        timeDetails(contender, iterations);
        double seconds = stopwatch.seconds(contender.timedCalls, iterations);
        contender.tally.secondsEach = Math.min(contender.tally.secondsEach, seconds / (double) iterations);
    }

    private void playRound(TimedAlgorithm contender) {
        long iterations = contender.iterationsIn(effort.roundSeconds());
        // First, as these calls also refill the caches after the previous contender's round.
        timeDetails(contender, iterations);
        contender.nanos = stopwatch.nanosEach(contender.timedCalls, iterations);
    }

    private void timeDetails(TimedAlgorithm contender, long iterations) {
        long fewer = Math.max(1, iterations / SINGLES_DIVISOR);
        if (work.style() == Workload.Style.OVERLAP) {
            contender.overlap = stopwatch.overlap(contender.timedCalls[0], fewer);
        }
        if (effort.details()) {
            contender.singles.reset();
            stopwatch.timeEach(contender.timedCalls, fewer, contender.singles);
        }
    }

    private double hop() {
        return control.size() == 2 ? probe.nanos() : 0;
    }

    List<BenchEvent> findings(PointRounds point) {
        long busBytes = point.point().busBytes(work.traffic());
        double copy = effort.details() && control.rank() == 0 ? copyNanos(busBytes) : 0;
        double hopNow = effort.details() ? probe.nanos() : 0;
        List<BenchEvent> findings = new ArrayList<>(point.skipped);
        for (String name : point.contenders()) {
            PointRounds.Tally tally = point.of(name);
            tally.byPlacement.forEach((cores, placed) -> {
                long p99 = effort.details() ? control.allreduce(placed.singles.getValueAtPercentile(99), Op.MAX) : 0;
                double hop = placed.rounds.stream()
                        .mapToDouble(Round::hopNanos)
                        .filter(nanos -> nanos > 0)
                        .min()
                        .orElse(hopNow);
                findings.add(new Measurement(
                        point.point(),
                        fork,
                        name,
                        String.join("+", tally.ran),
                        cores,
                        placed.rounds,
                        (double) p99,
                        hopNow > 0 ? Math.rint(hop + copy) : 0,
                        busBytes,
                        placed.overlaps.stream().sorted().toList().get(placed.overlaps.size() / 2)));
            });
        }
        return findings;
    }

    /** The fastest of a few local copies. A small one is scaled down from one that the clock can time. */
    private static double copyNanos(long bytes) {
        long timed = Math.max(LEAST_COPY_BYTES, Math.min(bytes, MOST_COPY_BYTES));
        long fastest = Long.MAX_VALUE;
        try (Span one = Span.allocate(Type.BYTE, timed);
                Span other = Span.allocate(Type.BYTE, timed)) {
            // Pages that were never written are all the same page of zeros, which is too easy to read.
            one.copyFrom(other);
            for (int copy = 0; copy < COPIES; copy++) {
                long start = System.nanoTime();
                other.copyFrom(one);
                fastest = Math.min(fastest, System.nanoTime() - start);
            }
        }
        return (double) fastest * (double) bytes / (double) timed;
    }
}
