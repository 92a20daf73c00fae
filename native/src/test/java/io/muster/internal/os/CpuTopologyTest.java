package io.muster.internal.os;

import static io.muster.internal.os.CpuTopology.Level.CACHE;
import static io.muster.internal.os.CpuTopology.Level.CORE;
import static io.muster.internal.os.CpuTopology.Level.NUMA;
import static io.muster.internal.os.CpuTopology.Level.SOCKET;
import static io.muster.internal.os.Place.ANY;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads trees that are laid out as sysfs is on some real machines. */
class CpuTopologyTest {
    @TempDir
    Path system;

    /** Two sockets of 8 caches of 8 cores, in 2 NUMA nodes each. CPU i + 128 is the second thread of core i. */
    private CpuTopology epyc() throws IOException {
        return write(256, cpu -> cpu % 128, cpu -> cpu % 128 / 8, cpu -> cpu % 128 / 32, cpu -> cpu % 128 / 64);
    }

    @Test
    void aTwoSocketEpyc() throws IOException {
        CpuTopology epyc = epyc();
        BitSet all = range(0, 256);
        assertThat(partsOf(epyc, all)).containsExactly(2, 4, 16, 128);
        assertThat(epyc.hasSeveralNumaNodes()).isTrue();
        assertThat(epyc.placeOf(cpus(75))).isEqualTo(new Place(64, 2, 72));
        assertThat(epyc.placeOf(cpus(203, 72))).isEqualTo(new Place(64, 2, 72));
        assertThat(epyc.placeOf(range(32, 48))).isEqualTo(new Place(0, 1, ANY));
        assertThat(epyc.placeOf(range(0, 64))).isEqualTo(new Place(0, ANY, ANY));
        assertThat(epyc.placeOf(all)).isEqualTo(Place.UNBOUND);

        assertThat(epyc.binding(all, CORE, 127)).isEqualTo(cpus(127));
        assertThat(epyc.binding(all, CORE, 128)).isEqualTo(cpus(128));
        assertThat(epyc.binding(all, CORE, 257)).isEqualTo(cpus(1));
        assertThat(epyc.binding(all, CACHE, 9)).isEqualTo(cpus(256, cpu -> cpu % 128 / 8 == 1));
        assertThat(epyc.binding(all, NUMA, 32)).isEqualTo(cpus(256, cpu -> cpu % 128 / 32 == 1));
        assertThat(epyc.binding(all, SOCKET, 64)).isEqualTo(cpus(256, cpu -> cpu % 128 >= 64));
    }

    /** The sockets take turns, and a core's two threads are 2 apart: 0 and 2 are one core, and 1 and 3 another. */
    @Test
    void aXeonWithHardwareThreads() throws IOException {
        CpuTopology xeon = write(16, cpu -> cpu / 4 * 2 + cpu % 2, cpu -> cpu % 2, cpu -> cpu % 2, cpu -> cpu % 2);
        BitSet all = range(0, 16);
        assertThat(partsOf(xeon, all)).containsExactly(2, 2, 2, 8);
        assertThat(coresOfRanks(xeon, all)).containsExactly(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
        assertThat(xeon.placeOf(cpus(7))).isEqualTo(new Place(1, 1, 1));
        assertThat(xeon.placeOf(cpus(0, 1))).isEqualTo(Place.UNBOUND);
    }

    @Test
    void aXeonWhoseCacheSpansTwoNumaNodes() throws IOException {
        CpuTopology xeon = write(8, cpu -> cpu, cpu -> 0, cpu -> cpu / 4, cpu -> 0);
        assertThat(partsOf(xeon, range(0, 8))).containsExactly(1, 2, 1, 8);
        assertThat(xeon.placeOf(cpus(5))).isEqualTo(new Place(0, 1, 0));
        assertThat(xeon.placeOf(xeon.binding(range(0, 8), CACHE, 5))).isEqualTo(new Place(0, ANY, 0));
    }

    @Test
    void aGraviton() throws IOException {
        CpuTopology graviton = write(64, cpu -> cpu, cpu -> 0, cpu -> 0, cpu -> 0);
        BitSet all = range(0, 64);
        assertThat(partsOf(graviton, all)).containsExactly(1, 1, 1, 64);
        assertThat(graviton.hasSeveralNumaNodes()).isFalse();
        assertThat(graviton.placeOf(cpus(63))).isEqualTo(graviton.placeOf(all)).isEqualTo(new Place(0, 0, 0));
        assertThat(graviton.binding(all, CORE, 63)).isEqualTo(cpus(63));
        assertThat(graviton.binding(all, CACHE, 63)).isEqualTo(all);
    }

    @Test
    void aServerThatListsOnlyEachCoresOwnCaches() throws IOException {
        CpuTopology arm = write(8, cpu -> cpu, cpu -> cpu, cpu -> cpu / 4, cpu -> cpu / 4);
        assertThat(partsOf(arm, range(0, 8))).containsExactly(2, 2, 2, 8);
        assertThat(arm.binding(range(0, 8), CACHE, 5)).isEqualTo(range(4, 8));
    }

    @Test
    void aCpusetOfScatteredCores() throws IOException {
        CpuTopology epyc = epyc();
        BitSet allowed = cpus(3, 5, 17, 70, 131, 137, 198);
        assertThat(partsOf(epyc, allowed)).containsExactly(2, 2, 4, 5);
        assertThat(coresOfRanks(epyc, allowed)).containsExactly(3, 5, 17, 137, 70, 131, 198);
        assertThat(epyc.binding(allowed, CACHE, 1)).isEqualTo(cpus(3, 5, 131));
        assertThat(epyc.binding(allowed, NUMA, 4)).isEqualTo(cpus(70, 198));
        assertThat(epyc.placeOf(cpus(3)))
                .as("two ranks that are allowed no CPU in common")
                .isEqualTo(epyc.placeOf(cpus(133)));
    }

    @Test
    void aContainerWithNoSysfs() {
        CpuTopology hidden = new CpuTopology(system.resolve("absent").toFile());
        BitSet allowed = cpus(2, 3, 9);
        assertThat(partsOf(hidden, allowed)).containsExactly(1, 1, 1, 3);
        assertThat(hidden.hasSeveralNumaNodes()).isFalse();
        assertThat(hidden.placeOf(cpus(9))).isEqualTo(hidden.placeOf(allowed)).isEqualTo(new Place(0, ANY, 0));
        assertThat(coresOfRanks(hidden, allowed)).containsExactly(2, 3, 9);
        assertThat(hidden.binding(allowed, NUMA, 1)).isEqualTo(allowed);
    }

    @Test
    void filesThatAreEmptyOrMakeNoSenseCountAsMissing() throws IOException {
        CpuTopology odd = write(4, cpu -> cpu, cpu -> cpu / 2, cpu -> 0, cpu -> 0);
        put("cpu/cpu0/cache/index3/shared_cpu_list", "");
        put("cpu/cpu0/topology/thread_siblings_list", "3-1");
        put("node/online", "many");
        assertThat(partsOf(odd, range(0, 4))).containsExactly(1, 1, 1, 4);
    }

    private static List<Integer> partsOf(CpuTopology machine, BitSet allowed) {
        return Stream.of(CpuTopology.Level.values())
                .map(level -> machine.divide(allowed, level).size())
                .toList();
    }

    private static IntStream coresOfRanks(CpuTopology machine, BitSet allowed) {
        return IntStream.range(0, allowed.cardinality()).flatMap(rank -> machine.binding(allowed, CORE, rank).stream());
    }

    private CpuTopology write(
            int count, IntUnaryOperator core, IntUnaryOperator cache, IntUnaryOperator numa, IntUnaryOperator socket)
            throws IOException {
        BitSet nodes = new BitSet();
        for (int cpu = 0; cpu < count; cpu++) {
            String folder = "cpu/cpu" + cpu;
            put(folder + "/topology/thread_siblings_list", sharing(count, core, cpu));
            put(folder + "/topology/core_siblings_list", sharing(count, socket, cpu));
            for (int index = 0; index < 4; index++) {
                put(
                        folder + "/cache/index" + index + "/shared_cpu_list",
                        sharing(count, index < 3 ? core : cache, cpu));
            }
            int node = numa.applyAsInt(cpu);
            nodes.set(node);
            put("node/node" + node + "/cpulist", sharing(count, numa, cpu));
            Files.createSymbolicLink(system.resolve(folder + "/node" + node), Path.of("../../node/node" + node));
        }
        put("node/online", listOf(nodes));
        return new CpuTopology(system.toFile());
    }

    private void put(String path, String line) throws IOException {
        Files.createDirectories(system.resolve(path).getParent());
        Files.writeString(system.resolve(path), line + "\n");
    }

    private static String sharing(int count, IntUnaryOperator partOf, int cpu) {
        return listOf(cpus(count, other -> partOf.applyAsInt(other) == partOf.applyAsInt(cpu)));
    }

    private static String listOf(BitSet numbers) {
        List<String> runs = new ArrayList<>();
        for (int first = numbers.nextSetBit(0); first >= 0; first = numbers.nextSetBit(numbers.nextClearBit(first))) {
            int last = numbers.nextClearBit(first) - 1;
            runs.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return String.join(",", runs);
    }

    private static BitSet cpus(int count, IntPredicate among) {
        return cpus(IntStream.range(0, count).filter(among).toArray());
    }

    private static BitSet range(int from, int to) {
        return cpus(IntStream.range(from, to).toArray());
    }

    private static BitSet cpus(int... numbers) {
        BitSet cpus = new BitSet();
        IntStream.of(numbers).forEach(cpus::set);
        return cpus;
    }
}
