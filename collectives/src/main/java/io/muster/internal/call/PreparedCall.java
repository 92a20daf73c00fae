package io.muster.internal.call;

import io.muster.internal.health.Signature;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.Shapes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** All that calls of one kind share, whatever their style: the algorithm, its plan, and their entry in the log. */
final class PreparedCall {
    private static final int SIZE_BITS = 4;

    /** No call has this size. */
    private static final long NO_SIZE = Long.MIN_VALUE;

    final long kind;
    final Recipe recipe;
    final Plan plan;
    final Counters.Counter counter;
    final int algorithmKey;

    /** Its kind in a recording, or -1 until it has been recorded. */
    int recordedKind = -1;

    /** The next in its bucket of the cache. */
    @Nullable
    PreparedCall next;

    /** What all ranks must have alike, apart from the sizes. */
    private final long identity;

    /** Sizes for which selection has picked this algorithm. They overwrite each other, so new ones allocate nothing. */
    private final long[] sizes = new long[1 << SIZE_BITS];

    private long latestSize = NO_SIZE;

    private final long[] inputLengths;
    private final long[] outputLengths;

    PreparedCall(CallDescriptor call, Recipe recipe, Plan plan, Counters.Counter counter, int algorithmKey) {
        this.recipe = recipe;
        this.plan = plan;
        this.counter = counter;
        this.algorithmKey = algorithmKey;
        kind = call.kind();
        // Where counts vary, a rank with nothing to move need not know the type.

        long signature =
                Shapes.hasVaryingCounts(call.collective()) ? Signature.withoutType(call.signature()) : call.signature();
        identity = Signature.chain(Signature.chain(0, signature), recipe.name().hashCode());
        Arrays.fill(sizes, NO_SIZE);
        inputLengths = lengthsOf(call.operands().input(), plan);
        outputLengths = lengthsOf(call.operands().output(), plan);
    }

    /** All that ranks must agree on in a call of this size, as one word. */
    long fingerprint(long size) {
        return identity ^ size;
    }

    boolean isSelectedFor(long size) {
        return size == latestSize || sizes[Signature.hash(size, SIZE_BITS)] == size;
    }

    /** Notes that all later calls with this key get this algorithm, unless the key does not tell that the plan fits. */
    void selectFor(CallDescriptor call) {
        if (call.bytes() != Facts.UNKNOWN || !plan.isTiedToSizes()) {
            sizes[Signature.hash(call.size(), SIZE_BITS)] = call.size();
            latestSize = call.size();
        }
    }

    @SuppressWarnings("ReferenceEquality") // Recipes are interned.
    boolean fits(CallDescriptor call, Recipe wanted) {
        return kind == call.kind()
                && recipe == wanted
                && (!plan.isTiedToSizes()
                        || (haveLengths(call.operands().input(), inputLengths)
                                && haveLengths(call.operands().output(), outputLengths)));
    }

    private static long[] lengthsOf(IoVec blocks, Plan plan) {
        long[] lengths = new long[plan.isTiedToSizes() ? blocks.count() : 0];
        for (int block = 0; block < lengths.length; block++) {
            lengths[block] = blocks.length(block);
        }
        return lengths;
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
