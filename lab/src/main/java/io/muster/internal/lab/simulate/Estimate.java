package io.muster.internal.lab.simulate;

import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.Recipe;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * What the model says of one call.
 *
 * @param ran the algorithm; for a selector, the one that it picked
 * @param nanos from when all ranks enter until the last one leaves
 * @param messages the most that one rank sends; likewise {@code bytes}
 */
public record Estimate(String ran, double nanos, long messages, long bytes) {
    /** The subject must be able to run the call. */
    public static Estimate of(Subject subject, ModelCall call, Costs costs) {
        Recipe recipe = subject.recipe(call);
        SendCounts traffic = new SendCounts(call.ranks());
        Clocks clocks = new Clocks(call.topology(), costs, traffic);
        World.of(call.topology(), subject.chooser(), clocks).run(recipe, call, 0);
        return new Estimate(recipe.name(), clocks.latest(), most(call, traffic::messages), most(call, traffic::bytes));
    }

    private static long most(ModelCall call, IntToLongFunction ofRank) {
        return IntStream.range(0, call.ranks()).mapToLong(ofRank).max().orElseThrow();
    }
}
