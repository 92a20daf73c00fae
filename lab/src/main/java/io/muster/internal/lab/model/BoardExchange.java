package io.muster.internal.lab.model;

import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.BoardStep.Pattern;
import io.muster.internal.plan.BoardStep.Reading;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One board step of one node, or the part of a step along a tree that a parent takes with its children. It ends only
 * when all members have reached it, which no plan may rely on.
 */
public final class BoardExchange implements SharedStep {
    private final int[] members;
    private final Pattern pattern;
    private final int firstRank;
    private final Ranges[] sources;
    private final Ranges[] targets;
    private final BitSet present = new BitSet();

    BoardExchange(int[] members, Pattern pattern, int firstRank) {
        this.members = members;
        this.pattern = pattern;
        this.firstRank = firstRank;
        sources = new Ranges[members.length];
        targets = new Ranges[members.length];
    }

    public Pattern pattern() {
        return pattern;
    }

    public int size() {
        return members.length;
    }

    public int rank(int member) {
        return members[member];
    }

    public boolean folds() {
        return pattern.reading() != Reading.COPY;
    }

    public boolean writes(int member) {
        return pattern.writer() == BoardStep.ALL || pattern.writer() == member;
    }

    /** Whether it writes for any other than itself. */
    public boolean publishes(int member) {
        return writes(member) && pattern.reader() != member;
    }

    public boolean reads(int member) {
        return (pattern.reader() == BoardStep.ALL || pattern.reader() == member) && endOfWriters(member) > 0;
    }

    /** A reader takes blocks from the members from this one up to {@link #endOfWriters}. */
    public int firstWriter() {
        return Math.max(0, pattern.writer());
    }

    public int endOfWriters(int reader) {
        return switch (pattern.reading()) {
            case SCAN -> reader + 1;
            case EXSCAN -> reader;
            case COPY, FOLD -> pattern.writer() == BoardStep.ALL ? size() : pattern.writer() + 1;
        };
    }

    /** All that a member writes, one range for each block. */
    public Ranges source(int member) {
        return sources[member];
    }

    public Ranges source(int writer, int reader) {
        return pattern.personal() ? sources[writer].only(reader) : sources[writer];
    }

    public Ranges target(int member) {
        return targets[member];
    }

    public Ranges target(int writer, int reader) {
        return targetBlocks() > 1 ? targets[reader].only(writer) : targets[reader];
    }

    /** Adds a member, and asks for the blocks that it uses; true if it was the last. */
    boolean join(int rank, Pattern theirs, Supplier<Ranges> source, Supplier<Ranges> target) {
        if (!theirs.equals(pattern)) {
            throw fault(firstRank, "meets that of rank " + rank + ", which is " + theirs);
        }
        int member = Arrays.binarySearch(members, rank);
        sources[member] = writes(member) ? source.get() : Ranges.NONE;
        targets[member] = reads(member) ? target.get() : Ranges.NONE;
        present.set(member);
        return present.cardinality() == size();
    }

    @Override
    public IntStream absentRanks() {
        return IntStream.range(0, size()).filter(member -> !present.get(member)).map(this::rank);
    }

    /** Calls {@code pair} with the writer and reader of each block that is read. */
    public void forEachPair(Pair pair) {
        for (int reader = 0; reader < size(); reader++) {
            for (int writer = firstWriter(); reads(reader) && writer < endOfWriters(reader); writer++) {
                pair.accept(writer, reader);
            }
        }
    }

    /** Two members. */
    public interface Pair {
        void accept(int writer, int reader);
    }

    void requireEqualLengths(int writer, int reader) {
        long written = source(writer, reader).bytes();
        long room = target(writer, reader).bytes();
        if (written != room) {
            throw fault(
                    rank(reader), "takes " + room + " bytes from rank " + rank(writer) + ", which wrote " + written);
        }
    }

    /** A fault of this step that shows on one rank. */
    public Fault fault(int rank, String what) {
        return new Fault(Fault.Kind.BAD_BOARD_STEP, "the step " + pattern + " of rank " + rank + " " + what + ".");
    }

    private int targetBlocks() {
        return pattern.writer() == BoardStep.ALL && !folds() ? size() : 1;
    }
}
