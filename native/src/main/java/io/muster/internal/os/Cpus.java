package io.muster.internal.os;

import java.util.Arrays;
import java.util.BitSet;

/** The CPUs that this process may use. */
public final class Cpus {
    private static final int MASK_BYTES = 512;
    private static final int CALLING_THREAD = 0;

    private Cpus() {}

    /** The affinity of the process's first thread, which binding another thread leaves alone. */
    public static BitSet allowed() {
        return affinity(Libc.getpid());
    }

    /** The CPU that the calling thread is on at this moment. */
    public static int current() {
        return Libc.sched_getcpu();
    }

    /** How many CPUs' worth of time the cgroup grants, rounded up; unbounded if it is no less than the affinity. */
    public static int quota() {
        int usable = Runtime.getRuntime().availableProcessors();
        return usable < affinity(CALLING_THREAD).cardinality() ? usable : Integer.MAX_VALUE;
    }

    /** The affinity of the calling thread. */
    public static BitSet ofCurrentThread() {
        return affinity(CALLING_THREAD);
    }

    /** Binds the calling thread as {@link CpuTopology#binding} says. Threads that it starts inherit that. */
    public static void bindCurrentThread(CpuTopology.Level level, int nthRank) {
        BitSet cpus = CpuTopology.ofThisMachine().binding(allowed(), level, nthRank);
        if (!setAffinity(cpus)) {
            throw OsException.ofLastCall("bind a thread to the CPUs " + cpus);
        }
    }

    /** Moves the calling thread off these CPUs, and leaves its affinity as it was; false if there is no other. */
    public static boolean moveAwayFrom(BitSet taken) {
        BitSet own = affinity(CALLING_THREAD);
        BitSet free = (BitSet) own.clone();
        free.andNot(taken);
        return !free.isEmpty() && setAffinity(free) && setAffinity(own);
    }

    private static boolean setAffinity(BitSet cpus) {
        long mask = Memory.allocate(MASK_BYTES);
        try {
            byte[] bits = Arrays.copyOf(cpus.toByteArray(), MASK_BYTES);
            Memory.copy(bits, Memory.arrayStart(byte[].class), null, mask, MASK_BYTES);
            return Libc.sched_setaffinity(CALLING_THREAD, MASK_BYTES, mask) == 0;
        } finally {
            Memory.free(mask);
        }
    }

    private static BitSet affinity(int thread) {
        long mask = Memory.allocate(MASK_BYTES);
        try {
            if (Libc.sched_getaffinity(thread, MASK_BYTES, mask) != 0) {
                throw OsException.ofLastCall("read the CPU affinity");
            }
            byte[] bits = new byte[MASK_BYTES];
            Memory.copy(null, mask, bits, Memory.arrayStart(byte[].class), MASK_BYTES);
            return BitSet.valueOf(bits);
        } finally {
            Memory.free(mask);
        }
    }
}
