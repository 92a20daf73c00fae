package io.muster.internal.shm.status;

import io.muster.internal.os.Futex;
import io.muster.internal.os.Membarrier;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.lang.invoke.VarHandle;
import java.util.BitSet;

/**
 * How ranks sleep and wake one another.
 *
 * <p>A sleeper announces itself, fences, and looks once more; a writer publishes, and then looks for sleepers. One of
 * the two must see the other's store, which takes store-load ordering on both sides. The sleeper pays for both with
 * {@code membarrier}; only where some rank is denied that call does the writer fence for itself.
 */
public final class Doorbells {
    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;

    private final StatusFile status;
    private final int rank;
    private final long sleepers;
    private final long ownRecord;
    private final boolean writersFence;
    private final Futex futex = new Futex();
    private long moves;

    public Doorbells(StatusFile status, boolean allHaveMembarrier) {
        this.status = status;
        rank = status.rank();
        sleepers = status.address() + Layout.SLEEPERS_OFFSET;
        ownRecord = status.recordOf(rank);
        writersFence = !allHaveMembarrier;
    }

    /** Grows whenever this rank moves something, which tells a wait that advances from one that is stuck. */
    public long moves() {
        return moves;
    }

    /** Counts a move that concerns no sleeper here. */
    public void moved() {
        moves++;
    }

    /** Follows a store that a rank may be waiting for. */
    public void ring(int peer) {
        if (anyoneSleeps()) {
            wakeIfAwaiting(peer);
        }
    }

    /** Follows a store that any of these ranks may be waiting for. */
    public void ring(int[] peers) {
        if (anyoneSleeps()) {
            for (int peer : peers) {
                wakeIfAwaiting(peer);
            }
        }
    }

    /** Wakes every rank of this machine, whomever it awaits. Any thread may call it. */
    public void ringAll() {
        for (int peer = 0; peer < status.size(); peer++) {
            if (status.state(peer) != Presence.ABSENT) {
                wake(status.recordOf(peer));
            }
        }
    }

    /** Wakes this rank's own sleeper. Any thread may call it. */
    public void ringOwn() {
        wake(ownRecord);
    }

    /** Whether all ranks of this machine are registered for {@code membarrier}. */
    public boolean hasMembarrier() {
        return !writersFence;
    }

    /** Tells whose stores should wake this rank; {@code muster status} shows the same. */
    public void expect(BitSet awaited) {
        for (int first = 0; first < status.size(); first += Long.SIZE) {
            long word = 0;
            for (int peer = awaited.nextSetBit(first);
                    peer >= 0 && peer < first + Long.SIZE;
                    peer = awaited.nextSetBit(peer + 1)) {
                word |= 1L << peer;
            }
            Memory.putLong(ownRecord + Layout.AWAITED_OFFSET + first / Byte.SIZE, word);
        }
    }

    /**
     * Announces a sleep. The caller must look for work once more before {@link #sleep}, and then {@link #finishSleep}.
     */
    public void prepareToSleep() {
        Memory.putIntVolatile(ownRecord + Layout.DOORBELL_OFFSET, ASLEEP);
        Memory.getAndAddInt(sleepers, 1);
        VarHandle.fullFence();
        if (!writersFence) {
            Membarrier.fenceAll();
        }
    }

    /** Sleeps until rung or the time is up; true if rung, after which the announcement no longer stands. */
    public boolean sleep(long nanos) {
        futex.await(ownRecord + Layout.DOORBELL_OFFSET, ASLEEP, nanos);
        return Memory.getIntVolatile(ownRecord + Layout.DOORBELL_OFFSET) == AWAKE;
    }

    public void finishSleep() {
        Memory.putIntVolatile(ownRecord + Layout.DOORBELL_OFFSET, AWAKE);
        Memory.getAndAddInt(sleepers, -1);
    }

    private boolean anyoneSleeps() {
        moves++;
        if (writersFence) {
            VarHandle.fullFence();
        } else {
            // Free on x86, where it only keeps the compiler from moving the load ahead of the caller's store.
            VarHandle.storeStoreFence();
        }
        return Memory.getIntVolatile(sleepers) != 0;
    }

    private void wakeIfAwaiting(int peer) {
        long record = status.recordOf(peer);
        // Pairs with the volatile store in prepareToSleep, which follows expect.
        if (Memory.getIntVolatile(record + Layout.DOORBELL_OFFSET) == ASLEEP) {
            long word = Memory.getLong(record + Layout.AWAITED_OFFSET + (long) (rank / Long.SIZE) * Long.BYTES);
            if ((word & 1L << rank) != 0) {
                wake(record);
            }
        }
    }

    private static void wake(long record) {
        if (Memory.compareAndSetInt(record + Layout.DOORBELL_OFFSET, ASLEEP, AWAKE)) {
            Futex.wake(record + Layout.DOORBELL_OFFSET);
        }
    }
}
