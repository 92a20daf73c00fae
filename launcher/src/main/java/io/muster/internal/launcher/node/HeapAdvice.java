package io.muster.internal.launcher.node;

import com.sun.management.OperatingSystemMXBean;
import io.muster.internal.launcher.rank.RankNotice;
import io.muster.internal.text.TextTable;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;

/** The kernel ends a process with SIGKILL when memory runs out, and leaves no word of it in the job's output. */
final class HeapAdvice {
    /** A JVM rounds its heap up, so four default heaps are a little more than the memory. */
    private static final double ROUNDING = 1.02;

    private HeapAdvice() {}

    /** Empty unless the ranks' heaps could exceed the memory of this machine, or of its container. */
    static String of(List<RankProcess> ranks) {
        double meanMebibytes = ranks.stream()
                .flatMapToInt(rank -> Arrays.stream(rank.told(RankNotice.Topic.STARTED)))
                .average()
                .orElse(0);
        long heaps = Math.round(meanMebibytes * ranks.size()) << 20;
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        if (heaps <= ROUNDING * memory) return "";
        // The rest is for the JVMs themselves, and for shared memory.
        long fitting = (memory * 3 / 4 / ranks.size()) >> 20;
        return ". Its host may have run out of memory: it has " + TextTable.bytes(memory) + ", and the ranks' heaps may"
                + " grow to " + TextTable.bytes(heaps) + ". Limit them with -Xmx" + fitting + "m, or run fewer ranks.";
    }
}
