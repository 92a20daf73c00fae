package io.muster.tests.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.RecordHandler;
import io.muster.shuffle.Shuffle;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.lang.management.ManagementFactory;
import java.nio.BufferOverflowException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.BytesOut;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShuffleTest {
    private static final long SMALL_BUDGET = 64 << 10;
    private static final RecordHandler IGNORE = (source, record) -> {};

    @ParameterizedTest
    @CsvSource({"1, ''", "2, ''", "5, ''", "3, transport=tcp", "5, num-cliques=2"})
    void recordsOfAnySizeArriveWholeAndInEachSendersOrder(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            List<Iterator<byte[]>> expected = IntStream.range(0, size)
                    .mapToObj(source -> records(source, world.rank()).iterator())
                    .toList();
            try (Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, (source, record) -> {
                byte[] got = new byte[(int) record.readRemaining()];
                record.read(got);
                assertThat(Arrays.mismatch(got, expected.get(source).next())).isEqualTo(-1);
            })) {
                List<List<byte[]>> outgoing = IntStream.range(0, size)
                        .mapToObj(destination -> records(world.rank(), destination))
                        .toList();
                for (int index = 0; index < 300; index++) {
                    for (int destination = 0; destination < size; destination++) {
                        if (index < outgoing.get(destination).size()) {
                            write(
                                    shuffle,
                                    destination,
                                    outgoing.get(destination).get(index),
                                    index);
                        }
                    }
                }
                shuffle.finish();
            }
            assertThat(expected).noneMatch(Iterator::hasNext);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "num-cliques=2"})
    void aSkewedStreamToASlowReaderStaysWithinTheBudget(String settings) {
        long bytesPerRank = settings.isEmpty() ? 256 << 20 : 32 << 20;
        Ranks.of(4).with(settings).run(world -> {
            SkewedShuffle.Outcome outcome = SkewedShuffle.run(world, bytesPerRank);

            assertThat(outcome.checksumRead()).isEqualTo(outcome.checksumWritten());
            assertThat(outcome.mostBytesHeld()).isBetween(1L << 20, SkewedShuffle.BUDGET);
        });
    }

    @Test
    void aRecordCostsNoAllocation() {
        int records = 2_000_000;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Ranks.of(2).run(world -> {
            long[] sum = {0};
            try (Shuffle shuffle = Shuffle.open(world, 4 << 20, (source, record) -> sum[0] += record.readLong())) {
                long before = 0;
                for (int index = -records / 10; index < records; index++) {
                    before = index == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
                    shuffle.begin(index & 1, Long.BYTES).writeLong(1);
                    shuffle.commit();
                }
                assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(records);
                shuffle.finish();
            }
            assertThat(sum[0]).isEqualTo(records + records / 10);
        });
    }

    @OnRanks(2)
    void aFlushedRecordArrivesBeforeTheStreamEnds(Communicator world) {
        List<Long> received = new ArrayList<>();
        try (Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, (source, record) -> received.add(record.readLong()))) {
            shuffle.begin(1 - world.rank(), Long.BYTES).writeLong(world.rank());
            shuffle.commit();
            shuffle.flush();
            while (received.isEmpty()) {
                shuffle.await();
            }
            assertThat(shuffle.isFinished()).isFalse();
            shuffle.finish();
        }
        assertThat(received).containsExactly(1L - world.rank());
    }

    @OnRanks(2)
    void misuseIsRefusedAndTheMemoryComesBack(Communicator world) {
        long before = world.sharedBytesInUse();
        assertThatThrownBy(() -> Shuffle.open(world, 100, IGNORE)).hasMessageContaining("from 16384");
        assertThatThrownBy(() -> Shuffle.open(world, SMALL_BUDGET << world.rank(), IGNORE))
                .hasMessageContaining("from 65536 to 131072");
        BytesOut<?> kept;
        try (Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, IGNORE)) {
            assertThatThrownBy(() -> shuffle.begin(2, 8)).isInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(shuffle::commit).isInstanceOf(IllegalStateException.class);
            BytesOut<?> out = shuffle.begin(0, 4);
            assertThatThrownBy(() -> out.writeLong(1)).isInstanceOf(BufferOverflowException.class);
            assertThatThrownBy(shuffle::finish).hasMessageContaining("Commit it first");
            shuffle.commit();
            shuffle.finish();
            assertThatThrownBy(() -> shuffle.begin(0, 8)).hasMessageContaining("ended its writes");
            kept = out;
        }
        assertThatThrownBy(() -> kept.writeLong(1)).isInstanceOf(RuntimeException.class);
        assertThat(world.sharedBytesInUse()).isEqualTo(before);
    }

    @OnRanks(value = 2, settings = "shared-heap=4M")
    void allRanksRefuseABudgetThatOneCannotAfford(Communicator world) {
        try (Span hog = world.allocateShared(Type.BYTE, world.rank() * (3L << 20))) {
            assertThatThrownBy(() -> Shuffle.open(world, 2 << 20, IGNORE))
                    .hasMessageContaining("rank 1 has no shared memory");
            assertThat(world.allreduce(hog.count(), Op.MAX)).isEqualTo(3 << 20);
        }
    }

    @OnRanks(3)
    void aRankThatLeavesEarlyIsAnErrorForTheOthers(Communicator world) {
        if (world.rank() == 1) {
            Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, IGNORE);
            shuffle.close();
            return;
        }
        assertThatThrownBy(() -> {
                    try (Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, IGNORE)) {
                        shuffle.finish();
                    }
                })
                .isInstanceOfSatisfying(
                        PeerFailedException.class,
                        e -> assertThat(e.failedRank()).isEqualTo(1));
    }

    @Test
    void aKilledPeerIsAnErrorAndNeverAShortStream(@TempDir Path directory) {
        try (Running reader = Command.java(Endless.class, directory, 0).start();
                Running writer = Command.java(Endless.class, directory, 1).start()) {
            reader.awaitLines("reading", 1);
            writer.signal("KILL");

            assertThat(reader.await().assertStatus(1).err()).contains("PeerFailedException", "rank 1");
        }
    }

    @Test
    @Tag("slow")
    void theSampleSortValidatesItselfAndPrintsNoWarning() {
        Path example = Command.projectRoot().resolve("examples/SampleSort.java");
        Result result = Command.muster("run", "-n", 3, example, 20_000).run().assertSuccess();

        assertThat(result.out()).startsWith("60000 records are sorted across 3 ranks");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void chroniclesAnalyticsAreAbsent() {
        assertThatThrownBy(() -> Class.forName("net.openhft.chronicle.analytics.Analytics"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    /** Rank 1 gets nothing, and the longest records exceed the whole budget. */
    private static List<byte[]> records(int source, int destination) {
        Random random = new Random(source * 100L + destination);
        int[] limits = {1, 20, 200, 200, 3000, 9000};
        return IntStream.range(0, destination == 1 ? 0 : 300)
                .mapToObj(index -> {
                    int length = index % 101 == 7 ? 200_000 : random.nextInt(limits[random.nextInt(limits.length)]);
                    byte[] record = new byte[length];
                    random.nextBytes(record);
                    return record;
                })
                .toList();
    }

    private static void write(Shuffle shuffle, int destination, byte[] record, int style) {
        switch (style % 4) {
            case 0 -> shuffle.write(destination, record, 0, record.length);
            case 1 -> shuffle.writeBatch(destination, new UnsafeBuffer(record), 0, record.length, 1);
            default -> {
                shuffle.begin(destination, record.length + (style % 4 - 2) * 10_000L)
                        .write(record);
                shuffle.commit();
            }
        }
    }

    /** Rank 1 writes for ever, and rank 0 reads. */
    static final class Endless {
        public static void main(String[] args) {
            int rank = Integer.parseInt(args[1]);
            long[] records = {0};
            try (Communicator world = Muster.group("endless")
                            .rank(rank)
                            .size(2)
                            .directory(Path.of(args[0]))
                            .join();
                    Shuffle shuffle = Shuffle.open(world, SMALL_BUDGET, (source, record) -> {
                        if (++records[0] == 10_000) {
                            System.out.println("reading");
                        }
                    })) {
                while (rank == 1) {
                    shuffle.write(0, new byte[100], 0, 100);
                }
                shuffle.finish();
            }
        }
    }
}
