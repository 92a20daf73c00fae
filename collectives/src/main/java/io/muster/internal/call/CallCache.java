package io.muster.internal.call;

import io.muster.internal.health.Purpose;
import io.muster.internal.health.Signature;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.progress.Executor;
import org.jspecify.annotations.Nullable;

/** A communicator's prepared calls. A repeated call finds its own here, so that selection and planning run once. */
final class CallCache {
    private static final int BUCKET_BITS = 8;

    /** Plans that are tied to ever-changing sizes push one another out here. */
    private static final int CALLS_PER_BUCKET = 12;

    private final @Nullable PreparedCall[] buckets = new PreparedCall[1 << BUCKET_BITS];
    private final Executor executor;
    private final JoinContext join;
    private long misses;

    CallCache(Executor executor, JoinContext join) {
        this.executor = executor;
        this.join = join;
    }

    @Nullable
    PreparedCall get(CallDescriptor call) {
        PreparedCall prepared = buckets[bucketOf(call)];
        while (prepared != null && (prepared.kind != call.kind() || !prepared.isSelectedFor(call.size()))) {
            prepared = prepared.next;
        }
        return prepared;
    }

    /** Follows a miss. Most plans suit any size, so the algorithm has mostly been planned before. */
    PreparedCall prepare(CallDescriptor call, Recipe recipe, long number) {
        misses++;
        PreparedCall last = null;
        int depth = 0;
        for (PreparedCall each = buckets[bucketOf(call)]; each != null; each = each.next) {
            if (each.fits(call, recipe)) {
                return each;
            }
            last = ++depth == CALLS_PER_BUCKET - 1 ? each : last;
        }
        if (last != null) {
            last.next = null;
        }
        PreparedCall prepared = plan(call, recipe, number);
        prepared.next = buckets[bucketOf(call)];
        buckets[bucketOf(call)] = prepared;
        return prepared;
    }

    long misses() {
        return misses;
    }

    private PreparedCall plan(CallDescriptor call, Recipe recipe, long number) {
        Facts facts = call.facts(number, recipe.usesBoard());
        int root = Signature.rootOf(call.signature());
        Plan plan = executor.plan(recipe, facts, root, call.isInPlace(), call.operands(), join.selection());
        Counters.Counter counter = call.isFor(Purpose.USER) ? join.counters().of(recipe) : new Counters.Counter();
        return new PreparedCall(
                call, recipe, plan, counter, join.engine().health().record().nameAlgorithm(recipe.name()));
    }

    private static int bucketOf(CallDescriptor call) {
        return Signature.hash(call.kind(), BUCKET_BITS);
    }
}
