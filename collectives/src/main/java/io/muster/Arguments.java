package io.muster;

import io.muster.internal.call.CallDescriptor;
import io.muster.internal.health.Purpose;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Shapes;
import io.muster.internal.progress.Gate;
import io.muster.internal.reduce.Reduction;
import io.muster.spi.Collective;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rules for the arguments of collectives, in every call style. It describes a call to the engine, and sends
 * nothing.
 */
final class Arguments {
    private final Gate gate;
    private final int rank;
    private final int size;
    private final Reductions reductions;

    Arguments(Gate gate, int rank, int size, Reductions reductions) {
        this.gate = gate;
        this.rank = rank;
        this.size = size;
        this.reductions = reductions;
    }

    /**
     * Checks a call, and fills in its descriptor. An operand is a {@link Span}, {@link Blocks} or an array of spans, as
     * the collective has it; a bcast's data is its output.
     */
    void bind(
            CallDescriptor call,
            Collective collective,
            Purpose purpose,
            @Nullable Object input,
            @Nullable Object output,
            @Nullable Op op,
            int root) {
        Checks.rank("root", root, size);
        IoVec inputs = call.operands().input();
        IoVec outputs = call.operands().output();
        Span in = Span.EMPTY;
        Span out = Span.EMPTY;
        boolean inPlace = false;
        boolean typed = true;
        if (collective == Collective.BARRIER) {
            inputs.clear();
            outputs.clear();
            typed = false;
        } else if (collective == Collective.BCAST) {
            out = only(outputs, Checks.usable(gate, "data", spanOf(output), rank != root), inputs);
        } else if (collective == Collective.ALLTOALLW) {
            inPlace = listSpans(
                    inputs, (Span[]) Objects.requireNonNull(input), outputs, (Span[]) Objects.requireNonNull(output));
            typed = false;
        } else if (rank == root || !collective.isRooted()) {
            in = spanOf(input);
            out = spanOf(output);
            Checks.pair(gate, in, out);
            if (Shapes.hasEqualBlocks(collective)) {
                listEqual(collective, inputs, in, outputs, out);
            } else {
                listUnequal(collective, inputs, input, outputs, output);
            }
            inPlace = Overlaps.isInPlace(collective, in, inputs, out, outputs, rank);
        } else if (Shapes.hasInputPerRank(collective)) {
            out = only(outputs, Checks.usable(gate, "output", spanOf(output), true), inputs);
        } else {
            in = only(inputs, Checks.usable(gate, "input", spanOf(input), false), outputs);
        }
        Span typedSpan = in.isUntyped() ? out : in;
        // Where counts vary, a rank that passes only Span.EMPTY names no type, and so agrees with any.
        typed &= !typedSpan.isUntyped() || !Shapes.hasVaryingCounts(collective);
        Reduction reduction = collective.reduces()
                ? reduction(Objects.requireNonNull(op, "op"), typedSpan.type, in, out, inputs)
                : null;
        call.describe(collective, purpose, root, typed ? typedSpan.type.element : null, reduction, inPlace);
    }

    /** Lists the blocks, each checked against the span; true if each lies behind the one before. */
    static boolean listBlocks(String role, IoVec list, Blocks blocks, int size) {
        Span span = blocks.span;
        long[] counts = blocks.counts;
        long[] offsets = blocks.offsets;
        Checks.onePerRank(role, " counts", counts.length, size);
        Checks.onePerRank(role, " offsets", offsets == null ? size : offsets.length, size);
        int outcome = list.setBlocks(span.base, span.address, span.count(), span.type.shift, counts, offsets);
        if (outcome >= 0) {
            throw Checks.badBlock(role, outcome, blocks.offset(outcome), counts[outcome], span);
        }
        return outcome == IoVec.ASCENDING;
    }

    static Span spanOf(@Nullable Object operand) {
        return operand instanceof Span span ? span : blocksOf(operand).span;
    }

    private static Blocks blocksOf(@Nullable Object operand) {
        return (Blocks) Objects.requireNonNull(operand, "operand");
    }

    /** Checks that the sizes of two operands fit, and lists their blocks. */
    private void listEqual(Collective collective, IoVec inputs, Span in, IoVec outputs, Span out) {
        boolean inputPerRank = Shapes.hasInputPerRank(collective);
        boolean outputPerRank = Shapes.hasOutputPerRank(collective);
        long blockBytes = inputPerRank ? out.bytes : in.bytes;
        if (inputPerRank == outputPerRank) {
            Checks.sameCount(in, out);
            blockBytes = inputPerRank ? Checks.blockBytes(in, size) : blockBytes;
        } else if (inputPerRank) {
            Checks.perRank("input", in, out, size);
        } else {
            Checks.perRank("output", out, in, size);
        }
        inputs.setEqualBlocks(in.base, in.address, blockBytes, inputPerRank ? size : 1);
        outputs.setEqualBlocks(out.base, out.address, blockBytes, outputPerRank ? size : 1);
    }

    private void listUnequal(
            Collective collective, IoVec inputs, @Nullable Object input, IoVec outputs, @Nullable Object output) {
        if (Shapes.hasInputPerRank(collective)) {
            listBlocks("input", inputs, blocksOf(input), size);
        }
        if (!Shapes.hasOutputPerRank(collective)) {
            listOwn("output", outputs, spanOf(output), inputs);
        } else if (!listBlocks("output", outputs, blocksOf(output), size)) {
            Overlaps.refuseWithin(outputs);
        }
        if (!Shapes.hasInputPerRank(collective)) {
            listOwn("input", inputs, spanOf(input), outputs);
        }
    }

    private void listOwn(String role, IoVec single, Span own, IoVec blocks) {
        Checks.ownCount(role, own, blocks.length(rank), rank);
        single.set(own.base, own.address, own.bytes);
    }

    /** Returns whether the call is in place. */
    private boolean listSpans(IoVec inputs, Span[] input, IoVec outputs, Span[] output) {
        Checks.onePerRank("input", " spans", input.length, size);
        Checks.onePerRank("output", " spans", output.length, size);
        inputs.clear();
        outputs.clear();
        for (int peer = 0; peer < size; peer++) {
            Span in = Checks.usable(gate, "input", input[peer], false);
            Span out = Checks.usable(gate, "output", output[peer], true);
            inputs.add(in.base, in.address, in.bytes);
            outputs.add(out.base, out.address, out.bytes);
        }
        Overlaps.refuseWithin(outputs);
        return Overlaps.blocksCoincide(inputs, outputs);
    }

    private static Span only(IoVec used, Span span, IoVec unused) {
        used.set(span.base, span.address, span.bytes);
        unused.clear();
        return span;
    }

    private Reduction reduction(Op op, Type type, Span in, Span out, IoVec inputs) {
        Checks.nativeOrder(out);
        Checks.nativeOrder(in);
        Reduction reduction = reductions.of(op, type);
        if (reduction.recordBytes() != type.bytes()) {
            for (int block = 0; block < inputs.count(); block++) {
                Checks.wholeRecords(inputs.length(block), reduction.recordBytes(), type);
            }
        }
        return reduction;
    }
}
