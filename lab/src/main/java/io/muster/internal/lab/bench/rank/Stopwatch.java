package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.internal.lab.bench.Workload;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Times iterations. All ranks call each method together, and get the same answer. */
final class Stopwatch {
    /** Short calls of the loop get it compiled as a whole, which gives better code than replacing it on the stack. */
    private static final int BATCH = 32;

    private final Communicator control;
    private final boolean callsAlone;
    private final Computation computation = new Computation();

    /** Rises through all contenders and points, so that what an earlier call left in a buffer is always wrong. */
    private long step;

    private int root;

    /** The control communicator is a join of its own, so that forcing an algorithm does not touch it. */
    Stopwatch(Communicator control, Workload.Method method) {
        this.control = control;
        this.callsAlone = method == Workload.Method.OSU;
    }

    long step() {
        return step;
    }

    /** What a call of the style {@code overlap} runs between its start and its wait. */
    Computation computation() {
        return computation;
    }

    /** The share of a call's time that is hidden when as much computing comes between its start and its wait. */
    double overlap(TimedCall timedCall, long iterations) {
        double call = meanNanos(timedCall, iterations);
        computation.size(call);
        double computing = meanNanos(new TimedCall(TimedCall.NONE, computation::run, TimedCall.NONE), iterations);
        double both = meanNanos(timedCall, iterations);
        computation.clear();
        return 1 - (both - computing) / call;
    }

    /** Of the call alone, over all ranks. */
    private double meanNanos(TimedCall timedCall, long iterations) {
        long total = control.allreduce(timeCalls(timedCall, iterations, null), Op.SUM);
        return (double) Math.max(1, total) / control.size() / (double) iterations;
    }

    /** The nanoseconds of one iteration, by the method. */
    double nanosEach(TimedCall[] timedCalls, long iterations) {
        if (callsAlone) {
            return meanNanos(timedCalls[0], iterations);
        }
        return seconds(timedCalls, iterations) * 1e9 / (double) iterations;
    }

    /** How long the slowest rank takes for all the iterations. */
    double seconds(TimedCall[] timedCalls, long iterations) {
        root = 0;
        control.barrier();
        long start = System.nanoTime();
        if (callsAlone) {
            timeCalls(timedCalls[0], iterations, null);
        } else {
            for (long left = iterations; left > 0; left -= BATCH) {
                iterate(timedCalls, (int) Math.min(left, BATCH));
            }
        }
        return (double) control.allreduce(System.nanoTime() - start, Op.MAX) / 1e9;
    }

    /** Records this rank's time for each iteration. That includes a reading of the clock. */
    void timeEach(TimedCall[] timedCalls, long iterations, Histogram times) {
        if (callsAlone) {
            timeCalls(timedCalls[0], iterations, times);
            return;
        }
        root = 0;
        control.barrier();
        long before = System.nanoTime();
        for (long i = 0; i < iterations; i++) {
            iterate(timedCalls, 1);
            long after = System.nanoTime();
            times.recordValue(after - before);
            before = after;
        }
    }

    private void iterate(TimedCall[] timedCalls, int iterations) {
        for (int i = 0; i < iterations; i++) {
            TimedCall timedCall = timedCalls[root];
            root = root + 1 == timedCalls.length ? 0 : root + 1;
            long now = ++step;
            timedCall.produce(now);
            timedCall.call().run();
            timedCall.consume(now);
        }
    }

    private long timeCalls(TimedCall timedCall, long iterations, @Nullable Histogram times) {
        long total = 0;
        for (long i = 0; i < iterations; i++) {
            timedCall.produce(++step);
            control.barrier();
            long start = System.nanoTime();
            timedCall.call().run();
            long nanos = System.nanoTime() - start;
            timedCall.consume(step);
            total += nanos;
            if (times != null) {
                times.recordValue(nanos);
            }
        }
        return total;
    }
}
