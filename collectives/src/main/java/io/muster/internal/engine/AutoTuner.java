package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Recipe;
import io.muster.internal.select.Decision;
import io.muster.internal.select.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The selector {@code automatic} on one communicator. The first blocking call of each class times the candidates on
 * copies of its operands. Ranks see the same times, the slowest rank's, and so remember the same winner.
 */
final class AutoTuner {
    private static final int HEATS = 3;
    private static final int FINALISTS = 5;
    private static final int MOST_CALLS_PER_HEAT = 16;
    private static final long BYTES_PER_HEAT = 256 << 10;
    private static final long LARGEST_OPERAND = 16 << 20;

    /** Some candidates hold an operand for every rank. */
    private static final long LARGEST_SCRATCH = 256 << 20;

    private static final class Runner {
        final Decision decision;
        long bestNanos = Long.MAX_VALUE;

        Runner(Decision decision) {
            this.decision = decision;
        }
    }

    private final Team team;
    private final Selection selection;

    /** Made on first use, which spares other selectors the loading of its classes. */
    private @Nullable Int2ObjectHashMap<Decision> winners;

    AutoTuner(Team team, Selection selection) {
        this.team = team;
        this.selection = selection;
    }

    /** The winner of the call's class if there is one and it can run; otherwise the stand-in. */
    Recipe choose(Call call, Decision standIn, boolean blocking) {
        if (winners == null) {
            winners = new Int2ObjectHashMap<>();
        }
        int callClass = classOf(call.facts());
        Decision winner = winners.get(callClass);
        if (winner == null && blocking) {
            winner = findWinner(call, standIn);
            winners.put(callClass, winner);
        }
        return winner != null && winner.holds(call.facts()) ? winner.recipe() : standIn.recipe();
    }

    /** Calls of one collective and kind of op whose sizes lie between the same powers of two. */
    private int classOf(Facts facts) {
        return facts.collective.ordinal() << 16
                | Long.numberOfLeadingZeros(facts.bytes) << 8
                | (facts.commutative ? 1 : 0)
                | (facts.builtInOp ? 2 : 0)
                | (facts.leftFold ? 4 : 0)
                | (selection.allowsBoard(facts) ? 8 : 0);
    }

    private Decision findWinner(Call call, Decision standIn) {
        Operands real = call.operands();
        long largest = maxOverRanks(Math.max(real.input().bytes(), real.output().bytes()));
        if (largest > Math.min(LARGEST_OPERAND, LARGEST_SCRATCH / team.size())) {
            return standIn;
        }
        NativeBlock scratch =
                new NativeBlock(real.input().bytes() + real.output().bytes());
        try {
            Call trial = new Call(team);
            Operands copies = trial.operands();
            layOutLike(real.input(), copies.input(), scratch.address());
            layOutLike(
                    real.output(),
                    copies.output(),
                    scratch.address() + real.input().bytes());
            // A user's op may refuse made-up values. The trial is never in place, so its input stays as it is.
            real.input().copyTo(copies.input());
            trial.describeAsTrialOf(call);
            int calls = (int) Math.max(1, Math.min(MOST_CALLS_PER_HEAT, BYTES_PER_HEAT / Math.max(1, largest)));
            return race(trial, calls);
        } finally {
            scratch.discard();
        }
    }

    private static void layOutLike(IoVec shape, IoVec blocks, long address) {
        for (int block = 0; block < shape.count(); block++) {
            blocks.add(null, address + blocks.bytes(), shape.length(block));
        }
    }

    /** A first call of each pays for its plan. Then all run a heat, and the fastest few some more. */
    private Decision race(Call trial, int calls) {
        List<Runner> runners = selection.candidates(trial.facts()).stream()
                .map(Runner::new)
                .collect(Collectors.toCollection(ArrayList::new));
        runners.forEach(runner -> time(trial, runner.decision.recipe(), 1));
        for (int heat = 0; heat < HEATS; heat++) {
            for (Runner runner : runners) {
                runner.bestNanos = Math.min(runner.bestNanos, time(trial, runner.decision.recipe(), calls));
            }
            runners.sort(Comparator.comparingLong(runner -> runner.bestNanos));
            runners = runners.subList(0, Math.min(runners.size(), FINALISTS));
        }
        return runners.get(0).decision;
    }

    /** The exchange of times is also the barrier before the next candidate. */
    private long time(Call trial, Recipe recipe, int calls) {
        trial.facts().board = true;
        long start = System.nanoTime();
        for (int call = 0; call < calls; call++) {
            team.run(trial, recipe);
        }
        boolean replacedForLackOfBoard = !trial.facts().board;
        return maxOverRanks(replacedForLackOfBoard ? Long.MAX_VALUE : System.nanoTime() - start);
    }

    private long maxOverRanks(long own) {
        long[] values = new long[team.size()];
        values[team.rank()] = own;
        team.run(team.allgatherInPlace(values, Purpose.TUNING));
        return Arrays.stream(values).max().orElseThrow();
    }
}
