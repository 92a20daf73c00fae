package io.muster.internal.plan;

import io.muster.internal.plan.BoardStep.Pattern;
import io.muster.internal.plan.BoardStep.Reading;
import io.muster.spi.PlanBuilder;
import io.muster.spi.SharedMemorySteps;
import io.muster.spi.Slice;
import java.util.Arrays;
import java.util.function.Consumer;

/** Checks the steps of a plan on its node's board, and adds them. The plan's ranks are the board's members. */
public final class BoardPlanner implements SharedMemorySteps {
    private final PlanBuilder plan;
    private final Facts facts;
    private final Machine machine;
    private final Consumer<Step> steps;

    BoardPlanner(PlanBuilder plan, Facts facts, Machine machine, Consumer<Step> steps) {
        this.plan = plan;
        this.facts = facts;
        this.machine = machine;
        this.steps = steps;
    }

    @Override
    public int cacheOf(int rank) {
        return facts.topology.placeOf(checkRank("rank", rank, 0)).cache();
    }

    @Override
    public int numaNodeOf(int rank) {
        return facts.topology.placeOf(checkRank("rank", rank, 0)).numaNode();
    }

    @Override
    public void signal(int writer, int reader) {
        Slice signal = plan.nothing();
        copy(writer, reader, signal, signal.blocks(0, writer == ALL ? plan.size() : 1));
    }

    @Override
    public void copy(int writer, int reader, Slice source, Slice target) {
        add(new Pattern(writer, reader, false, Reading.COPY), source, target);
    }

    @Override
    public void copyBlocks(int writer, int reader, Slice source, Slice target) {
        add(new Pattern(writer, reader, true, Reading.COPY), source, target);
    }

    @Override
    public void fold(int reader, Slice source, Slice target) {
        add(new Pattern(ALL, reader, false, Reading.FOLD), source, target);
    }

    @Override
    public void foldBlocks(Slice source, Slice target) {
        add(new Pattern(ALL, ALL, true, Reading.FOLD), source, target);
    }

    /** Each rank folds the sources of the ranks before it and, if {@code inclusive}, its own. */
    public void scan(boolean inclusive, Slice source, Slice target) {
        add(new Pattern(ALL, ALL, false, inclusive ? Reading.SCAN : Reading.EXSCAN), source, target);
    }

    @Override
    public void gather(int parent, int[] children) {
        Slice signal = plan.nothing();
        add(TreeStep.Kind.GATHER_FLAGS, parent, children, signal, signal);
    }

    @Override
    public void gather(int parent, int[] children, Slice own, Slice sum) {
        checkFolds();
        add(TreeStep.Kind.GATHER_FOLD, parent, children, own, sum);
    }

    @Override
    public void release(int parent, int[] children) {
        release(parent, children, plan.nothing());
    }

    @Override
    public void release(int parent, int[] children, Slice data) {
        add(TreeStep.Kind.RELEASE, parent, children, data, data);
    }

    /** A rank that is alone on its node needs no board. */
    private void add(Pattern pattern, Slice source, Slice target) {
        boolean folds = pattern.reading() != Reading.COPY;
        if (takesPart("writer", pattern.writer())) {
            checkBlocks("source", source, pattern.personal() ? plan.size() : 1);
        }
        if (takesPart("reader", pattern.reader())) {
            checkBlocks("target", target, pattern.writer() == ALL && !folds ? plan.size() : 1);
        }
        if (folds) {
            checkFolds();
        }
        if (plan.size() > 1) {
            steps.accept(new BoardStep(machine, pattern, Area.of(source), Area.of(target)));
        } else if (pattern.reading() != Reading.EXSCAN) {
            plan.copy(source, target);
        }
    }

    private void add(TreeStep.Kind kind, int parent, int[] children, Slice own, Slice result) {
        checkBlocks("source", own, 1);
        checkBlocks("target", result, 1);
        TreeStep.Links links = linksOf(parent, children);
        if (plan.size() > 1) {
            steps.accept(new TreeStep(machine, kind, links, Area.of(own), Area.of(result)));
        } else {
            plan.copy(own, result);
        }
    }

    private TreeStep.Links linksOf(int parent, int[] children) {
        checkRank("parent", parent, NO_PARENT);
        int[] sorted = children.clone();
        Arrays.sort(sorted);
        boolean distinct = parent != plan.rank();
        for (int nth = 0; nth < sorted.length; nth++) {
            int child = checkRank("child", sorted[nth], 0);
            distinct &= child != parent && child != plan.rank() && (nth == 0 || child != sorted[nth - 1]);
        }
        if (!distinct || (parent == NO_PARENT && sorted.length == 0 && plan.size() > 1)) {
            throw new IllegalArgumentException("rank " + plan.rank() + " has the parent " + parent
                    + " and the children " + Arrays.toString(children)
                    + ". Give one tree over all ranks, in which no rank stands twice.");
        }
        return new TreeStep.Links(plan.rank(), parent, sorted);
    }

    private boolean takesPart(String role, int rankOrAll) {
        return checkRank(role, rankOrAll, ALL) == ALL || rankOrAll == plan.rank();
    }

    private int checkRank(String role, int rank, int least) {
        if (rank < least || rank >= plan.size()) {
            throw new IllegalArgumentException("a shared-memory step names the " + role + " " + rank
                    + ", but the ranks are 0 to " + (plan.size() - 1) + ".");
        }
        return rank;
    }

    private static void checkBlocks(String role, Slice slice, int expected) {
        if (slice.blockCount() != expected) {
            throw new IllegalArgumentException("the " + role + " of a shared-memory step has " + slice.blockCount()
                    + " blocks, not " + expected + ". Use join or split to give it that many.");
        }
    }

    private void checkFolds() {
        if (!facts.collective.reduces()) {
            throw new IllegalArgumentException("a step folds, but " + facts.collective + " has no op. Use copy.");
        }
        if (facts.unitBytes > BoardStep.LARGEST_RECORD) {
            throw new IllegalArgumentException("a shared-memory step cannot fold records of " + facts.unitBytes
                    + " bytes. Give the algorithm the restriction record_bytes<=" + BoardStep.LARGEST_RECORD + ".");
        }
    }
}
