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
 * {@code membarrier}; the writer fences for itself only where some rank is denied that call, or where ranks
 * outnumber CPUs, and would queue for the lock that it takes in the kernel.
 *
 * <p>A sleeper announces itself in the records of the ranks that it awaits. A writer reads its own record alone, and so
 * pays nothing for those that await others.
 */
public final class Doorbells {
    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;

    private final StatusFile status;
    private final int rank;
    private final long ownRecord;
    private final boolean allHaveMembarrier;
    private final boolean writersFence;
    private final Futex futex = new Futex();

    /** The ranks in whose records this one stands as a sleeper. */
    private final int[] ringers;

    private int ringerCount;
    private long moves;

    public Doorbells(StatusFile status, boolean allHaveMembarrier, boolean crowded) {
        this.status = status;
        rank = status.rank();
        ringers = new int[status.size()];
        ownRecord = status.recordOf(rank);
        this.allHaveMembarrier = allHaveMembarrier;
        writersFence = !allHaveMembarrier || crowded;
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
        if (isAwaited()) {
            wakeIfAwaiting(peer);
        }
    }

    /** Follows a store that any of these ranks may be waiting for. Its cost grows with the sleepers, not the ranks. */
    public void ring(BitSet peers) {
        if (isAwaited()) {
            wakeAllAwaiting(peers);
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
        return allHaveMembarrier;
    }

    /** Tells whom this rank awaits, for {@code muster status} and the search for deadlocks. */
    private void expect(BitSet awaited) {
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
     * Announces a sleep, which the stores of these ranks end. The caller must look for work once more before {@link
     * #sleep}, and then {@link #finishSleep}.
     */
    public void prepareToSleep(BitSet awaited) {
        expect(awaited);
        Memory.putIntVolatile(ownRecord + Layout.DOORBELL_OFFSET, ASLEEP);
        for (int peer = awaited.nextSetBit(0); peer >= 0; peer = awaited.nextSetBit(peer + 1)) {
            if (status.state(peer) != Presence.ABSENT) {
                ringers[ringerCount++] = peer;
                addSleeper(peer, 1);
            }
        }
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
        while (ringerCount > 0) {
            addSleeper(ringers[--ringerCount], -1);
        }
    }

    /** Sets or clears this rank's bit in a peer's record, and counts it there. */
    private void addSleeper(int peer, int sign) {
        long record = status.recordOf(peer);
        Memory.getAndAddInt(sleeperWord(record, rank), sign << rank);
        Memory.getAndAddInt(record + Layout.SLEEPER_COUNT_OFFSET, sign);
    }

    private static long sleeperWord(long record, int sleeper) {
        return record + Layout.SLEEPERS_OFFSET + (long) (sleeper / Integer.SIZE) * Integer.BYTES;
    }

    private boolean isAwaited() {
        moves++;
        if (writersFence) {
            VarHandle.fullFence();
        } else {
            // Free on x86, where it only keeps the compiler from moving the load ahead of the caller's store.
            VarHandle.storeStoreFence();
        }
        return Memory.getIntVolatile(ownRecord + Layout.SLEEPER_COUNT_OFFSET) != 0;
    }

    private void wakeIfAwaiting(int peer) {
        // Pairs with the atomic update in addSleeper, which follows the store to the sleeper's doorbell.
        if ((Memory.getIntVolatile(sleeperWord(ownRecord, peer)) & 1 << peer) != 0) {
            wake(status.recordOf(peer));
        }
    }

    private void wakeAllAwaiting(BitSet peers) {
        for (int peer = peers.nextSetBit(0); peer >= 0; ) {
            int first = peer & -Integer.SIZE;
            // Pairs as in wakeIfAwaiting.
            for (int word = Memory.getIntVolatile(sleeperWord(ownRecord, first)); word != 0; word &= word - 1) {
                int sleeper = first + Integer.numberOfTrailingZeros(word);
                if (peers.get(sleeper)) {
                    wake(status.recordOf(sleeper));
                }
            }
            peer = peers.nextSetBit(first + Integer.SIZE);
        }
    }

    private static void wake(long record) {
        if (Memory.getIntVolatile(record + Layout.DOORBELL_OFFSET) == ASLEEP
                && Memory.compareAndSetInt(record + Layout.DOORBELL_OFFSET, ASLEEP, AWAKE)) {
            Futex.wake(record + Layout.DOORBELL_OFFSET);
        }
    }
}
