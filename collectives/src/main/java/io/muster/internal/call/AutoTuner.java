package io.muster.internal.call;

import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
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
    private static final int ROUNDS = 3;
    private static final int FINALISTS = 5;
    private static final int MOST_CALLS_PER_ROUND = 16;
    private static final long BYTES_PER_ROUND = 256 << 10;
    private static final long LARGEST_OPERAND = 16 << 20;

    /** Some candidates hold an operand for every rank. */
    private static final long LARGEST_SCRATCH = 256 << 20;

    private static final class Candidate {
        final Decision decision;
        long bestNanos = Long.MAX_VALUE;

        Candidate(Decision decision) {
            this.decision = decision;
        }
    }

    /** The slowest rank's time for a round of calls, or for one call to warm up. */
    private interface Timer {
        long nanosOf(Recipe recipe, boolean warmUp);
    }

    private final Selection selection;
    private final RankGroup group;

    /** Made on first use, which spares other selectors the loading of its classes. */
    private @Nullable Int2ObjectHashMap<Decision> winners;

    AutoTuner(Selection selection, RankGroup group) {
        this.selection = selection;
        this.group = group;
    }

    /** The winner of the call's class if it can run, and else the stand-in; null if the class has not been timed. */
    @Nullable
    Decision choose(Dispatcher dispatcher, CallDescriptor call, Facts facts, Decision standIn, boolean blocking) {
        if (winners == null) {
            winners = new Int2ObjectHashMap<>();
        }
        Decision winner = winners.get(classOf(facts));
        if (winner == null && blocking) {
            winner = findWinner(dispatcher, call, facts.call, standIn);
            winners.put(classOf(facts), winner);
        }
        return winner == null || winner.holds(facts) ? winner : standIn;
    }

    /** Calls of one collective and kind of op whose sizes lie between the same powers of two. */
    private int classOf(Facts facts) {
        return (facts.collective.ordinal() << 16)
                | (Long.numberOfLeadingZeros(facts.bytes) << 8)
                | (facts.commutative ? 1 : 0)
                | (facts.builtInOp ? 2 : 0)
                | (facts.leftFold ? 4 : 0)
                | (selection.allowsBoard(facts) ? 8 : 0);
    }

    private Decision findWinner(Dispatcher dispatcher, CallDescriptor call, long number, Decision standIn) {
        Operands real = call.operands();
        long largest = maxOverRanks(
                dispatcher, Math.max(real.input().bytes(), real.output().bytes()));
        if (largest > Math.min(LARGEST_OPERAND, LARGEST_SCRATCH / group.size())) {
            return standIn;
        }
        NativeBlock scratch =
                new NativeBlock(real.input().bytes() + real.output().bytes());
        try {
            Call trial = dispatcher.newCall();
            copyOperands(call, trial.descriptor, scratch);
            // A user's op may refuse made-up values. The trial is never in place, so its input stays as it is.
            real.input().copyTo(trial.descriptor.operands().input());
            int calls = (int) Math.max(1, Math.min(MOST_CALLS_PER_ROUND, BYTES_PER_ROUND / Math.max(1, largest)));
            return fastestOf(selection.candidates(trial.descriptor.facts(number, true)), (recipe, warmUp) -> {
                long start = System.nanoTime();
                boolean ran = true;
                for (int left = warmUp ? 1 : calls; left > 0; left--) {
                    copyOperands(call, trial.descriptor, scratch);
                    ran = dispatcher.runTrial(trial, recipe);
                }
                // The exchange of times is also the barrier before the next candidate.
                return maxOverRanks(dispatcher, ran ? System.nanoTime() - start : Long.MAX_VALUE);
            });
        } finally {
            scratch.discard();
        }
    }

    /** Describes a trial with blocks of the same lengths, in scratch memory. A large call forgets them as it ends. */
    private static void copyOperands(CallDescriptor call, CallDescriptor trial, NativeBlock scratch) {
        Operands real = call.operands();
        layOutLike(real.input(), trial.operands().input().clear(), scratch.address());
        layOutLike(
                real.output(),
                trial.operands().output().clear(),
                scratch.address() + real.input().bytes());
        trial.describeAsTrialOf(call);
    }

    private static void layOutLike(IoVec shape, IoVec blocks, long address) {
        for (int block = 0; block < shape.count(); block++) {
            blocks.add(null, address + blocks.bytes(), shape.length(block));
        }
    }

    /** A first call of each pays for its plan. Then all run a round, and the fastest few some more. */
    private static Decision fastestOf(List<Decision> decisions, Timer time) {
        List<Candidate> candidates =
                decisions.stream().map(Candidate::new).collect(Collectors.toCollection(ArrayList::new));
        decisions.forEach(decision -> time.nanosOf(decision.recipe(), true));
        for (int round = 0; round < ROUNDS; round++) {
            for (Candidate candidate : candidates) {
                candidate.bestNanos = Math.min(candidate.bestNanos, time.nanosOf(candidate.decision.recipe(), false));
            }
            candidates.sort(Comparator.comparingLong(candidate -> candidate.bestNanos));
            candidates = candidates.subList(0, Math.min(candidates.size(), FINALISTS));
        }
        return candidates.get(0).decision;
    }

    private static long maxOverRanks(Dispatcher dispatcher, long own) {
        return Arrays.stream(dispatcher.allgather(own, Purpose.TUNING)).max().orElseThrow();
    }
}
