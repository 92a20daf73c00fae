package io.muster.tests.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import io.muster.tests.support.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WritersTest {
    private static final long BUDGET = 64 << 10;
    private static final byte[] ROW = new byte[100];

    @OnRanks(2)
    void ofTwoThreadsOnOneWriterEachRecordArrivesOrItsWriteThrows(Communicator world) throws Exception {
        AtomicLong balance = new AtomicLong();
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, (source, record) -> balance.decrementAndGet())) {
            Background.Work writer = () -> {
                for (int index = 0; index < 50_000; index++) {
                    try {
                        shuffle.write(1, ROW, 0, 16);
                        balance.incrementAndGet();
                    } catch (IllegalStateException refused) {
                        assertThat(refused).hasMessageContaining("another thread");
                    }
                }
            };
            if (world.rank() == 0) {
                for (Background thread : List.of(Background.start(writer), Background.start(writer))) thread.join();
                assertThat(balance).hasPositiveValue();
            }
            shuffle.finish();
        }
        assertThat(world.allreduce(balance.get(), Op.SUM)).isZero();
    }

    @Test
    void aSecondThreadCannotTouchARecordThatIsBegun() {
        assertThat(longsFrom(out -> {
                    out.begin(0, 16).writeLong(1);
                    Background.start(() -> {
                                assertThatIllegalStateException().isThrownBy(() -> out.begin(0, 8));
                                assertThatIllegalStateException().isThrownBy(out::commit);
                                assertThatIllegalStateException().isThrownBy(out::abandon);
                                assertThatIllegalStateException().isThrownBy(out::close);
                            })
                            .join();
                    out.commit();
                    Background.start(() -> writeLong(out, 2)).join();
                    writeLong(out, 3);
                }))
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void anAbandonedRecordOrBatchLeavesNothing() {
        assertThat(longsFrom(out -> {
                    writeLong(out, 1);
                    for (int round = 0; round < 10; round++) {
                        out.begin(0, BUDGET * round).writePosition(round);
                        out.abandon();
                        out.reserve(0, BUDGET);
                        out.abandon();
                    }
                    assertThatIllegalStateException().isThrownBy(out::abandon);
                    writeLong(out, 2);
                }))
                .containsExactly(1L, 2L);
    }

    @Test
    void closingInTheMiddleOfARecordThrowsAndKeepsThoseBefore() {
        assertThat(longsFrom(out -> {
                    writeLong(out, 1);
                    out.begin(0, 8).writeLong(2);
                    assertThatThrownBy(out::close).hasMessageContaining("not committed");
                    assertThatThrownBy(() -> writeLong(out, 3)).hasMessageContaining("writer is closed");
                }))
                .containsExactly(1L);
    }

    @OnRanks(1)
    void aSecondThreadIsRefusedWhileTheFirstWaitsForRoom(Communicator world) throws Exception {
        try (Shuffle shuffle = Shuffle.builder(world).budget(BUDGET).open()) {
            try (ShuffleWriter out = shuffle.writer()) {
                out.reserve(0, BUDGET);
                out.commit();
                Background waiting = Background.start(() -> writeLong(out, 1)).awaitWaiting();
                assertThatThrownBy(() -> writeLong(out, 2)).hasMessageContaining("another thread");
                shuffle.take().close();
                waiting.join();
            }
            shuffle.endWrites();
            try (Batch batch = shuffle.take()) {
                assertThat(batch.data().getByte(0)).isOne();
            }
            assertThat(shuffle.take()).isNull();
        }
    }

    @OnRanks(1)
    void writesEndOnlyOnceAllWritersAreClosed(Communicator world) {
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, (source, record) -> {})) {
            try (ShuffleWriter out = shuffle.writer()) {
                assertThatThrownBy(shuffle::finish).hasMessageContaining("1 open writer");
                writeLong(out, 1);
            }
            shuffle.finish();
            assertThat(shuffle.metrics().peers().get(0).recordsReceived()).isOne();
            assertThatThrownBy(shuffle::writer).hasMessageContaining("ended its writes");
        }
    }

    /** Each would hold a chunk open, and there are more of them than the budget has chunks. */
    @OnRanks(1)
    void idleWritersDoNotHoldTheBudget(Communicator world) {
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, (source, record) -> {})) {
            List<ShuffleWriter> writers = new ArrayList<>();
            for (int index = 0; index < 200; index++) {
                writers.add(shuffle.writer());
                writeLong(writers.get(index), index);
            }
            assertThat(shuffle.metrics().peers().get(0).recordsSent()).isPositive();
            writers.forEach(ShuffleWriter::close);
            shuffle.finish();
            assertThat(shuffle.metrics().peers().get(0).recordsReceived()).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void tenThousandPartitionsFitASmallBudget(String settings) {
        int partitions = 10_000;
        Ranks.of(3).with(settings).run(world -> {
            int[] counts = new int[partitions];
            try (Shuffle shuffle = Shuffle.builder(world)
                    .budget(BUDGET)
                    .partitions(partitions)
                    .onRecord(
                            (source, partition, record) -> counts[partition] += record.readLong() == partition ? 1 : 99)
                    .open()) {
                try (ShuffleWriter out = shuffle.writer()) {
                    for (int index = 0; index < 5 * partitions; index++) {
                        out.begin(index % partitions, 8).writeLong(index % partitions);
                        out.commit();
                    }
                    assertThatThrownBy(() -> out.begin(partitions, 8)).hasMessageContaining("from 0 to 9999");
                }
                shuffle.finish();
                assertThat(shuffle.metrics().sharedBytes() + shuffle.metrics().privateBytes())
                        .isLessThanOrEqualTo(BUDGET);
            }
            for (int partition = 0; partition < partitions; partition++) {
                assertThat(counts[partition]).isEqualTo(partition % 3 == world.rank() ? 15 : 0);
            }
        });
    }

    private interface Script {
        void run(ShuffleWriter out) throws Exception;
    }

    private static List<Long> longsFrom(Script script) {
        List<Long> received = new ArrayList<>();
        Ranks.of(1).run(world -> {
            try (Shuffle shuffle = Shuffle.open(world, BUDGET, (source, record) -> received.add(record.readLong()))) {
                try (ShuffleWriter out = shuffle.writer()) {
                    script.run(out);
                }
                shuffle.finish();
            }
        });
        return received;
    }

    private static void writeLong(ShuffleWriter out, long value) {
        out.begin(0, 8).writeLong(value);
        out.commit();
    }
}
