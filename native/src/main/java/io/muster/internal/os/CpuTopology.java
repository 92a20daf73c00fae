package io.muster.internal.os;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Which CPUs share a core, a last-level cache, a NUMA node or a socket, as sysfs tells. Where a container hides that,
 * each CPU is a core, and all share the rest.
 *
 * <p>It lies on the way to every rank's first call, so it reads only the files that a question needs, and has no
 * lambdas.
 */
public final class CpuTopology {
    /** The parts of a machine, largest first. */
    public enum Level {
        SOCKET,
        NUMA,
        CACHE,
        CORE
    }

    private static final int MOST_CPUS = 8192;

    private final File system;

    /** Takes a directory that is laid out like {@code /sys/devices/system}. */
    public CpuTopology(File system) {
        this.system = system;
    }

    public static CpuTopology ofThisMachine() {
        return new CpuTopology(new File("/sys/devices/system"));
    }

    /** The place of a thread that may run on these CPUs. A socket or a cache has the number of its first CPU. */
    public Place placeOf(BitSet affinity) {
        int cpu = affinity.nextSetBit(0);
        BitSet socket = sharing(Level.SOCKET, cpu);
        BitSet cache = sharing(Level.CACHE, cpu);
        int numaNode = numaNodeOf(cpu);
        return new Place(
                contains(socket, affinity) ? socket.nextSetBit(0) : Place.ANY,
                numaNode != Place.ANY && contains(cpusOfNumaNode(numaNode), affinity) ? numaNode : Place.ANY,
                contains(cache, affinity) ? cache.nextSetBit(0) : Place.ANY);
    }

    public boolean hasSeveralNumaNodes() {
        return readList("node/online").cardinality() > 1;
    }

    /** Some CPUs, divided by the part of one level that they lie in. */
    public List<BitSet> divide(BitSet cpus, Level level) {
        List<BitSet> parts = new ArrayList<>();
        BitSet left = (BitSet) cpus.clone();
        while (!left.isEmpty()) {
            BitSet part = sharing(level, left.nextSetBit(0));
            part.and(left);
            left.andNot(part);
            parts.add(part);
        }
        return parts;
    }

    /**
     * The allowed CPUs to which a machine's n-th rank is bound, counting round: one CPU, or all that share a larger
     * part with it. Ranks fill a cache before the next, and a core gets a second only when each has one.
     */
    public BitSet binding(BitSet allowed, Level level, int nth) {
        int cpu = inBindingOrder(allowed).get(nth % allowed.cardinality());
        BitSet cpus = level == Level.CORE ? new BitSet() : sharing(level, cpu);
        cpus.set(cpu);
        cpus.and(allowed);
        return cpus;
    }

    private List<Integer> inBindingOrder(BitSet allowed) {
        List<BitSet> parts = List.of(allowed);
        for (Level level : Level.values()) {
            List<BitSet> smaller = new ArrayList<>();
            for (BitSet part : parts) {
                smaller.addAll(divide(part, level));
            }
            parts = smaller;
        }
        List<Integer> order = new ArrayList<>();
        while (order.size() < allowed.cardinality()) {
            for (BitSet core : parts) {
                if (!core.isEmpty()) {
                    order.add(core.nextSetBit(0));
                    core.clear(core.nextSetBit(0));
                }
            }
        }
        return order;
    }

    /** The CPUs that share a part with this one, which is among them. */
    private BitSet sharing(Level level, int cpu) {
        BitSet cpus;
        if (level == Level.NUMA) {
            cpus = cpusOfNumaNode(numaNodeOf(cpu));
        } else if (level == Level.CACHE) {
            cpus = sharingLastCache(cpu);
            // Some ARM servers list no cache beyond each core's own, though the cores of a node share one.
            if (cpus.equals(sharing(Level.CORE, cpu))) {
                cpus = cpusOfNumaNode(numaNodeOf(cpu));
            }
        } else {
            String siblings = level == Level.CORE ? "thread_siblings_list" : "core_siblings_list";
            cpus = readList("cpu/cpu" + cpu + "/topology/" + siblings);
        }
        if (cpus.isEmpty() && level != Level.CORE) {
            cpus.set(0, MOST_CPUS);
        }
        cpus.set(cpu);
        return cpus;
    }

    /** The kernel numbers a CPU's caches from the first level up. */
    private BitSet sharingLastCache(int cpu) {
        String caches = "cpu/cpu" + cpu + "/cache/index";
        int last = 0;
        while (new File(system, caches + (last + 1)).exists()) {
            last++;
        }
        return readList(caches + last + "/shared_cpu_list");
    }

    private int numaNodeOf(int cpu) {
        BitSet nodes = readList("node/online");
        for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
            if (new File(system, "cpu/cpu" + cpu + "/node" + node).exists()) {
                return node;
            }
        }
        return Place.ANY;
    }

    private BitSet cpusOfNumaNode(int node) {
        return readList("node/node" + node + "/cpulist");
    }

    /** Reads a list such as {@code 0-7,64-71}. One that is missing or makes no sense is empty. */
    private BitSet readList(String path) {
        BitSet numbers = new BitSet();
        try (InputStream file = new FileInputStream(new File(system, path))) {
            for (String range :
                    new String(file.readAllBytes(), US_ASCII).strip().split(",")) {
                int dash = range.indexOf('-');
                int last = Integer.parseInt(range.substring(dash + 1));
                numbers.set(dash < 0 ? last : Integer.parseInt(range.substring(0, dash)), last + 1);
            }
            return numbers;
        } catch (IOException | NumberFormatException | IndexOutOfBoundsException hidden) {
            return new BitSet();
        }
    }

    private static boolean contains(BitSet whole, BitSet part) {
        BitSet outside = (BitSet) part.clone();
        outside.andNot(whole);
        return outside.isEmpty();
    }
}
