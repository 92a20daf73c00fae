package io.muster.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The plans of a communicator's recent blocking calls, by signature and size. Programs repeat their calls, and one that
 * is found here needs neither selection nor the plan cache.
 */
final class Habits {
    private static final int BITS = 6;

    private final long[] kinds = new long[1 << BITS];
    private final long[] sizes = new long[1 << BITS];
    private final PlanCache.@Nullable Entry[] entries = new PlanCache.Entry[1 << BITS];

    PlanCache.@Nullable Entry find(Call call) {
        int place = placeOf(call);
        return kinds[place] == call.kind() && sizes[place] == call.sizeDigest() ? entries[place] : null;
    }

    /** The entry must suit every later call of this kind and size. */
    void add(Call call, PlanCache.Entry entry) {
        int place = placeOf(call);
        kinds[place] = call.kind();
        sizes[place] = call.sizeDigest();
        entries[place] = entry;
    }

    private static int placeOf(Call call) {
        return (int) (Signature.chain(call.kind(), call.sizeDigest() << 3) >>> (Long.SIZE - BITS));
    }
}
