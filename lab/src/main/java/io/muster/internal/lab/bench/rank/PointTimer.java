package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.CorePlacement;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.Measurement;
import io.muster.internal.lab.bench.Pass;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Round;
import io.muster.internal.lab.bench.SyntheticTraffic;
import io.muster.internal.lab.bench.Workload;
import io.muster.spi.Collective;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Times the contenders at a point, a round of each in turn. All ranks call each method together. */
final class PointTimer {
    /** Iterations are timed one by one for this fraction of a round. */
    private static final int SINGLES_DIVISOR = 4;

    /** The rounds of a point that may be run again because the JVM compiled during them. */
    private static final int MOST_REPEATS = 4;

    private static final long LEAST_COPY_BYTES = 128 << 10;
    private static final long MOST_COPY_BYTES = 256 << 20;
    private static final int COPIES = 8;

    private final Communicator control;
    private final Workload work;
    private final Effort effort;
    private final HopProbe probe;
    private final Stopwatch stopwatch;
    private final WarmUp warmUp;
    private final Histogram singles = TimedAlgorithm.histogram();
    private int repeatsLeft;

    PointTimer(Communicator control, Pass pass, HopProbe probe, int ranksPerCpu) throws IOException {
        this.control = control;
        this.work = pass.work();
        this.effort = pass.effort();
        this.probe = probe;
        this.stopwatch = new Stopwatch(control, work.method());
        this.warmUp = new WarmUp(control, effort, ranksPerCpu);
    }

    void warmProbe() {
        if (control.size() == 2 || effort.details()) {
            warmUp.again(probes -> {
                long start = System.nanoTime();
                for (long i = 0; i < probes; i++) {
                    probe.nanos();
                }
                return (double) control.allreduce(System.nanoTime() - start, Op.MAX) / 1e9;
            });
        }
    }

    /** Compiles a collective's code on small calls, of which large points make too few. */
    void prime(Collective collective, Map<String, Communicator> joins) {
        Workload uniform =
                new Workload(work.method(), work.buffers(), work.style(), SyntheticTraffic.UNIFORM, work.reduction());
        try (TimedPoint timedPoint = new TimedPoint(
                new Point(Benchmark.of(collective), control.size(), Long.BYTES), joins, uniform, stopwatch)) {
            warmUp.first(iterations -> exercise(timedPoint, iterations));
        }
    }

    List<BenchEvent> measure(Point point, Map<String, Communicator> joins) {
        try (TimedPoint timedPoint = new TimedPoint(point, joins, work, stopwatch)) {
            timedPoint.contenders.forEach(this::warm);
            repeatsLeft = MOST_REPEATS;
            for (int round = 0; round < effort.rounds(); round++) {
                timedPoint.contenders.forEach(this::playRound);
            }
            return findings(point, timedPoint);
        }
    }

    private double exercise(TimedPoint timedPoint, long iterations) {
        double seconds = 0;
        for (TimedAlgorithm contender : timedPoint.contenders) {
            seconds += exercise(contender, iterations);
        }
        return seconds;
    }

    private double exercise(TimedAlgorithm contender, long iterations) {
        if (effort.details()) {
            stopwatch.timeEach(contender.timedCalls, singlesIn(iterations), singles);
        }
        return stopwatch.seconds(contender.timedCalls, iterations);
    }

    /** Also sizes the rounds, to a whole number of calls for each root. */
    private void warm(TimedAlgorithm contender) {
        double secondsEach = warmUp.again(iterations -> exercise(contender, iterations));
        double iterations = effort.seconds() / effort.rounds() / secondsEach;
        contender.iterations = Math.max(1, Math.round(iterations / control.size())) * control.size();
    }

    /** A branch that is taken for the first time sends the JVM back to unoptimised code, and so to warming up. */
    private void playRound(TimedAlgorithm contender) {
        Round round = timeRound(contender);
        while (warmUp.settle() && repeatsLeft-- > 0) {
            warm(contender);
            round = timeRound(contender);
        }
        contender.add(round);
        if (effort.details()) {
            contender.singleTimes(CorePlacement.of(round)).add(singles);
        }
    }

    private Round timeRound(TimedAlgorithm contender) {
        double before = hop();
        double nanos = stopwatch.nanosEach(contender.timedCalls, contender.iterations);
        singles.reset();
        if (effort.details()) {
            stopwatch.timeEach(contender.timedCalls, singlesIn(contender.iterations), singles);
        }
        return Round.between(before, nanos, hop());
    }

    private long singlesIn(long iterations) {
        return Math.max(control.size(), iterations / SINGLES_DIVISOR);
    }

    private double hop() {
        return control.size() == 2 ? probe.nanos() : 0;
    }

    private List<BenchEvent> findings(Point point, TimedPoint timedPoint) {
        long busBytes = point.busBytes(work.traffic());
        double copy = effort.details() && control.rank() == 0 ? copyNanos(busBytes) : 0;
        double hopNow = effort.details() ? probe.nanos() : 0;
        List<BenchEvent> findings = new ArrayList<>(timedPoint.skipped);
        for (TimedAlgorithm contender : timedPoint.contenders) {
            contender.rounds.forEach((cores, rounds) -> {
                long p99 = effort.details()
                        ? control.allreduce(contender.singleTimes(cores).getValueAtPercentile(99), Op.MAX)
                        : 0;
                double hop = rounds.stream()
                        .mapToDouble(Round::hopNanos)
                        .filter(nanos -> nanos > 0)
                        .min()
                        .orElse(hopNow);
                double floor = hopNow > 0 ? Math.rint(hop + copy) : 0;
                findings.add(new Measurement(
                        point, 1, contender.name, contender.ran(), cores, rounds, (double) p99, floor, busBytes, 0));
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
