package io.muster.tests.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Family;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.plan.Topology;
import io.muster.internal.select.Restrictions;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.ReferenceOp;
import io.muster.tests.support.Trial;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every name, forced on real ranks. */
class RealDataTest {
    private static final Catalogue CATALOGUE = Catalogue.of(List.of());
    private static final long SEED = Long.getLong("seed", 1);

    /** Each layout meets some restrictions that the others do not. */
    private static final List<Layout> LAYOUTS =
            List.of(new Layout(2, 1), new Layout(4, 2), new Layout(5, 1), new Layout(7, 3));

    /** Ranks on nodes in turn. */
    record Layout(int ranks, int nodes) {
        Ranks start() {
            return Ranks.of(ranks).set("num-cliques", nodes);
        }

        boolean allows(Entry entry, OpKind op) {
            Sizes sizes = new Sizes(ranks, Long.BYTES, Sizes.Spread.UNIFORM);
            ModelCall call =
                    new ModelCall(entry.collective(), Topology.cliques(ranks, nodes, false), 0, sizes, op, false);
            return Restrictions.whyNot(entry, call.facts()).isEmpty();
        }

        /** Forces one name of every collective in each group, which so also serve as each other's configured stages. */
        void forEachName(BiConsumer<Communicator, Entry> check) {
            List<List<Entry>> byCollective = Arrays.stream(Collective.values())
                    .map(collective -> entries(collective)
                            .filter(entry -> allows(entry, OpKind.BUILT_IN))
                            .toList())
                    .toList();
            int groups = byCollective.stream().mapToInt(List::size).max().orElseThrow();
            IntStream.range(0, groups).forEach(group -> {
                List<Entry> forced = byCollective.stream()
                        .filter(entries -> group < entries.size())
                        .map(entries -> entries.get(group))
                        .toList();
                Ranks members = start();
                forced.forEach(entry -> members.set(entry.collective() + ".algorithm", entry.name()));
                members.run(world -> forced.forEach(entry -> check.accept(world, entry)));
            });
        }
    }

    static List<Layout> layouts() {
        return LAYOUTS;
    }

    @Test
    void everyNameRunsInSomeLayout() {
        assertThat(Arrays.stream(Collective.values()).flatMap(RealDataTest::entries))
                .allMatch(entry -> LAYOUTS.stream().anyMatch(layout -> layout.allows(entry, OpKind.BUILT_IN)));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void everyNameEqualsTheSerialReferenceInEveryStyle(Layout layout) {
        layout.forEachName((world, entry) -> {
            Random random = new Random(SEED + entry.toString().hashCode());
            int[] counts = {random.nextInt(world.size() + 1), 1 + random.nextInt(300), 2500 + random.nextInt(2000)};
            int turn = random.nextInt(counts.length);
            for (Trial.Style style : Trial.Style.values()) {
                check(
                        world,
                        entry,
                        draw(random, layout, entry, counts[turn++ % counts.length])
                                .in(style));
            }
            if (entry.family() != Family.SELECTOR) {
                assertThat(world.algorithmCounts()).containsKey(entry.toString());
            }
        });
    }

    /** Eight-byte elements, so each of these sizes spans several segments of its algorithm. */
    @ParameterizedTest
    @CsvSource({
        "BCAST, ompi_pipeline, 3, 1, 50000",
        "BCAST, ompi_split_bintree, 4, 1, 50001",
        "BCAST, mvapich2_intra_node, 4, 2, 20000",
        "BCAST, mvapich2_intra_node, 3, 1, 70000",
        "BCAST, node_aware:segment=10K, 5, 2, 5000",
        "REDUCE, default:segment=1000, 3, 1, 999",
        "REDUCE, sliced, 3, 1, 40001",
        "ALLREDUCE, sliced:segment=100, 5, 1, 1001",
        "ALLREDUCE, ompi_ring_segmented:segment=1K, 3, 1, 1001",
        "ALLGATHERV, mpich_ring:segment=100, 5, 1, 300",
        "GATHER, ompi_linear_sync, 3, 1, 12000",
        "ALLTOALL, bruck:radix=3, 8, 1, 5",
        "ALLTOALLV, bruck2phase:radix=3, 8, 2, 50",
        "ALLTOALLV, hybrid, 7, 1, 300",
        "ALLTOALLV, pairwise:window=2, 6, 1, 5000",
        "REDUCE_SCATTER, default:segment=1000, 3, 1, 999",
        "REDUCE_SCATTER, slots, 3, 1, 20001"
    })
    void parametersAndLongMessages(Collective collective, String name, int ranks, int nodes, int count) {
        new Layout(ranks, nodes).start().set(collective + ".algorithm", name).run(world -> {
            Random random = new Random(SEED);
            for (Trial.Style style : Trial.Style.values()) {
                Trial.random(random, collective, ranks, count)
                        .with(Type.LONG, ReferenceOp.SUM)
                        .in(style)
                        .check(world);
            }
        });
    }

    static Stream<String> alltoallvNames() {
        return CATALOGUE.entries(Collective.ALLTOALLV).stream().map(Entry::name);
    }

    /** Rank 0 swaps two lengths, so that its total is right. One of them is zero, and its block is forwarded. */
    @ParameterizedTest
    @MethodSource("alltoallvNames")
    void aWrongLengthOfOnePairIsAMismatch(String name) {
        Ranks ranks = new Layout(4, name.equals("node_aware") ? 2 : 1).start().set("alltoallv.algorithm", name);

        assertThatThrownBy(() -> ranks.run(world -> {
                    long[] sent = world.rank() == 0 ? new long[] {2, 2, 2, 0} : new long[] {2, 2, 2, 2};
                    long[] expected = world.rank() == 1 ? new long[] {0, 2, 2, 2} : new long[] {2, 2, 2, 2};
                    world.alltoallv(Blocks.of(Span.of(new long[8]), sent), Blocks.of(Span.of(new long[8]), expected));
                    world.barrier();
                }))
                .hasCauseInstanceOf(MismatchException.class);
    }

    /** A long wait may allocate, as may the JVM when it replaces compiled code, so the best of some calls counts. */
    @Test
    void noNameAllocatesOnceItIsPlanned() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        new Layout(4, 1).forEachName((world, entry) -> {
            Runnable call = plainCall(world, entry.collective());
            long fewest = Long.MAX_VALUE;
            for (int round = 0; round < 12; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                call.run();
                fewest = Math.min(fewest, threads.getCurrentThreadAllocatedBytes() - before);
            }
            if (!entry.name().equals("automatic")) {
                assertThat(fewest).as("bytes allocated by %s", entry).isZero();
            }
        });
    }

    private static Runnable plainCall(Communicator world, Collective collective) {
        int count = 301;
        long[] counts = new long[world.size()];
        Arrays.fill(counts, count);
        Span in = Span.of(new long[count]);
        Span out = Span.of(new long[count]);
        Span allIn = Span.of(new long[count * world.size()]);
        Span allOut = Span.of(new long[count * world.size()]);
        Blocks from = Blocks.of(allIn, counts);
        Blocks to = Blocks.of(allOut, counts);
        Span[] fromEach = IntStream.range(0, world.size()).mapToObj(from::block).toArray(Span[]::new);
        Span[] toEach = IntStream.range(0, world.size()).mapToObj(to::block).toArray(Span[]::new);
        return () -> {
            switch (collective) {
                case BARRIER -> world.barrier();
                case BCAST -> world.bcast(out, 1);
                case REDUCE -> world.reduce(in, out, Op.SUM, 1);
                case ALLREDUCE -> world.allreduce(in, out, Op.SUM);
                case GATHER -> world.gather(in, allOut, 1);
                case GATHERV -> world.gatherv(in, to, 1);
                case SCATTER -> world.scatter(allIn, out, 1);
                case SCATTERV -> world.scatterv(from, out, 1);
                case ALLGATHER -> world.allgather(in, allOut);
                case ALLGATHERV -> world.allgatherv(in, to);
                case ALLTOALL -> world.alltoall(allIn, allOut);
                case ALLTOALLV -> world.alltoallv(from, to);
                case ALLTOALLW -> world.alltoallw(fromEach, toEach);
                case REDUCE_SCATTER -> world.reduceScatter(from, out, Op.SUM);
                case REDUCE_SCATTER_BLOCK -> world.reduceScatterBlock(allIn, out, Op.SUM);
                case SCAN -> world.scan(in, out, Op.SUM);
                case EXSCAN -> world.exscan(in, out, Op.SUM);
            }
        };
    }

    private static Stream<Entry> entries(Collective collective) {
        return Subject.entries(CATALOGUE, collective).stream();
    }

    /** A trial that the restrictions allow. Unequal blocks are drawn at random, so equal ones must be empty. */
    private static Trial draw(Random random, Layout layout, Entry entry, int count) {
        boolean needsEqualBlocks = entry.collective() == Collective.REDUCE_SCATTER
                && entry.restrictions().contains("equal_blocks");
        return Stream.generate(
                        () -> Trial.random(random, entry.collective(), layout.ranks, needsEqualBlocks ? 0 : count))
                .filter(trial -> layout.allows(entry, kindOf(trial.fold())))
                .findFirst()
                .orElseThrow();
    }

    private static OpKind kindOf(ReferenceOp fold) {
        return switch (fold) {
            case MATRIX -> OpKind.NON_COMMUTATIVE;
            case SUMMARY -> OpKind.COMMUTATIVE;
            default -> OpKind.BUILT_IN;
        };
    }

    private static void check(Communicator world, Entry entry, Trial trial) {
        try {
            trial.check(world);
        } catch (AssertionError wrong) {
            throw new AssertionError(entry + ": " + wrong.getMessage(), wrong);
        }
    }
}
