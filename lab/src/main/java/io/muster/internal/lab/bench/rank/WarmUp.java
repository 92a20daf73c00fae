package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.internal.lab.bench.Effort;
import java.io.IOException;

/** Runs code until the compilers of all ranks have nothing more to do with it. All ranks call each method together. */
final class WarmUp {
    /** How long each contender runs between two looks at the compilers. */
    private static final double MOST_STEP_SECONDS = 0.01;

    // The steps without a compilation that end a warm-up. A benchmark's first compiles most of the code.
    private static final int FIRST_QUIET_STEPS = 8;
    private static final int QUIET_STEPS = 4;

    // The bounds on a warm-up, in steps. Contenders take turns, so what is still compiled later delays them alike.
    private static final int MOST_FIRST_STEPS = 250;
    private static final int MOST_STEPS = 40;

    /** Beyond the calls after which HotSpot compiles with C2. Until then, quiet compilers may only be waiting. */
    private static final long FIRST_CALLS = 20_000;

    /** Runs each contender for about so long, and returns the calls of the one that made the fewest. */
    interface Exercise {
        long run(double seconds);
    }

    private final Communicator control;
    private final Compilers compilers = new Compilers();
    private final double stepSeconds;
    private final int ranksPerCpu;

    /** Where ranks share CPUs, so do their compilers, and the bounds are so many times as long. */
    WarmUp(Communicator control, Effort effort, int ranksPerCpu) throws IOException {
        this.control = control;
        this.stepSeconds = Math.min(effort.seconds() * 2, MOST_STEP_SECONDS);
        this.ranksPerCpu = ranksPerCpu;
    }

    void first(int contenders, Exercise exercise) {
        long calls = (long) (FIRST_CALLS * stepSeconds / MOST_STEP_SECONDS);
        until(FIRST_QUIET_STEPS, calls, bound(MOST_FIRST_STEPS, contenders), exercise);
    }

    void again(int contenders, Exercise exercise) {
        until(QUIET_STEPS, 0, bound(MOST_STEPS, contenders), exercise);
    }

    /** In seconds. It grows more slowly than the contenders do, as they share most of their code. */
    private double bound(int steps, int contenders) {
        return steps * stepSeconds * ranksPerCpu * Math.sqrt(contenders);
    }

    /** Lets compilations end that would otherwise take a core from the next round; true if there have been any. */
    boolean settle() {
        return anywhere(compilers.settle(bound(MOST_STEPS, 1)));
    }

    private void until(int quietSteps, long leastCalls, double mostSeconds, Exercise exercise) {
        long deadline = System.nanoTime() + (long) (mostSeconds * 1e9);
        int quiet = 0;
        long calls = 0;
        do {
            calls += exercise.run(stepSeconds);
            quiet = anywhere(compilers.settle((double) (deadline - System.nanoTime()) / 1e9)) ? 0 : quiet + 1;
        } while ((quiet < quietSteps || calls < leastCalls) && !anywhere(System.nanoTime() - deadline > 0));
    }

    private boolean anywhere(boolean here) {
        return control.allreduce(here ? 1L : 0L, Op.MAX) != 0;
    }
}
