package io.muster.internal.health;

import java.util.BitSet;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Which of the launcher's ranks this process has lost. So a launcher can tell who failed first, and who went on. */
public final class LostRanks {
    private static final AtomicInteger CAUSE = new AtomicInteger(Failure.NO_RANK);
    private static final BitSet SURVIVED = new BitSet();

    private static volatile @Nullable IntConsumer onAbort;

    private LostRanks() {}

    /** The listener gets the exit status, when this process asks for the end of the whole job. */
    public static void onAbort(IntConsumer listener) {
        onAbort = listener;
    }

    public static void noteAbort(int status) {
        IntConsumer listener = onAbort;
        if (listener != null) {
            listener.accept(status);
        }
    }

    /** The rank through which the job first failed since the last shrink. */
    public static OptionalInt cause() {
        int rank = CAUSE.get();
        return rank == Failure.NO_RANK ? OptionalInt.empty() : OptionalInt.of(rank);
    }

    /** The ranks that shrinks have left out. */
    public static synchronized BitSet survived() {
        return (BitSet) SURVIVED.clone();
    }

    public static void noteCause(int rank) {
        CAUSE.compareAndSet(Failure.NO_RANK, rank);
    }

    public static synchronized void noteShrink(BitSet leftOut) {
        SURVIVED.or(leftOut);
        CAUSE.set(Failure.NO_RANK);
    }
}
