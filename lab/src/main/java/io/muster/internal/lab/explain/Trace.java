package io.muster.internal.lab.explain;

import io.muster.internal.lab.model.BoardExchange;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.Plurals;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Writes down what one rank does, and counts what all ranks send and read. */
final class Trace implements Observer, Chooser {
    private final int rank;
    private final int mostSteps;
    private final Chooser chooser;
    private final SendCounts traffic;
    private final SharedReads reads;
    private final List<String> stages = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private long stepCount;
    private int planningRank;

    Trace(int rank, int mostSteps, Chooser chooser, SendCounts traffic, SharedReads reads) {
        this.rank = rank;
        this.mostSteps = mostSteps;
        this.chooser = chooser;
        this.traffic = traffic;
        this.reads = reads;
    }

    /** The algorithms that were picked for the rank's stages. */
    List<String> stages() {
        return stages;
    }

    /** The first steps. */
    List<String> steps() {
        return steps;
    }

    long stepCount() {
        return stepCount;
    }

    @Override
    public Recipe choose(Facts facts) {
        return chooser.choose(facts);
    }

    @Override
    public Recipe chooseBuiltIn(Facts facts) {
        return chooser.chooseBuiltIn(facts);
    }

    @Override
    public Recipe chooseStage(Facts facts, String selector, List<Recipe> enclosing) {
        Recipe recipe = chooser.chooseStage(facts, selector, enclosing);
        if (planningRank == rank) {
            stages.add(recipe + " among " + Plurals.count(facts.topology.ranks(), "rank"));
        }
        return recipe;
    }

    @Override
    public void entered(ModelCall call, Rank entering) {
        planningRank = entering.number();
    }

    @Override
    public void posted(PostedTransfer transfer) {
        traffic.posted(transfer);
        add(
                transfer.rank(),
                () -> "start " + transfer + (transfer.ranges().bytes() == 0 ? "" : ": " + transfer.ranges()));
    }

    @Override
    public void awaited(int waiter, List<PostedTransfer> transfers) {
        add(waiter, () -> "await " + (transfers.size() == 1 ? transfers.get(0) : transfers.size() + " transfers"));
    }

    @Override
    public void copied(int copier, Ranges from, Ranges to) {
        add(copier, () -> "copy " + from + " to " + to);
    }

    @Override
    public void reduced(int reducer, Ranges left, Ranges right, Ranges target) {
        add(reducer, () -> "reduce " + left + " with " + right + " into " + target);
    }

    @Override
    public void exchanged(BoardExchange exchange) {
        traffic.exchanged(exchange);
        reads.add(exchange);
        for (int member = 0; member < exchange.size(); member++) {
            int which = member;
            add(exchange.rank(member), () -> describe(exchange, which));
        }
    }

    private static String describe(BoardExchange exchange, int member) {
        StringJoiner parts = new StringJoiner(", ", "in shared memory: ", "").setEmptyValue("in shared memory: pass");
        if (exchange.publishes(member)) {
            parts.add("publish " + exchange.source(member));
        }
        boolean hasItAlready = exchange.pattern().writer() == member
                && exchange.reads(member)
                && exchange.source(member, member)
                                .apartFrom(exchange.target(member))
                                .bytes()
                        == 0;
        if (exchange.reads(member) && !hasItAlready) {
            int first = exchange.rank(exchange.firstWriter());
            int writers = exchange.endOfWriters(member) - exchange.firstWriter();
            parts.add((exchange.folds() ? "fold from " : "copy from ")
                    + (writers == 1 ? "rank " + first : writers + " ranks") + " into " + exchange.target(member));
        }
        return parts.toString();
    }

    private void add(int actor, Supplier<String> step) {
        if (actor == rank && stepCount++ < mostSteps) {
            steps.add(step.get());
        }
    }
}
