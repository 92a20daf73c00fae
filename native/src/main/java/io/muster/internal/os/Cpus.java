package io.muster.internal.os;

import java.util.BitSet;

/** The CPUs that this process may use. */
public final class Cpus {
    private static final int MASK_WORDS = 64;
    private static final int CALLING_THREAD = 0;

    private Cpus() {}

    /** The affinity of the process's first thread, which binding another thread leaves alone. */
    public static BitSet allowed() {
        long[] mask = new long[MASK_WORDS];
        if (Libc.sched_getaffinity((int) ProcessHandle.current().pid(), (long) MASK_WORDS * Long.BYTES, mask) != 0) {
            throw OsException.ofLastCall("read the CPU affinity");
        }
        return BitSet.valueOf(mask);
    }

    /** The CPU that the calling thread is on at this moment. */
    public static int current() {
        return Libc.sched_getcpu();
    }

    /** How many CPUs' worth of time the cgroup grants, rounded up; unbounded if it is no less than the affinity. */
    public static int quota() {
        int usable = Runtime.getRuntime().availableProcessors();
        return usable < ofCallingThread().cardinality() ? usable : Integer.MAX_VALUE;
    }

    /** Binds the calling thread to one of the allowed CPUs, counting round. Threads that it starts inherit that. */
    public static void bindCurrentThread(int nthAllowedCpu) {
        int[] allowed = allowed().stream().toArray();
        int cpu = allowed[nthAllowedCpu % allowed.length];
        long[] mask = new long[MASK_WORDS];
        mask[cpu / Long.SIZE] = 1L << cpu;
        if (Libc.sched_setaffinity(CALLING_THREAD, (long) MASK_WORDS * Long.BYTES, mask) != 0) {
            throw OsException.ofLastCall("bind a thread to CPU " + cpu);
        }
    }

    private static BitSet ofCallingThread() {
        long[] mask = new long[MASK_WORDS];
        Libc.sched_getaffinity(CALLING_THREAD, (long) MASK_WORDS * Long.BYTES, mask);
        return BitSet.valueOf(mask);
    }
}
