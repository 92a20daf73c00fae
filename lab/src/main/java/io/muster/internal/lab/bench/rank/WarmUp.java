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
    private static final int QUIET_STEPS = 2;

    // The bounds on a warm-up, in steps. Contenders take turns, so what is still compiled later delays them alike.
    private static final int MOST_FIRST_STEPS = 400;
    private static final int MOST_STEPS = 60;

    /** Runs each contender for about so long. */
    interface Exercise {
        void run(double seconds);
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

    void first(Exercise exercise) {
        until(FIRST_QUIET_STEPS, MOST_FIRST_STEPS, exercise);
    }

    void again(Exercise exercise) {
        until(QUIET_STEPS, MOST_STEPS, exercise);
    }

    /** Lets compilations end that would otherwise take a core from the next round; true if there have been any. */
    boolean settle() {
        return anywhere(compilers.settle(MOST_STEPS * stepSeconds * ranksPerCpu));
    }

    private void until(int quietSteps, int mostSteps, Exercise exercise) {
        long deadline = System.nanoTime() + (long) (mostSteps * stepSeconds * ranksPerCpu * 1e9);
        int quiet = 0;
        do {
            exercise.run(stepSeconds);
            quiet = anywhere(compilers.settle((double) (deadline - System.nanoTime()) / 1e9)) ? 0 : quiet + 1;
        } while (quiet < quietSteps && !anywhere(System.nanoTime() - deadline > 0));
    }

    private boolean anywhere(boolean here) {
        return control.allreduce(here ? 1L : 0L, Op.MAX) != 0;
    }
}
