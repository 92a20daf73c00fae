package io.muster.internal.shm.status;

import io.muster.internal.os.Cpus;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.BitSet;

/**
 * The ranks that share this one's CPU. Where ranks outnumber CPUs there always are some. Elsewhere the scheduler may
 * put two together while compilers or other programs have the rest. It gives only hints, and so needs no ordering.
 */
public final class CpuPeers {
    /** Asking for the CPU takes a third as long as a switch of processes, and the answer seldom changes. */
    private static final int WAITS_PER_LOOK = 32;

    /** One look reads the records of no more ranks, so that a wait costs the same on any machine. */
    private static final int RANKS_PER_LOOK = 8;

    private final long ownRecord;
    private final long[] others;
    private final boolean crowded;
    private final boolean mayMove;
    private boolean shared;
    private int waitsUntilLook;
    private int nextLookedAt;

    /** Takes the ranks of this machine. A thread may be moved only if its process is a rank and nothing else. */
    public CpuPeers(StatusFile status, int[] ranks, boolean crowded, boolean mayMove) {
        ownRecord = status.recordOf(status.rank());
        others = new long[ranks.length - 1];
        int count = 0;
        for (int rank : ranks) {
            if (rank != status.rank()) {
                others[count++] = status.recordOf(rank);
            }
        }
        this.crowded = crowded;
        this.mayMove = mayMove;
        shared = crowded;
    }

    public boolean isCrowded() {
        return crowded;
    }

    /** Whether a rank that this one waits for may need its CPU, so that spinning would be in vain. */
    public boolean isShared() {
        return shared;
    }

    /** Follows the spinning of a wait that goes on. If there are CPUs for all, it moves this rank off a shared one. */
    public void afterSpinning() {
        if (shared && --waitsUntilLook > 0) {
            return;
        }
        waitsUntilLook = WAITS_PER_LOOK;
        publish();
        // A rank that has left this CPU says so only when it next waits long, so every so often spinning is tried.
        shared = crowded || (!shared && anyIsHere() && !(mayMove && moveToFreeCpu()));
    }

    private boolean moveToFreeCpu() {
        BitSet taken = new BitSet();
        for (long record : others) {
            if (cpuOf(record) > 0) {
                taken.set(cpuOf(record) - 1);
            }
        }
        // The other rank runs as soon as this one has left, and must not follow it.
        Memory.putInt(ownRecord + Layout.CPU_OFFSET, 0);
        boolean moved = Cpus.moveAwayFrom(taken);
        publish();
        return moved;
    }

    /** Tells the others which CPU this rank is on. Zero stands for none yet. */
    public void publish() {
        int cpu = Cpus.current() + 1;
        if (cpu != cpuOf(ownRecord)) {
            Memory.putInt(ownRecord + Layout.CPU_OFFSET, cpu);
        }
    }

    /** Whether one of them may have begun fewer calls than this rank, and so need the CPU. */
    public boolean anyMayBeBehind() {
        if (others.length > RANKS_PER_LOOK) {
            return true;
        }
        int cpu = cpuOf(ownRecord);
        long calls = callsOf(ownRecord);
        for (long record : others) {
            if (cpuOf(record) == cpu && callsOf(record) < calls) {
                return true;
            }
        }
        return false;
    }

    private boolean anyIsHere() {
        int cpu = cpuOf(ownRecord);
        for (int left = Math.min(others.length, RANKS_PER_LOOK); left > 0; left--) {
            if (cpuOf(others[nextLookedAt]) == cpu) {
                return true;
            }
            nextLookedAt = (nextLookedAt + 1) % others.length;
        }
        return false;
    }

    private static int cpuOf(long record) {
        return Memory.getInt(record + Layout.CPU_OFFSET);
    }

    private static long callsOf(long record) {
        return Memory.getLong(record + Layout.CALLS_OFFSET);
    }
}
