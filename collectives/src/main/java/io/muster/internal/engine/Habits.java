package io.muster.internal.engine;

import io.muster.internal.shm.board.ShortCalls;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a communicator's recent blocking calls, by signature and size. Programs repeat their calls, and one that
 * is found here needs neither selection nor the plan cache.
 */
final class Habits {
    private static final int BITS = 6;

    /** Overwritten rather than replaced, so that ever-changing sizes allocate nothing. */
    @SuppressWarnings("NullAway.Init") // No call is of the first kind, so a habit is found only once it is set.
    static final class Habit {
        PlanCache.Entry entry;
        long fingerprint;
        /** Null unless {@link Express} can make the call. */
        @Nullable
        ShortCalls board;

        private long kind = -1;
        private long size;
    }

    private final Habit[] habits = new Habit[1 << BITS];

    Habits() {
        Arrays.setAll(habits, place -> new Habit());
    }

    /** Takes a call's {@link Call#kind} and {@link Call#sizeDigest}. */
    @Nullable
    Habit find(long kind, long size) {
        Habit habit = habits[placeOf(kind, size)];
        return habit.kind == kind && habit.size == size ? habit : null;
    }

    /** The entry must suit every later call of this kind and size. */
    void add(Call call, PlanCache.Entry entry, @Nullable ShortCalls board) {
        Habit habit = habits[placeOf(call.kind(), call.sizeDigest())];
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
