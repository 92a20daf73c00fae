package io.muster.tests.faults;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.internal.os.Cpus;
import io.muster.junit.Ranks;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;

/** Prints the most CPU time, in microseconds, that one of so many ranks spends on a small call. */
public final class Pace {
    /** A rank that spun until the scheduler took its CPU away would use several times this. */
    static final long WELL_BELOW_A_SLICE_MICROS = 400;

    private static final int CALLS = 200;

    private Pace() {}

    public static void main(String[] args) {
        long most = Collections.max(Ranks.of(Integer.parseInt(args[0])).call(world -> {
            calls(world);
            return cpuTimeOf(() -> calls(world)).dividedBy(CALLS).toNanos() / 1000;
        }));
        System.out.println(most);
    }

    static Duration cpuTimeOf(Runnable work) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        work.run();
        return Duration.ofNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before);
    }

    static String oneCpu() {
        return Integer.toString(Cpus.allowed().nextSetBit(0));
    }

    private static void calls(Communicator world) {
        for (int call = 0; call < CALLS; call++) world.allreduce(1L, Op.SUM);
    }
}
