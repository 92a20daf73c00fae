package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Collective;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The ranks as a grid, with a direct exchange along each axis in turn: about 2 sqrt P or 3 cbrt P messages a rank. */
final class MeshShape {
    private MeshShape() {}

    /** The lengths of the axes of the squarest grid, rows first. Rows are at least as long as columns. */
    static int[] twoAxes(int ranks) {
        int divisor = (int) Math.sqrt(ranks);
        while (ranks % divisor != 0) {
            divisor++;
        }
        return new int[] {Math.max(divisor, ranks / divisor), Math.min(divisor, ranks / divisor)};
    }

    /** The lengths of the axes of a stack of square planes. */
    static int[] threeAxes(int ranks) {
        int side = IntStream.rangeClosed((int) Math.cbrt(ranks), (int) Math.sqrt(ranks))
                .filter(candidate -> ranks % (candidate * candidate) == 0)
                .findFirst()
                .orElse(1);
        return new int[] {side, side, ranks / (side * side)};
    }

    static void allgather(Planner plan, int[] axes) {
        int rank = plan.rank();
        Area blocks = Primitives.placeOwnBlock(plan);
        int held = 1;
        for (int length : axes) {
            int first = rank - rank / held % length * held;
            for (int mate = first; mate < first + length * held; mate += held) {
                if (mate != rank) {
                    plan.receive(mate, blocks.blocks(mate - mate % held, held));
                    plan.send(mate, blocks.blocks(rank - rank % held, held));
                }
            }
            plan.await();
            held *= length;
        }
    }

    /** Whole inputs are gathered along all axes but the last. */
    static void alltoall(Planner plan, int[] axes) {
        int[] inner = Arrays.copyOf(axes, axes.length - 1);
        alltoallByAllgather(plan, plan.size() / axes[axes.length - 1], group -> allgather(group, inner));
    }

    /**
     * Groups of consecutive ranks allgather their whole inputs, which takes {@code groupSize} times the memory. Each
     * rank then sends its counterpart in every other group the blocks that its own group has for that rank.
     */
    static void alltoallByAllgather(Planner plan, int groupSize, Consumer<Planner> allgather) {
        int size = plan.size();
        int place = plan.rank() % groupSize;
        int[] group = Primitives.ranks(groupSize, index -> plan.rank() - place + index);
        Area room = plan.scratch(1, block -> plan.input().length(0) * size * groupSize);
        Area inputs = room.cut(groupSize, index -> plan.input().length(0) * size * index);
        allgather.accept(plan.stage(Collective.ALLGATHER, group, 0, plan.join(plan.input()), inputs));
        Area blocks = room.cut(groupSize * size, index -> index * plan.input().length(0));
        for (int other = place; other < size; other += groupSize) {
            int counterpart = other;
            Area outgoing = blocks.select(groupSize, member -> member * size + counterpart);
            Area incoming = plan.output().blocks(counterpart - place, groupSize);
            if (counterpart == plan.rank()) {
                plan.copy(outgoing, incoming);
            } else {
                plan.receive(counterpart, incoming);
                plan.send(counterpart, outgoing);
            }
        }
    }
}
