package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.internal.lab.bench.Effort;
import java.io.IOException;

/** Runs code until the compilers of all ranks have nothing more to do with it. All ranks call each method together. */
final class WarmUp {
    /** Twice the calls after which HotSpot compiles with C2 the loop that makes them in batches. */
    private static final long QUIET_CALLS = 320_000;

    /** Where calls are so long that fewer fit in this time, code that C2 has not compiled costs them little. */
    private static final double MOST_QUIET_SECONDS = 0.05;

    /** The bound on a warm-up, in quiet times. */
    private static final int PATIENCE = 20;

    /** The first warm-up of a collective compiles most of the code, so it is longer, even for a brief measurement. */
    private static final double MOST_FIRST_QUIET_SECONDS = 0.2;

    private static final int FIRST_TIME = 16;

    /** Runs so many iterations, and returns the seconds that the slowest rank took. */
    interface Exercise {
        double seconds(long iterations);
    }

    private final Communicator control;
    private final Compilers compilers = new Compilers();
    private final double quietSeconds;
    private final int patience;

    /** Where ranks share CPUs, so do their compilers, and everything takes so many times as long. */
    WarmUp(Communicator control, Effort effort, int ranksPerCpu) throws IOException {
        this.patience = PATIENCE * ranksPerCpu;
        this.control = control;
        this.quietSeconds = Math.min(effort.seconds(), MOST_QUIET_SECONDS) * ranksPerCpu;
    }

    void first(Exercise exercise) {
        until(Math.min(FIRST_TIME * quietSeconds, MOST_FIRST_QUIET_SECONDS), exercise);
    }

    /** Returns the least seconds that an iteration took. */
    double again(Exercise exercise) {
        return until(quietSeconds, exercise);
    }

    /** Lets compilations end that would otherwise take a core from the next round; true if there have been any. */
    boolean settle() {
        return anywhere(compilers.settle(patience * quietSeconds));
    }

    private double until(double quiet, Exercise exercise) {
        long deadline = System.nanoTime() + (long) (patience * quiet * 1e9);
        long iterations = control.size();
        long calls = 0;
        double seconds = 0;
        double fastest = Double.MAX_VALUE;
        while (calls < QUIET_CALLS && seconds < quiet) {
            double took = exercise.seconds(iterations);
            fastest = Math.min(fastest, took / (double) iterations);
            calls += iterations;
            seconds += took;
            if (took < quiet / 8) {
                iterations *= 2;
            }
            boolean compiled = compilers.settle((double) (deadline - System.nanoTime()) / 1e9);
            if (anywhere(System.nanoTime() - deadline > 0)) {
                break;
            }
            if (anywhere(compiled)) {
                calls = 0;
                seconds = 0;
            }
        }
        return fastest;
    }

    private boolean anywhere(boolean here) {
        return control.allreduce(here ? 1L : 0L, Op.MAX) != 0;
    }
}
