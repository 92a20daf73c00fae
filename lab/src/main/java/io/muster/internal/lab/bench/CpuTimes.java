package io.muster.internal.lab.bench;

import io.muster.internal.os.Cpus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Seconds of CPU time so far, from {@code /proc}.
 *
 * @param cpus how many this process may use; the other figures are for these
 * @param all of all processes
 * @param own of this process, and of its children that have ended
 */
public record CpuTimes(double wall, int cpus, double all, double stolen, double own) {
    /** USER_HZ, which is the same on every Linux that runs a JVM. */
    private static final double TICKS_PER_SECOND = 100;

    /** Less than this share of a CPU is what an idle machine's daemons use. */
    private static final double IDLE_CPUS = 0.1;

    /** Kernels count in ticks, so a few in a short fork mean nothing. */
    private static final double LEAST_SECONDS = 0.1;

    public static CpuTimes now() throws IOException {
        return parse(
                (double) System.nanoTime() / 1e9,
                Cpus.allowed(),
                Files.readString(Path.of("/proc/stat"), StandardCharsets.ISO_8859_1),
                Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1));
    }

    static CpuTimes parse(double wall, BitSet allowed, String machine, String self) {
        double all = 0;
        double stolen = 0;
        for (String line :
                machine.lines().filter(each -> each.matches("cpu\\d+ .*")).toList()) {
            // cpuN user nice system idle iowait irq softirq steal
            String[] fields = line.split(" +", -1);
            if (allowed.get(Integer.parseInt(fields[0].substring("cpu".length())))) {
                all += seconds(fields, 1, 4);
                stolen += seconds(fields, 8, 9);
            }
        }
        // After the name, which may hold spaces, come 11 fields and then utime, stime, cutime and cstime.
        String[] fields = self.substring(self.lastIndexOf(')') + 2).split(" ", -1);
        return new CpuTimes(wall, allowed.cardinality(), all, stolen, seconds(fields, 11, 15));
    }

    private static double seconds(String[] ticks, int from, int to) {
        return Arrays.stream(ticks)
                        .limit(to)
                        .skip(from)
                        .mapToDouble(Double::parseDouble)
                        .sum()
                / TICKS_PER_SECOND;
    }

    /** The fork that ran from {@code start} to now. Other processes do no harm on CPUs that its ranks leave free. */
    public Fork since(CpuTimes start, int number, int ranks, int localRanks, int nodes) {
        double seconds = wall - start.wall;
        double others = Math.max(0, (all - start.all) - (own - start.own)) / seconds;
        double steal = (stolen - start.stolen) / seconds;
        double taken = Math.max(0, others - Math.max(0, cpus - localRanks)) + steal * Math.min(localRanks, cpus) / cpus;
        boolean busy = localRanks > 0 && taken > IDLE_CPUS && taken * seconds > LEAST_SECONDS;
        return new Fork(number, ranks, nodes, Math.rint(others * 100) / 100, Math.rint(steal * 100) / 100, busy);
    }
}
