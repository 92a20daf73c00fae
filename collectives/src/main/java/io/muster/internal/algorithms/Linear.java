package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Transfer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;

/**
 * Direct transfers, many at a time: P - 1 messages at the root, or on every rank. Block indices count round, so the
 * exchanges serve the allgathers too, whose one input block is the block for every peer.
 */
final class Linear {
    private Linear() {}

    /** The root sends all segments to one rank before it turns to the next. */
    static void bcast(Planner plan, int segmentBytes) {
        if (plan.rank() != plan.root()) {
            plan.forEachSegment(plan.output(), segmentBytes, segment -> plan.receive(plan.root(), segment));
            return;
        }
        for (int peer : others(plan)) {
            plan.forEachSegment(plan.output(), segmentBytes, segment -> plan.send(peer, segment));
        }
    }

    static void gather(Planner plan) {
        gather(plan, peer -> plan.receive(peer, plan.output().block(peer)));
    }

    static void gatherInTurn(Planner plan) {
        gather(plan, peer -> plan.receive(peer, plan.output().block(peer)).await());
    }

    private static void gather(Planner plan, IntConsumer receive) {
        if (plan.rank() == plan.root()) {
            Arrays.stream(others(plan)).forEach(receive);
            Primitives.placeOwnBlock(plan);
        } else {
            plan.send(plan.root(), plan.input());
        }
    }

    /** Open MPI's throttled gather: a rank sends only when asked, and the next is asked once a first piece is in. */
    static void gatherOnRequest(Planner plan) {
        if (plan.rank() != plan.root()) {
            Area pieces = headAndRest(plan.input());
            plan.receive(plan.root(), plan.nothing()).await();
            plan.send(plan.root(), pieces.block(0));
            plan.send(plan.root(), pieces.block(1));
            return;
        }
        for (int peer : others(plan)) {
            Area pieces = headAndRest(plan.output().block(peer));
            Transfer head = plan.receive(peer, pieces.block(0));
            plan.send(peer, plan.nothing());
            plan.receive(peer, pieces.block(1));
            head.await();
        }
        Primitives.placeOwnBlock(plan);
    }

    private static Area headAndRest(Area block) {
        return block.cut(2, edge -> {
            long bytes = block.length();
            return edge == 2 ? bytes : Math.min(bytes, edge * (bytes > 92_160 ? 32_768L : 1024L));
        });
    }

    static void scatter(Planner plan) {
        scatter(plan, peer -> plan.send(peer, plan.input().block(peer)));
    }

    static void scatterInTurn(Planner plan) {
        scatter(plan, peer -> plan.send(peer, plan.input().block(peer)).await());
    }

    private static void scatter(Planner plan, IntConsumer send) {
        if (plan.rank() == plan.root()) {
            Arrays.stream(others(plan)).forEach(send);
            plan.copy(plan.input().block(plan.rank()), plan.output());
        } else {
            plan.receive(plan.root(), plan.output());
        }
    }

    /** The left fold at the root. Segments bound its working memory, which holds one from every rank. */
    static void reduce(Planner plan, int segmentBytes) {
        plan.forEachSegment(plan.input(), segmentBytes, own -> {
            if (plan.rank() != plan.root()) {
                plan.send(plan.root(), own);
                return;
            }
            Area theirs = plan.scratch(
                    plan.size(), peer -> peer == plan.rank() ? 0 : Area.of(own).length());
            for (int peer : others(plan)) {
                plan.receive(peer, theirs.block(peer));
            }
            plan.await();
            Primitives.foldLeft(plan, peer -> peer == plan.rank() ? own : theirs.block(peer), own.in(plan.output()));
        });
    }

    /** The right fold at the root, which receives from one rank at a time, the last first. */
    static void reduceInTurn(Planner plan) {
        if (plan.rank() != plan.root()) {
            plan.send(plan.root(), plan.input());
            return;
        }
        int last = plan.size() - 1;
        Area sum = plan.scratchLike(plan.input());
        Area theirs = plan.scratchLike(plan.input());
        Area partial = plan.rank() == last ? plan.input() : sum;
        for (int peer = last; peer >= 0; peer--) {
            if (peer != plan.rank()) {
                plan.receive(peer, peer == last ? sum : theirs).await();
            }
            if (peer != last) {
                plan.reduce(peer == plan.rank() ? plan.input() : theirs, partial, sum);
                partial = sum;
            }
        }
        plan.copy(partial, plan.output());
    }

    /** The left fold passed along the ranks: P - 1 messages, one after another. */
    static void scan(Planner plan) {
        if (plan.rank() == 0) {
            plan.copy(plan.input(), plan.output());
        } else {
            Area before = plan.scratchLike(plan.input());
            plan.receive(plan.rank() - 1, before).await();
            plan.reduce(before, plan.input(), plan.output());
        }
        if (plan.rank() < plan.size() - 1) {
            plan.send(plan.rank() + 1, plan.output());
        }
    }

    static void exscan(Planner plan) {
        Area before = plan.scratchLike(plan.input());
        Area through = plan.rank() == 0 ? plan.input() : plan.scratchLike(plan.input());
        if (plan.rank() > 0) {
            plan.receive(plan.rank() - 1, before).await();
        }
        if (plan.rank() < plan.size() - 1) {
            if (plan.rank() > 0) {
                plan.reduce(before, plan.input(), through);
            }
            plan.send(plan.rank() + 1, through);
        }
        if (plan.rank() > 0) {
            plan.copy(before, plan.output());
        }
    }

    /** Starts all receives, then all sends, both in rank order. */
    static void exchange(Planner plan) {
        exchange(plan, others(plan), others(plan));
    }

    /** Starts all receives from r + 1 upwards, then all sends from r + 1 upwards or from r - 1 downwards. */
    static void exchangeSpread(Planner plan, int direction) {
        exchange(
                plan,
                Primitives.ranks(plan.size() - 1, index -> plan.rank() + index + 1),
                Primitives.ranks(plan.size() - 1, index -> plan.rank() + direction * (index + 1)));
    }

    static void exchange(Planner plan, int[] sources, int[] destinations) {
        for (int peer : sources) {
            plan.receive(peer, plan.output().block(peer));
        }
        for (int peer : destinations) {
            plan.send(peer, plan.input().block(peer));
        }
        copyOwnBlock(plan);
    }

    /** Takes the offsets i from 0 to P - 1 in batches: from r + i, to r - i. A batch ends before the next begins. */
    static void exchangeInBatches(Planner plan, int window) {
        copyOwnBlock(plan);
        exchangeInBatches(plan, window, source -> true, destination -> true);
    }

    /** The same, without the own block, and with only the peers that the tests let through when their turn comes. */
    static void exchangeInBatches(Planner plan, int window, IntPredicate receivesFrom, IntPredicate sendsTo) {
        int size = plan.size();
        PlanLoop.each(plan, 0, (size + window - 1) / window, batch -> {
            for (int lane = 0; lane < Math.min(window, size); lane++) {
                int inBatch = lane;
                IntSupplier offset = () -> batch.index() * window + inBatch;
                IntSupplier from = () -> (plan.rank() + offset.getAsInt()) % size;
                IntSupplier to = () -> Math.floorMod(plan.rank() - offset.getAsInt(), size);
                plan.when(() -> offset.getAsInt() > 0 && offset.getAsInt() < size, () -> {
                    plan.when(
                            () -> receivesFrom.test(from.getAsInt()),
                            () -> plan.receive(from, Primitives.block(plan.output(), from)));
                    plan.when(
                            () -> sendsTo.test(to.getAsInt()), () -> plan.send(to, Primitives.block(plan.input(), to)));
                });
            }
            plan.await();
        });
    }

    /** From r + i and to r - i, with at most {@code window} of each under way, as in UCC's pairwise. */
    static void exchangeSliding(Planner plan, int window) {
        int size = plan.size();
        copyOwnBlock(plan);
        // A step that repeats first waits for its own transfer of the round before, which makes the window slide.
        PlanLoop.each(plan, 0, (size + window - 2) / window, round -> {
            for (int lane = 1; lane <= Math.min(window, size - 1); lane++) {
                int inWindow = lane;
                IntSupplier offset = () -> round.index() * window + inWindow;
                IntSupplier from = () -> plan.rank() + offset.getAsInt();
                IntSupplier to = () -> plan.rank() - offset.getAsInt();
                plan.when(() -> offset.getAsInt() < size, () -> {
                    plan.receive(from, Primitives.block(plan.output(), from));
                    plan.send(to, Primitives.block(plan.input(), to));
                });
            }
        });
    }

    static void copyOwnBlock(Planner plan) {
        plan.copy(plan.input().block(plan.rank()), plan.output().block(plan.rank()));
    }

    private static int[] others(Planner plan) {
        return Primitives.ranks(plan.size() - 1, index -> index < plan.rank() ? index : index + 1);
    }
}
