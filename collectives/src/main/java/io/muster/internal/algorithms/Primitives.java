package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Slice;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The small steps that several families share. */
final class Primitives {
    private Primitives() {}

    /** Sends to one rank while receiving from another, and waits for both. */
    static void sendReceive(Planner plan, int to, Slice outgoing, int from, Slice incoming) {
        plan.send(to, outgoing);
        plan.receive(from, incoming);
        plan.await();
    }

    static void swap(Planner plan, int partner, Slice outgoing, Slice incoming) {
        sendReceive(plan, partner, outgoing, partner, incoming);
    }

    /** Reduces with the lower rank's operand on the left, which keeps rank order and gives both ranks the same bits. */
    static void combine(Planner plan, int peer, Slice own, Slice theirs, Slice target) {
        if (peer < plan.rank()) {
            plan.reduce(theirs, own, target);
        } else {
            plan.reduce(own, theirs, target);
        }
    }

    /** Writes the target last, so it may be one of the operands. */
    static void foldLeft(Planner plan, IntFunction<Slice> operand, Slice target) {
        int last = plan.size() - 1;
        Slice sum = plan.scratchLike(target);
        for (int rank = 1; rank <= last; rank++) {
            plan.reduce(rank == 1 ? operand.apply(0) : sum, operand.apply(rank), rank == last ? target : sum);
        }
        if (last == 0) {
            plan.copy(operand.apply(0), target);
        }
    }

    /** Moves data from one rank to another, unless they are the same. */
    static void hop(Planner plan, int from, int to, Slice data) {
        if (from != to && plan.rank() == from) {
            plan.send(to, data).await();
        } else if (from != to && plan.rank() == to) {
            plan.receive(from, data).await();
        }
    }

    /**
     * Hands a bcast's data to the rank {@code top}, where a pattern starts, and gives the memory that the pattern is to
     * use. The root is served like any other rank, but into scratch memory: its own may be read-only.
     */
    static Area startAt(Planner plan, int top) {
        hop(plan, plan.root(), top, plan.output());
        return plan.rank() == plan.root() && top != plan.root() ? plan.scratchLike(plan.output()) : plan.output();
    }

    /**
     * Runs a reduction whose result arises on the rank {@code top}, in the memory it is given, and then delivers it.
     */
    static void endAt(Planner plan, int top, Consumer<Area> reduction) {
        Area sum = plan.rank() == plan.root() ? plan.output() : plan.scratchLike(plan.input());
        reduction.accept(sum);
        plan.await();
        hop(plan, top, plan.root(), sum);
    }

    /** The block whose index is worked out each time a step needs it. */
    static Area block(Area blocks, IntSupplier index) {
        return blocks.select(1, only -> index.getAsInt());
    }

    /** Working memory for some blocks, each as large as all of {@code model}. */
    static Area scratchFor(Planner plan, int blocks, Area model) {
        return plan.scratch(blocks, block -> model.length());
    }

    static long largestBlock(Area blocks) {
        long largest = 0;
        for (int block = 0; block < blocks.blockCount(); block++) {
            largest = Math.max(largest, blocks.length(block));
        }
        return largest;
    }

    /** The number of elements, or records, in a slice. It ties the plan to the sizes. */
    static long count(Area vector) {
        return vector.bytes() / vector.unitBytes();
    }

    /** Puts this rank's block in its place in an allgather's output, and gives that output. */
    static Area placeOwnBlock(Planner plan) {
        plan.copy(plan.input(), plan.output().block(plan.rank()));
        return plan.output();
    }

    static int[] ranks(int count, IntUnaryOperator rankOf) {
        return IntStream.range(0, count).map(rankOf).toArray();
    }
}
