package io.muster;

import static io.muster.spi.Collective.ALLGATHER;
import static io.muster.spi.Collective.ALLGATHERV;
import static io.muster.spi.Collective.ALLTOALL;
import static io.muster.spi.Collective.ALLTOALLV;
import static io.muster.spi.Collective.ALLTOALLW;
import static io.muster.spi.Collective.BARRIER;
import static io.muster.spi.Collective.BCAST;
import static io.muster.spi.Collective.GATHER;
import static io.muster.spi.Collective.GATHERV;
import static io.muster.spi.Collective.REDUCE;
import static io.muster.spi.Collective.REDUCE_SCATTER;
import static io.muster.spi.Collective.REDUCE_SCATTER_BLOCK;
import static io.muster.spi.Collective.SCATTER;
import static io.muster.spi.Collective.SCATTERV;

import io.muster.internal.engine.Call;
import io.muster.internal.engine.Purpose;
import io.muster.internal.os.IoVec;
import io.muster.internal.reduce.Reduction;
import io.muster.spi.Collective;
import java.util.Arrays;

/** Checks the arguments of a collective and describes it to the engine, for every call style. It sends nothing. */
final class Binder {
    private static final int NO_ROOT = 0;

    final Call call;

    private final IoVec inputs;
    private final IoVec outputs;
    private final int rank;
    private final int size;
    private final Reductions reductions;

    Binder(Call call, Reductions reductions) {
        this.call = call;
        this.inputs = call.operands().input();
        this.outputs = call.operands().output();
        this.rank = call.team().rank();
        this.size = call.team().size();
        this.reductions = reductions;
    }

    void barrier(Purpose purpose) {
        inputs.clear();
        outputs.clear();
        call.describe(BARRIER, purpose, NO_ROOT, null, null, false);
    }

    void bcast(Span data, int root, Purpose purpose) {
        Checks.rank("root", root, size);
        inputs.clear();
        whole(outputs, Checks.usable("data", data, rank != root));
        call.describe(BCAST, purpose, root, data.type.element, null, false);
    }

    void reduce(Span input, Span output, Op op, int root) {
        Checks.rank("root", root, size);
        if (rank == root) {
            fold(REDUCE, input, output, op, root);
        } else {
            whole(inputs, Checks.usable("input", input, false));
            outputs.clear();
            describe(REDUCE, root, reduction(op, input, input.type), input.type, false);
        }
    }

    /** An allreduce, scan or exscan. */
    void fold(Collective collective, Span input, Span output, Op op) {
        fold(collective, input, output, op, NO_ROOT);
    }

    void gather(Span input, Span output, int root) {
        if (isRoot(root)) {
            collect(GATHER, input, output, root, Purpose.USER);
        } else {
            inputOnly(input);
            move(GATHER, Purpose.USER, root, input.type, false);
        }
    }

    void gatherv(Span input, Blocks output, int root) {
        if (isRoot(root)) {
            collect(GATHERV, input, output, root);
        } else {
            inputOnly(input);
            moveVarying(GATHERV, Purpose.USER, root, input, Span.EMPTY, false);
        }
    }

    void scatter(Span input, Span output, int root) {
        if (isRoot(root)) {
            Type type = Checks.pair(input, output);
            Checks.perRank("input", input, output, size);
            equalBlocks(inputs, input, output.bytes);
            move(SCATTER, Purpose.USER, root, type, ownBlock(inputs, whole(outputs, output)));
        } else {
            outputOnly(output);
            move(SCATTER, Purpose.USER, root, output.type, false);
        }
    }

    void scatterv(Blocks input, Span output, int root) {
        if (isRoot(root)) {
            Checks.pair(input.span, output);
            moveVarying(SCATTERV, Purpose.USER, root, input.span, output, distribute(input, output));
        } else {
            outputOnly(output);
            moveVarying(SCATTERV, Purpose.USER, root, Span.EMPTY, output, false);
        }
    }

    void allgather(Span input, Span output, Purpose purpose) {
        collect(ALLGATHER, input, output, NO_ROOT, purpose);
    }

    void allgatherv(Span input, Blocks output) {
        collect(ALLGATHERV, input, output, NO_ROOT);
    }

    void alltoall(Span input, Span output, Purpose purpose) {
        Type type = Checks.pair(input, output);
        Checks.sameCount(input, output);
        long block = Checks.blockBytes(input, size);
        equalBlocks(inputs, input, block);
        equalBlocks(outputs, output, block);
        move(ALLTOALL, purpose, NO_ROOT, type, sameOrApart(input, output));
    }

    void alltoallv(Blocks input, Blocks output, Purpose purpose) {
        Checks.pair(input.span, output.span);
        blocks("input", inputs, input, size);
        outputBlocks(output);
        boolean mayCoincide = input.span == output.span || !Overlaps.apart(input.span, output.span);
        moveVarying(ALLTOALLV, purpose, NO_ROOT, input.span, output.span, mayCoincide && sameOrApart());
    }

    void alltoallw(Span[] input, Span[] output) {
        Checks.onePerRank("input spans", input.length, size);
        Checks.onePerRank("output spans", output.length, size);
        inputs.clear();
        outputs.clear();
        for (int peer = 0; peer < size; peer++) {
            add(inputs, Checks.usable("input", input[peer], false));
            add(outputs, Checks.usable("output", output[peer], true));
        }
        Overlaps.refuseWithin(outputs);
        call.describe(ALLTOALLW, Purpose.USER, NO_ROOT, null, null, sameOrApart());
    }

    void reduceScatter(Blocks input, Span output, Op op) {
        Type type = Checks.pair(input.span, output);
        boolean inPlace = distribute(input, output);
        Checks.nativeOrder(input.span);
        Reduction reduction = reduction(op, output, type);
        for (int block = 0; block < size; block++) {
            Checks.wholeRecords(inputs.length(block), reduction, type);
        }
        describe(REDUCE_SCATTER, NO_ROOT, reduction, type, inPlace);
    }

    void reduceScatterBlock(Span input, Span output, Op op) {
        Type type = Checks.pair(input, output);
        Checks.perRank("input", input, output, size);
        Checks.nativeOrder(input);
        equalBlocks(inputs, input, output.bytes);
        boolean inPlace = ownBlock(inputs, whole(outputs, output));
        describe(REDUCE_SCATTER_BLOCK, NO_ROOT, reduction(op, output, type), type, inPlace);
    }

    /** Needs no engine, and so runs at once. */
    void reduceLocal(Span input, Span accumulator, Op op) {
        Type type = Checks.pair(input, accumulator);
        Checks.sameCount(input, accumulator);
        Checks.nativeOrder(accumulator);
        sameOrApart(input, accumulator);
        Object base = accumulator.base;
        long address = accumulator.address;
        reduction(op, input, type).combine(input.base, input.address, base, address, base, address, input.bytes);
    }

    /** Lists the blocks, each checked against the span; true if each lies behind the one before. */
    static boolean blocks(String role, IoVec pieces, Blocks blocks, int size) {
        Span span = blocks.span;
        long[] counts = blocks.counts;
        long[] offsets = blocks.offsets;
        if (counts.length != size || (offsets != null && offsets.length != size)) {
            Checks.onePerRank(role + " counts", counts.length, size);
            Checks.onePerRank(role + " offsets", offsets == null ? size : offsets.length, size);
        }
        int outcome = pieces.setBlocks(span.base, span.address, span.count(), span.type.shift, counts, offsets);
        if (outcome >= 0) {
            long offset = offsets == null ? Arrays.stream(counts, 0, outcome).sum() : offsets[outcome];
            throw Checks.badBlock(role, outcome, offset, counts[outcome], span);
        }
        return outcome == IoVec.ASCENDING;
    }

    private boolean isRoot(int root) {
        Checks.rank("root", root, size);
        return rank == root;
    }

    private void fold(Collective collective, Span input, Span output, Op op, int root) {
        Type type = Checks.pair(input, output);
        Checks.sameCount(input, output);
        Checks.nativeOrder(output);
        whole(inputs, input);
        whole(outputs, output);
        describe(collective, root, reduction(op, input, type), type, sameOrApart(input, output));
    }

    private void inputOnly(Span input) {
        whole(inputs, Checks.usable("input", input, false));
        outputs.clear();
    }

    private void outputOnly(Span output) {
        inputs.clear();
        whole(outputs, Checks.usable("output", output, true));
    }

    private void collect(Collective collective, Span input, Span output, int root, Purpose purpose) {
        Type type = Checks.pair(input, output);
        Checks.perRank("output", output, input, size);
        equalBlocks(outputs, output, input.bytes);
        move(collective, purpose, root, type, ownBlock(outputs, whole(inputs, input)));
    }

    private void collect(Collective collective, Span input, Blocks output, int root) {
        Checks.pair(input, output.span);
        outputBlocks(output);
        Checks.ownCount("input", input, outputs.length(rank), rank);
        moveVarying(collective, Purpose.USER, root, input, output.span, ownBlock(outputs, whole(inputs, input)));
    }

    private boolean distribute(Blocks input, Span output) {
        blocks("input", inputs, input, size);
        Checks.ownCount("output", output, inputs.length(rank), rank);
        return ownBlock(inputs, whole(outputs, output));
    }

    private void outputBlocks(Blocks output) {
        if (!blocks("output", outputs, output, size)) {
            Overlaps.refuseWithin(outputs);
        }
    }

    /** Whether the single piece is this rank's block; it must be that, or overlap no block. */
    private boolean ownBlock(IoVec blocks, IoVec single) {
        boolean inPlace = Overlaps.same(blocks, rank, single, 0);
        if (!inPlace) {
            Overlaps.refuseBetween(inputs, outputs);
        } else if (blocks == inputs) {
            Overlaps.refuseSharing(blocks, rank);
        }
        return inPlace;
    }

    /** Whether the two spans, of equal size, are one; they must be that, or apart. */
    private static boolean sameOrApart(Span input, Span output) {
        if (input.address == output.address && input.base == output.base) {
            return input != Span.EMPTY;
        }
        if (!Overlaps.apart(input, output)) {
            throw Overlaps.refusal("the input and the output");
        }
        return false;
    }

    /**
     * Whether each input block is the output block of the same rank; if not, no two may overlap. Empty blocks count
     * only where there are no others, so that a rank with nothing to exchange answers as its peers do.
     */
    private boolean sameOrApart() {
        boolean allSame = true;
        for (int peer = 0; peer < size; peer++) {
            boolean same = Overlaps.same(inputs, peer, outputs, peer);
            if (!same && (inputs.length(peer) | outputs.length(peer)) != 0) {
                Overlaps.refuseBetween(inputs, outputs);
                return false;
            }
            allSame &= same;
        }
        return allSame || inputs.bytes() > 0;
    }

    private Reduction reduction(Op op, Span operand, Type type) {
        Checks.nativeOrder(operand);
        Reduction reduction = reductions.of(op, type);
        Checks.wholeRecords(operand.bytes, reduction, type);
        return reduction;
    }

    private void describe(Collective collective, int root, Reduction reduction, Type type, boolean inPlace) {
        call.describe(collective, Purpose.USER, root, type.element, reduction, inPlace);
    }

    private void move(Collective collective, Purpose purpose, int root, Type type, boolean inPlace) {
        call.describe(collective, purpose, root, type.element, null, inPlace);
    }

    /** A rank that passes only {@link Span#EMPTY} names no type, and so agrees with any. */
    private void moveVarying(
            Collective collective, Purpose purpose, int root, Span input, Span output, boolean inPlace) {
        Span typed = input == Span.EMPTY ? output : input;
        call.describe(collective, purpose, root, typed == Span.EMPTY ? null : typed.type.element, null, inPlace);
    }

    private void equalBlocks(IoVec pieces, Span span, long blockBytes) {
        pieces.setEqualBlocks(span.base, span.address, blockBytes, size);
    }

    private static IoVec whole(IoVec pieces, Span span) {
        add(pieces.clear(), span);
        return pieces;
    }

    private static void add(IoVec pieces, Span span) {
        pieces.add(span.base, span.address, span.bytes);
    }
}
