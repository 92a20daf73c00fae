package io.muster.internal.plan;

import io.muster.spi.Collective;
import io.muster.spi.Notes;
import io.muster.spi.PlanBuilder;
import io.muster.spi.Segment;
import io.muster.spi.Slice;
import io.muster.spi.Transfer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The {@link PlanBuilder}, with the further verbs that built-in algorithms use: stages, branches and probes. */
public final class Planner implements PlanBuilder {
    /** What the planners of a plan's stages have in common. */
    private static final class Draft {
        final PlanState plan;
        final Machine machine;
        final Chooser chooser;
        final List<Recipe> enclosing = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        boolean transfers;

        Draft(PlanState plan, Machine machine, Chooser chooser) {
            this.plan = plan;
            this.machine = machine;
            this.chooser = chooser;
        }
    }

    /** The ranks that take part in a stage. {@code outerRank} gives their ranks in the communicator. */
    private record Party(int rank, int root, IntUnaryOperator outerRank) {}

    private final Draft draft;
    private final Machine machine;
    private final Facts facts;
    private final Party party;
    private final Area input;
    private final Area output;

    private Planner(Draft draft, Facts facts, Party party, Area input, Area output) {
        this.draft = draft;
        this.machine = draft.machine;
        this.facts = facts;
        this.party = party;
        this.input = input;
        this.output = output;
    }

    static Step plan(
            PlanState plan,
            Machine machine,
            Recipe recipe,
            Facts facts,
            int rank,
            int root,
            boolean inPlace,
            Chooser chooser) {
        Collective collective = facts.collective;
        int size = facts.topology.ranks();
        Area output = new Areas.Operand(plan, false, Shapes.hasOutputPerRank(collective) ? size : 1);
        Area input = collective == Collective.BCAST
                ? output
                : new Areas.Operand(plan, true, Shapes.hasInputPerRank(collective) ? size : 1);
        Draft draft = new Draft(plan, machine, chooser);
        Planner planner = new Planner(draft, facts, new Party(rank, root, peer -> peer), input, output);
        if (inPlace && Shapes.hasInputPerRank(collective) && !collective.isRooted()) {
            Area copy = planner.scratchLike(input);
            planner.copy(input, copy);
            planner = new Planner(draft, facts, planner.party, copy, output);
        }
        planner.follow(recipe);
        return Step.Sequence.of(draft.steps);
    }

    @Override
    public int rank() {
        return party.rank;
    }

    @Override
    public int size() {
        return facts.topology.ranks();
    }

    @Override
    public int root() {
        return party.root;
    }

    public Topology topology() {
        return facts.topology;
    }

    public Collective collective() {
        return facts.collective;
    }

    public boolean isCommutative() {
        return facts.commutative;
    }

    /** See {@link Facts#leftFold}. */
    public boolean needsLeftFold() {
        return facts.leftFold;
    }

    /** All the facts of this call or stage, sizes included, which ties the plan to them. A barrier has none. */
    public Facts facts() {
        if (facts.collective != Collective.BARRIER) {
            draft.plan.sizesObserved();
        }
        Facts measured = facts.copy();
        Area blocks = Shapes.hasInputPerRank(facts.collective) ? input : output;
        measured.measure(input.length(), output.length(), size(), blocks::length);
        return measured;
    }

    @Override
    public Area input() {
        return input;
    }

    @Override
    public Area output() {
        return output;
    }

    @Override
    public Area scratchLike(Slice shape) {
        return scratch(shape.blockCount(), Area.of(shape)::length);
    }

    @Override
    public Area scratch(int blocks, IntToLongFunction bytesOfBlock) {
        return new Areas.Scratch(draft.plan, blocks, bytesOfBlock);
    }

    @Override
    public Notes notes(int count) {
        return new Areas.Numbers(draft.plan, count);
    }

    @Override
    public Area join(Slice... blocks) {
        return join(blocks.length, index -> blocks[index]);
    }

    /** The slices that a function gives now, each as one block. */
    public Area join(int count, IntFunction<Slice> block) {
        return new Areas.Joined(draft.plan, count, block);
    }

    @Override
    public Area nothing() {
        return scratch(1, block -> 0);
    }

    @Override
    public Transfer send(int peer, Slice data) {
        return send(() -> peer, data);
    }

    /** Sends to a peer that is worked out when the step runs. */
    public Transfer send(IntSupplier peer, Slice data) {
        return transfer(channel -> channel.send(outerRank(peer), Area.of(data)));
    }

    @Override
    public Transfer receive(int peer, Slice data) {
        return receive(() -> peer, data);
    }

    /** Receives from a peer that is worked out when the step runs. */
    public Transfer receive(IntSupplier peer, Slice data) {
        return transfer(channel -> channel.receive(outerRank(peer), Area.of(data), false));
    }

    /** Receives a message of any size that fits, into the front of {@code room}. */
    public Transfer receiveUpTo(int peer, Slice room) {
        int from = outerRank(() -> peer);
        return transfer(channel -> channel.receive(from, Area.of(room), true));
    }

    @Override
    public void await() {
        draft.steps.add(machine::isSettled);
    }

    /**
     * Looks for a candidate whose next message has been sent, and hands it to {@code found}; the message is still to
     * be received. If there is none, this waits or, unless {@code waits}, hands over -1.
     */
    public void probe(IntPredicate candidate, boolean waits, IntConsumer found) {
        BitSet outerRanks = new BitSet();
        draft.steps.add(() -> {
            outerRanks.clear();
            for (int peer = 0; peer < size(); peer++) {
                outerRanks.set(party.outerRank.applyAsInt(peer), candidate.test(peer));
            }
            int arrival = machine.nextArrival(outerRanks);
            if (arrival < 0 && waits) {
                return false;
            }
            int peer = size() - 1;
            while (peer >= 0 && party.outerRank.applyAsInt(peer) != arrival) {
                peer--;
            }
            found.accept(peer);
            return true;
        });
    }

    @Override
    public void copy(Slice from, Slice to) {
        compute(() -> machine.copy(Area.of(from), Area.of(to)));
    }

    @Override
    public void reduce(Slice left, Slice right, Slice target) {
        compute(() -> machine.reduce(Area.of(left), Area.of(right), Area.of(target)));
    }

    @Override
    public void compute(Runnable action) {
        draft.steps.add(() -> {
            action.run();
            return true;
        });
    }

    @Override
    public void forEachSegment(Slice data, long segmentBytes, Consumer<Segment> body) {
        pipeline(Area.of(data)::length, segmentBytes, pipeline -> body.accept(pipeline.window(data)));
    }

    /** Repeats the steps that {@code body} adds, at least once, until the window has passed {@code totalBytes}. */
    public void pipeline(LongSupplier totalBytes, long segmentBytes, Consumer<Pipeline> body) {
        Pipeline pipeline = new Pipeline(draft.plan, totalBytes, segmentBytes);
        Step round = collect(() -> body.accept(pipeline));
        draft.steps.add(pipeline.new Loop(round));
    }

    /** Runs the steps that {@code body} adds only if the condition holds when the plan gets here. */
    public void when(BooleanSupplier condition, Runnable body) {
        Step guarded = collect(body);
        draft.steps.add(new Step.Guarded(condition, guarded, false));
    }

    /** Repeats the steps that {@code body} adds for as long as the condition holds. */
    public void repeatWhile(BooleanSupplier condition, Runnable body) {
        Step round = collect(body);
        draft.steps.add(new Step.Guarded(condition, round, true));
    }

    /** This planner's ranks must be all the communicator's ranks on one node, as those of a stage in a node are. */
    @Override
    public BoardPlanner sharedMemory() {
        Recipe recipe = draft.enclosing.get(0);
        if (!recipe.usesBoard() || facts.topology.nodes() > 1) {
            throw new IllegalStateException(
                    recipe + " has shared-memory steps." + " Give it the restrictions one_node and shared_memory.");
        }
        return new BoardPlanner(this, facts, machine, step -> draft.steps.add(step));
    }

    /** A planner for another collective among the same ranks, whose steps go into this plan. */
    public Planner stage(Collective collective, int root, Slice stageInput, Slice stageOutput) {
        return stage(collective, facts.topology, new Party(rank(), root, party.outerRank), stageInput, stageOutput);
    }

    /** The same among some ranks, this one included, renumbered in the order given. The root is a new number. */
    public Planner stage(Collective collective, int[] ranks, int root, Slice stageInput, Slice stageOutput) {
        int rank = IntStream.range(0, ranks.length)
                .filter(index -> ranks[index] == rank())
                .findFirst()
                .orElseThrow();
        Party some = new Party(rank, root, peer -> party.outerRank.applyAsInt(ranks[peer]));
        Planner planner = stage(collective, facts.topology.subset(ranks), some, stageInput, stageOutput);
        planner.facts.subgroup = true;
        return planner;
    }

    private Planner stage(Collective collective, Topology topology, Party ranks, Slice stageInput, Slice stageOutput) {
        Facts stageFacts = facts.copy();
        stageFacts.collective = collective;
        stageFacts.topology = topology;
        stageFacts.inPlace = false;
        stageFacts.board = false;
        return new Planner(draft, stageFacts, ranks, Area.of(stageInput), Area.of(stageOutput));
    }

    /** Adds the steps of the algorithm that is configured for this stage's collective. */
    public void followConfigured() {
        followSelector("");
    }

    /** Adds the steps of the algorithm that a selector, such as {@code mpich}, picks for this stage. */
    public void followSelector(String selector) {
        follow(draft.chooser.chooseStage(facts(), selector, List.copyOf(draft.enclosing)));
    }

    /** Adds an algorithm's steps, and waits for its transfers. */
    public void follow(Recipe recipe) {
        draft.enclosing.add(recipe);
        recipe.body().accept(this);
        draft.enclosing.remove(draft.enclosing.size() - 1);
        if (draft.transfers) {
            await();
        }
    }

    private int outerRank(IntSupplier peer) {
        return party.outerRank.applyAsInt(Math.floorMod(peer.getAsInt(), size()));
    }

    private Transfer transfer(Consumer<Machine.Channel> start) {
        Machine.Channel channel = machine.newChannel();
        draft.transfers = true;
        draft.steps.add(() -> {
            if (!channel.isDone()) {
                return false;
            }
            start.accept(channel);
            return true;
        });
        return () -> draft.steps.add(channel::isDone);
    }

    private Step collect(Runnable body) {
        List<Step> outer = draft.steps;
        draft.steps = new ArrayList<>();
        body.run();
        Step collected = Step.Sequence.of(draft.steps);
        draft.steps = outer;
        return collected;
    }
}
