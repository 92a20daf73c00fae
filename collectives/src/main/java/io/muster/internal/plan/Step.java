package io.muster.internal.plan;

import java.util.List;
import java.util.function.BooleanSupplier;

/** One step of a plan. A step that has ended is ready to run again, so plans need no rewinding. */
interface Step {
    /** Does what can be done without waiting; true once the step has ended. */
    boolean advance();

    /** Steps in order. */
    final class Sequence implements Step {
        private final Step[] steps;
        private int next;

        private Sequence(Step[] steps) {
            this.steps = steps;
        }

        static Step of(List<Step> steps) {
            return steps.size() == 1 ? steps.get(0) : new Sequence(steps.toArray(Step[]::new));
        }

        @Override
        public boolean advance() {
            for (; next < steps.length; next++) {
                if (!steps[next].advance()) {
                    return false;
                }
            }
            next = 0;
            return true;
        }
    }

    /** A body that runs if a condition holds: once, or for as long as it does. */
    final class Guarded implements Step {
        private final BooleanSupplier condition;
        private final Step body;
        private final boolean repeats;
        private boolean inBody;

        Guarded(BooleanSupplier condition, Step body, boolean repeats) {
            this.condition = condition;
            this.body = body;
            this.repeats = repeats;
        }

        @Override
        public boolean advance() {
            while (inBody || condition.getAsBoolean()) {
                inBody = !body.advance();
                if (inBody || !repeats) {
                    break;
                }
            }
            return !inBody;
        }
    }
}
