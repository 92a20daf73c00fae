package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator's plans, by algorithm, root and whatever else shaped them. */
final class PlanCache {
    private static final int BUCKETS = 256;

    /** Plans that are tied to ever-changing sizes push one another out here. */
    private static final int PLANS_PER_BUCKET = 12;

    /** A plan, and what it was made for. */
    static final class Entry {
        final Recipe recipe;
        final Plan plan;
        final BoardStep.@Nullable Pattern onlyStep;
        final Counters.Counter counter;
        final int algorithmKey;
        final long nameHash;

        private final int root;
        private final boolean inPlace;
        private final Facts facts;
        private final long[] inputLengths;
        private final long[] outputLengths;
        private @Nullable Entry next;

        Entry(Recipe recipe, Plan plan, Call call, Session session) {
            this.recipe = recipe;
            this.plan = plan;
            onlyStep = recipe.collective().name().startsWith("REDUCE_SCATTER") ? null : plan.onlyStep();
            counter = session.counters().of(recipe);
            algorithmKey = session.record().nameAlgorithm(recipe.name());
            nameHash = recipe.name().hashCode();
            root = call.root();
            inPlace = call.isInPlace();
            facts = call.facts().copy();
            inputLengths = lengthsOf(call.operands().input());
            outputLengths = lengthsOf(call.operands().output());
        }

        private long[] lengthsOf(IoVec blocks) {
            return IntStream.range(0, plan.isTiedToSizes() ? blocks.count() : 0)
                    .mapToLong(blocks::length)
                    .toArray();
        }

        private boolean fits(Recipe wanted, Call call) {
            return recipe == wanted
                    && root == call.root()
                    && inPlace == call.isInPlace()
                    && facts.commutative == call.facts().commutative
                    && (!plan.isTiedToSizes() || fitsSizes(call));
        }

        private boolean fitsSizes(Call call) {
            Facts now = call.facts();
            return facts.unitBytes == now.unitBytes
                    && facts.leftFold == now.leftFold
                    && facts.op.equals(now.op)
                    && haveLengths(call.operands().input(), inputLengths)
                    && haveLengths(call.operands().output(), outputLengths);
        }

        private static boolean haveLengths(IoVec blocks, long[] lengths) {
            for (int block = 0; block < lengths.length; block++) {
                if (blocks.length(block) != lengths[block]) {
                    return false;
                }
            }
            return blocks.count() == lengths.length;
        }
    }

    private final @Nullable Entry[] buckets = new Entry[BUCKETS];

    @Nullable
    Entry find(Recipe recipe, Call call) {
        Entry entry = buckets[bucketOf(recipe, call.root())];
        while (entry != null && !entry.fits(recipe, call)) {
            entry = entry.next;
        }
        return entry;
    }

    void add(Entry entry) {
        int bucket = bucketOf(entry.recipe, entry.root);
        entry.next = buckets[bucket];
        buckets[bucket] = entry;
        Entry last = entry;
        for (int kept = 1; last != null && kept < PLANS_PER_BUCKET; kept++) {
            last = last.next;
        }
        if (last != null) {
            last.next = null;
        }
    }

    private static int bucketOf(Recipe recipe, int root) {
        return (recipe.name().hashCode() + 15 * recipe.collective().ordinal() + root) & (BUCKETS - 1);
    }
}
