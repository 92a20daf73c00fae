package io.muster.internal.shm.status;

import io.muster.internal.os.Cpus;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import java.util.Arrays;

/** The ranks that share this one's CPU, where ranks outnumber CPUs. It gives only hints, and so needs no ordering. */
public final class CpuPeers {
    /** Asking for the CPU takes a third as long as a switch of processes, and the answer seldom changes. */
    private static final int YIELDS_PER_LOOK = 32;

    private final long ownRecord;
    private final long[] records;
    private int yields;

    /** Takes the ranks of this machine. */
    public CpuPeers(StatusFile status, int[] ranks) {
        ownRecord = status.recordOf(status.rank());
        records = Arrays.stream(ranks).mapToLong(status::recordOf).toArray();
    }

    /** Tells the others, now and then, which CPU this rank is on. */
    public void afterYield() {
        if (yields++ % YIELDS_PER_LOOK == 0) {
            int cpu = Cpus.current();
            if (cpu != cpuOf(ownRecord)) {
                Memory.putInt(ownRecord + Layout.CPU_OFFSET, cpu);
            }
        }
    }

    /** Whether one of them has begun fewer calls than this rank, and so needs the CPU. */
    public boolean anyIsBehind() {
        int cpu = cpuOf(ownRecord);
        long calls = callsOf(ownRecord);
        for (long record : records) {
            if (cpuOf(record) == cpu && callsOf(record) < calls) {
                return true;
            }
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
