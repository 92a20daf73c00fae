package io.muster.internal.algorithms;

import io.muster.internal.plan.Planner;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** The counter of a loop that runs inside a plan, so that a plan of P rounds need not hold P times the steps. */
final class PlanLoop {
    private int index;

    private PlanLoop() {}

    /** Repeats the steps that {@code body} adds with an index from {@code first} up to, but not including, the end. */
    static void each(Planner plan, int first, int end, Consumer<PlanLoop> body) {
        if (first < end) {
            each(plan, first, () -> end, body);
        }
    }

    static void each(Planner plan, int first, IntSupplier end, Consumer<PlanLoop> body) {
        PlanLoop round = new PlanLoop();
        plan.compute(() -> round.index = first);
        plan.repeatWhile(() -> round.index < end.getAsInt(), () -> {
            body.accept(round);
            plan.compute(() -> round.index++);
        });
    }

    /** Only a step may ask. */
    int index() {
        return index;
    }
}
