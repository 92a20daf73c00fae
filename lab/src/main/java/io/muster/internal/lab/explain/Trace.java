package io.muster.internal.lab.explain;

import io.muster.internal.lab.model.Call;
import io.muster.internal.lab.model.Meeting;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.Post;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;
import io.muster.internal.lab.model.Traffic;
import io.muster.internal.lab.model.Words;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** Writes down what one rank does, and counts what all ranks send. */
final class Trace implements Observer, Chooser {
    private final int rank;
    private final int mostSteps;
    private final Chooser chooser;
    private final Traffic traffic;
    private final List<String> stages = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private long stepCount;
    private int planningRank;

    Trace(int rank, int mostSteps, Chooser chooser, Traffic traffic) {
        this.rank = rank;
        this.mostSteps = mostSteps;
        this.chooser = chooser;
        this.traffic = traffic;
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
            stages.add(recipe + " among " + Words.count(facts.topology.ranks(), "rank"));
        }
        return recipe;
    }

    @Override
    public void entered(Call call, Rank entering) {
        planningRank = entering.number();
    }

    @Override
    public void posted(Post post) {
        traffic.posted(post);
        add(post.rank(), () -> "start " + post + (post.ranges().bytes() == 0 ? "" : ": " + post.ranges()));
    }

    @Override
    public void awaited(int waiter, List<Post> posts) {
        add(waiter, () -> "await " + (posts.size() == 1 ? posts.get(0) : posts.size() + " transfers"));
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
    public void met(Meeting meeting) {
        traffic.met(meeting);
        for (int member = 0; member < meeting.size(); member++) {
            int which = member;
            add(meeting.rank(member), () -> describe(meeting, which));
        }
    }

    private static String describe(Meeting meeting, int member) {
        StringJoiner parts = new StringJoiner(", ", "in shared memory: ", "").setEmptyValue("in shared memory: pass");
        if (meeting.writes(member)) {
            parts.add("publish " + meeting.source(member));
        }
        if (meeting.reads(member)) {
            int first = meeting.rank(meeting.firstWriter());
            int writers = meeting.endOfWriters(member) - meeting.firstWriter();
            parts.add((meeting.folds() ? "fold from " : "copy from ")
                    + (writers == 1 ? "rank " + first : writers + " ranks") + " into " + meeting.target(member));
        }
        return parts.toString();
    }

    private void add(int actor, Supplier<String> step) {
        if (actor == rank && stepCount++ < mostSteps) {
            steps.add(step.get());
        }
    }
}
