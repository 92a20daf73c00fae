package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.lang.invoke.VarHandle;

/**
 * What a rank last said in an agreement after a failure.
 *
 * @param step grows from one ballot to the next; 0 before the first, and while one is being written
 */
public record Ballot(long step, String text) {
    /** The last word of a rank that takes no further part. */
    public static final Ballot WITHDRAWAL = new Ballot(-1, "");

    private static final int TEXT_OFFSET = Long.BYTES;
    private static final int TEXT_BYTES = Layout.BALLOT_BYTES - TEXT_OFFSET;

    public boolean isWithdrawal() {
        return step == WITHDRAWAL.step;
    }

    void write(long field) {
        Memory.putLong(field, 0);
        VarHandle.storeStoreFence();
        Texts.put(field + TEXT_OFFSET, TEXT_BYTES, text);
        // Pairs with the acquires in snapshot.
        Memory.putLongRelease(field, step);
    }

    /** Copies a ballot that its rank may be replacing, in which case the copy has step 0. */
    static void snapshot(long field, byte[] copy, long at) {
        long before = Memory.getLongAcquire(field);
        Memory.copy(null, field, copy, at, Layout.BALLOT_BYTES);
        VarHandle.loadLoadFence();
        Memory.putLong(copy, at, before == Memory.getLongAcquire(field) ? before : 0);
    }

    static Ballot parse(byte[] copy, long at) {
        return new Ballot(Memory.getLong(copy, at), Texts.get(copy, at + TEXT_OFFSET, TEXT_BYTES));
    }
}
