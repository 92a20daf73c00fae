package io.muster.tests.catalogue;

import static io.muster.spi.Collective.ALLREDUCE;
import static io.muster.spi.Collective.BARRIER;
import static io.muster.spi.Collective.BCAST;
import static io.muster.spi.Collective.REDUCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.EngineProbe;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.os.Place;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.ReferenceOp;
import io.muster.tests.support.Trial;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The trees of release_gather, on real ranks. */
class TreesTest {
    private static final List<Collective> WITH_TREES = List.of(BARRIER, BCAST, REDUCE, ALLREDUCE);

    /** Sleeps have no time limit, so that a lost wake-up is a hang. */
    private static Ranks twelveRanks(String tree) {
        Ranks ranks = Ranks.of(12).set("topology", "2x2x3").set("longest-sleep", "1h");
        for (Collective collective : WITH_TREES) {
            ranks = ranks.set(collective + ".algorithm", "release_gather:" + tree);
        }
        return ranks;
    }

    @ParameterizedTest
    @ValueSource(strings = {"tree=flat", "radix=2", "tree=knomial:radix=3", "tree=topology"})
    void everyRootSizeOpAndStyleGivesTheSerialResult(String tree) {
        twelveRanks(tree).run(world -> {
            Random random = new Random(tree.hashCode());
            int[] counts = {0, 1, 12, 700, 3, 20_000};
            for (int round = 0; round < 36; round++) {
                for (Collective collective : List.of(BCAST, REDUCE, ALLREDUCE)) {
                    Trial trial = Trial.random(random, collective, 12, counts[round < 6 ? round : round % 5])
                            .at(round % 12, random.nextBoolean());
                    ReferenceOp unordered = ReferenceOp.MATRIX;
                    (round % 4 == 0 ? trial.with(unordered.types().get(0), unordered) : trial).check(world);
                }
            }
            assertThat(EngineProbe.counters(world)).contains("release_gather:" + tree);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"radix=2", "tree=knomial:radix=3", "tree=topology"})
    void noRankLeavesABarrierEarly(String tree) {
        AtomicInteger entered = new AtomicInteger();
        twelveRanks(tree).run(world -> {
            for (int round = 1; round <= 2 * Layout.CELLS; round++) {
                entered.incrementAndGet();
                world.barrier();
                assertThat(entered.get()).isGreaterThanOrEqualTo(12 * round);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"radix=2", "tree=knomial:radix=3", "tree=topology"})
    void allRanksGetEqualBitsAndUnderReproducibleThoseOfTheLeftFold(String tree) {
        // Added one at a time, the ones are all lost.
        Ranks.Task<Double> sum = world -> world.allreduce(world.rank() == 0 ? 0x1p53 : 1.0, Op.SUM);
        assertThat(twelveRanks(tree).set("reproducible", true).call(sum)).containsOnly(0x1p53);
        List<Double> grouped = twelveRanks(tree).call(sum);
        assertThat(grouped).containsOnly(grouped.get(0)).doesNotContain(0x1p53);
    }

    @Test
    void aLongBcastFromSharedMemoryPassesEveryLevel() {
        twelveRanks("tree=topology").run(world -> {
            try (Span data = world.allocateShared(Type.LONG, 300_000)) {
                for (int at = 0; world.rank() == 7 && at < data.count(); at++) data.setLong(at, at);
                world.bcast(data, 7);
                assertThat(IntStream.range(0, 300_000).filter(at -> data.getLong(at) != at))
                        .isEmpty();
            }
        });
    }

    @Test
    void aSplitKeepsItsRanksPlaces() {
        twelveRanks("tree=topology").run(world -> {
            try (Communicator half = world.split(world.rank() % 2, -world.rank())) {
                assertThat(EngineProbe.placeOf(half, 0)).isEqualTo(new Place(0, 1, 3));
                assertThat(EngineProbe.placeOf(half, 5)).isEqualTo(new Place(0, 0, 0));
                assertThat(half.allreduce(1L, Op.SUM)).isEqualTo(6);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2x2x9"})
    void theStagesWithinLargeNodesGiveTheSerialResult(String topology) {
        Ranks.of(34).set("num-cliques", 2).set("topology", topology).run(world -> {
            Random random = new Random(1);
            for (Collective collective : List.of(BCAST, REDUCE, ALLREDUCE, Collective.ALLGATHER, BARRIER)) {
                Trial.random(random, collective, 34, 40)
                        .with(Type.LONG, ReferenceOp.SUM)
                        .check(world);
            }
            assertThat(EngineProbe.counters(world)).contains("node_aware");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2x1x8x8"})
    @Tag("slow")
    void underTheBuiltInRulesNoneOf128RanksReadsTheFlagsOfMoreThan32(String topology) {
        List<Integer> read = Ranks.of(128).set("topology", topology).call(TreesTest::othersReadInBarriersAndSums);
        assertThat(Collections.max(read)).isBetween(8, 32);
    }

    @Test
    void inAFlatSumEveryRankReadsAllOthersFlags() {
        Ranks flat = Ranks.of(12).set("allreduce.algorithm", "release_gather");
        assertThat(flat.call(TreesTest::othersReadInBarriersAndSums)).containsOnly(11);
    }

    /**
     * Each rank has a mapping of its own, so the kernel's page tables tell whose board sections it has ever touched.
     * Those of a derived communicator lie far apart, each at the start of its rank's heap. The calls are enough for
     * cells to be used again, which takes a look at the readers' flags.
     */
    private static int othersReadInBarriersAndSums(Communicator world) throws IOException {
        try (Communicator own = world.dup();
                FileChannel pageMap = FileChannel.open(Path.of("/proc/self/pagemap"))) {
            for (int round = 0; round < Layout.CELLS; round++) {
                own.barrier();
                assertThat(own.allreduce(1L, Op.SUM)).isEqualTo(world.size());
            }
            Region region = EngineProbe.region(world);
            int touched = 0;
            for (int other = 0; other < world.size(); other++) {
                long section = region.addressOf(region.ownHeap() + (other - world.rank()) * region.heapBytes());
                touched += other != world.rank() && hasMappedPage(pageMap, section) ? 1 : 0;
            }
            return touched;
        }
    }

    /** A page has one word, whose highest bit is set if it is present. */
    private static boolean hasMappedPage(FileChannel pageMap, long section) throws IOException {
        int pages = Layout.BOARD_SECTION_BYTES / SharedFile.pageBytes();
        ByteBuffer words = ByteBuffer.allocate(pages * Long.BYTES).order(ByteOrder.nativeOrder());
        pageMap.read(words, section / SharedFile.pageBytes() * Long.BYTES);
        return IntStream.range(0, pages).anyMatch(page -> words.getLong(page * Long.BYTES) < 0);
    }
}
