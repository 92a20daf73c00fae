package io.muster.internal.engine;

import io.muster.internal.shm.ShortCalls;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a communicator's recent blocking calls, by signature and size. Programs repeat their calls, and one that
 * is found here needs neither selection nor the plan cache.
 */
final class Habits {
    private static final int BITS = 6;

    /** Overwritten rather than replaced, so that ever-changing sizes allocate nothing. */
    static final class Habit {
        PlanCache.Entry entry;
        long fingerprint;
        /** Null unless {@link Express} can make the call. */
        @Nullable
        ShortCalls board;

        private long kind;
        private long size;

        private Habit(PlanCache.Entry entry) {
            this.entry = entry;
        }
    }

    private final @Nullable Habit[] habits = new Habit[1 << BITS];

    /** Takes a call's {@link Call#kind} and {@link Call#sizeDigest}. */
    @Nullable
    Habit find(long kind, long size) {
        Habit habit = habits[placeOf(kind, size)];
        return habit != null && habit.kind == kind && habit.size == size ? habit : null;
    }

    /** The entry must suit every later call of this kind and size. */
    void add(Call call, PlanCache.Entry entry, @Nullable ShortCalls board) {
        int place = placeOf(call.kind(), call.sizeDigest());
        Habit habit = habits[place];
        if (habit == null) {
            habit = new Habit(entry);
            habits[place] = habit;
        }
        habit.kind = call.kind();
        habit.size = call.sizeDigest();
        habit.entry = entry;
        habit.fingerprint = Journal.fingerprint(call, entry);
        habit.board = board;
    }

    private static int placeOf(long kind, long size) {
        return (int) (Signature.chain(kind, size << 3) >>> (Long.SIZE - BITS));
    }
}
