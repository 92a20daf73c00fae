package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.Label;
import io.muster.internal.lab.model.LabelledBytes;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;
import io.muster.internal.plan.Shapes;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the labels in the ranks' outputs with what the collective promises. */
final class OutputCheck {
    private final ModelCall call;
    private final Collective collective;
    private final Rank[] ranks;

    /** For each sender, the position in its input of the block for the next receiver. */
    private final long[] nextPosition;

    /** Folds that were found right, and over how many ranks. */
    private final Map<Term, Integer> accepted = new HashMap<>();

    OutputCheck(ModelCall call, Rank[] ranks) {
        this.call = call;
        this.collective = call.collective();
        this.ranks = ranks;
        nextPosition = new long[ranks.length];
    }

    void check() {
        for (int rank = collective == Collective.EXSCAN ? 1 : 0; rank < ranks.length; rank++) {
            Ranges output = output(rank);
            for (int block = 0; block < output.count(); block++) {
                checkBlock(rank, block, output.only(block));
            }
        }
        if (collective == Collective.ALLREDUCE) {
            LabelledBytes first = ranks[0].store().read(output(0));
            for (int rank = 1; rank < ranks.length; rank++) {
                requireSameBits(first, rank, ranks[rank].store().read(output(rank)));
            }
        }
    }

    private Ranges output(int rank) {
        return ranks[rank].store().locate(ranks[rank].operands().output());
    }

    private void checkBlock(int rank, int block, Ranges memory) {
        int sender = Shapes.hasOutputPerRank(collective) ? block : call.root();
        long start = nextPosition[sender];
        if (Shapes.hasInputPerRank(collective)) {
            nextPosition[sender] += memory.bytes();
        }
        int operands = collective == Collective.SCAN ? rank + 1 : collective == Collective.EXSCAN ? rank : ranks.length;
        LabelledBytes found = ranks[rank].store().read(memory);
        long offset = 0;
        for (int part = 0; part < found.count(); offset += found.length(part++)) {
            Label label = found.label(part);
            Fault.Kind kind = found.position(part) != start + offset || !(label instanceof Term term)
                    ? Fault.Kind.WRONG_RESULT
                    : collective.reduces() ? judgeFold(term, operands) : judgeInput(term, sender);
            if (kind != null) {
                long length = found.length(part);
                long address = memory.start(0) + offset;
                boolean untouched = label.equals(new Term.Unwritten(rank)) && found.position(part) == address;
                String held = untouched ? "nothing" : Term.describe(label, found.position(part), length);
                String expected = collective.reduces() ? describeFold(operands) : "the input of rank " + sender;
                throw new Fault(
                        label instanceof Term.Unwritten && !untouched ? Fault.Kind.READ_OF_UNWRITTEN_DATA : kind,
                        "rank %d ends with %s in bytes [%d..%d) of output block %d. Expected bytes [%d..%d) of %s."
                                .formatted(
                                        rank,
                                        held,
                                        offset,
                                        offset + length,
                                        block,
                                        start + offset,
                                        start + offset + length,
                                        expected));
            }
        }
    }

    private static Fault.@Nullable Kind judgeInput(Term term, int sender) {
        return term instanceof Term.Input input && input.rank() == sender ? null : Fault.Kind.WRONG_RESULT;
    }

    private Fault.@Nullable Kind judgeFold(Term term, int operands) {
        if (accepted.getOrDefault(term, 0) == operands) {
            return null;
        }
        if (term instanceof Term.Unwritten || Term.operands(term) != operands) {
            return Fault.Kind.WRONG_RESULT;
        }
        int[] order = Term.ranks(term, operands);
        int[] sorted = order.clone();
        Arrays.sort(sorted);
        if (!Arrays.equals(sorted, IntStream.range(0, operands).toArray())) {
            return Fault.Kind.WRONG_RESULT;
        }
        if ((!call.op().allowsAnyOrder() && !Arrays.equals(order, sorted))
                || (call.op() == OpKind.LEFT_FOLD && !Term.isLeftFold(term))) {
            return Fault.Kind.WRONG_FOLD_ORDER;
        }
        accepted.put(term, operands);
        return null;
    }

    private String describeFold(int operands) {
        String over = " over ranks 0 to " + (operands - 1);
        return switch (call.op()) {
            case BUILT_IN, COMMUTATIVE -> "a fold" + over + ", each once";
            case NON_COMMUTATIVE -> "a fold" + over + " in rank order; else declare the restriction 'commutative'";
            case LEFT_FOLD -> "the left fold" + over;
        };
    }

    /** Both runs are right and equal neighbours are merged, so equal results have equal parts. */
    private static void requireSameBits(LabelledBytes first, int rank, LabelledBytes other) {
        for (int part = 0; part < first.count(); part++) {
            if (first.label(part) == other.label(part) && first.length(part) == other.length(part)) {
                continue;
            }
            boolean here = first.label(part) != other.label(part);
            long position = first.position(part) + (here ? 0 : Math.min(first.length(part), other.length(part)));
            throw new Fault(
                    Fault.Kind.RESULTS_DIFFER,
                    "rank 0 ends with " + describeAt(first, position) + " but rank " + rank + " with "
                            + describeAt(other, position)
                            + ". Floating-point results would differ in their last bits.");
        }
    }

    private static String describeAt(LabelledBytes result, long position) {
        int part = 0;
        while (result.position(part) + result.length(part) <= position) {
            part++;
        }
        return Term.describe(result.label(part), result.position(part), result.length(part));
    }
}
