package io.muster.internal.plan;

import io.muster.spi.Collective;
import org.jspecify.annotations.Nullable;

/** One rank's steps for one algorithm and root. It fits any sizes, unless the algorithm looked at them. */
public final class Plan extends PlanState {
    private Step body = () -> true;
    private BoardStep.@Nullable Pattern onlyStep;
    private Pipeline.@Nullable Loop loop;

    private Plan(Machine machine) {
        super(machine);
    }

    /**
     * Plans the call that the machine's operands describe.
     *
     * @param inPlace as on this rank, which for a rooted call the facts do not tell
     */
    public static Plan of(
            Recipe recipe, Facts facts, int rank, int root, boolean inPlace, Machine machine, Chooser chooser) {
        Plan plan = new Plan(machine);
        plan.body = Planner.plan(plan, machine, recipe, facts.copy(), rank, root, inPlace, chooser);
        plan.planning = false;
        plan.loop = plan.body instanceof Pipeline.Loop loop ? loop : null;
        if ((plan.loop == null ? plan.body : plan.loop.body) instanceof BoardStep step
                && (facts.collective == Collective.BARRIER
                        || (step.source().isOperand(facts.collective != Collective.BCAST)
                                && step.target().isOperand(false)))) {
            plan.onlyStep = step.pattern();
        }
        return plan;
    }

    /** Runs until the plan stalls or ends; true if it has ended, after which it can run again. */
    public boolean advance() {
        if (!body.advance()) {
            return false;
        }
        runs++;
        return true;
    }

    /** Whether the plan is right only for the sizes, the unit and the op that it was made with. */
    public boolean isTiedToSizes() {
        return tiedToSizes;
    }

    /**
     * If for these operands the plan is one board step from the input to the output, that step's pattern. Running the
     * step on the operands then does all that {@link #advance} would. A pipeline counts if its first window covers
     * every block.
     */
    public BoardStep.@Nullable Pattern onlyStep(Operands operands) {
        return loop == null || operands.source().longest() <= loop.segmentBytes() ? onlyStep : null;
    }
}
