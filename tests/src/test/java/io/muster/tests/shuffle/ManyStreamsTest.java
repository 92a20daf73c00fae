package io.muster.tests.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.RecordHandler;
import io.muster.shuffle.Shuffle;
import io.muster.tests.support.Background;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjIntConsumer;
import net.openhft.chronicle.bytes.BytesIn;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several shuffles on one join. Every stream is many times its budget. */
class ManyStreamsTest {
    private static final long BUDGET = 64 << 10;
    private static final int ROWS = 10_000;
    private static final byte[] ROW = new byte[100];

    @ParameterizedTest
    @CsvSource({"1, ''", "2, ''", "4, ''", "3, transport=tcp", "4, num-cliques=2", "2, progress=background"})
    void writersHandlersAndTakersRunAtOnce(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            long before = world.sharedBytesInUse();
            for (int seed = 0; seed < Integer.getInteger("shuffle.trials", 4); seed++) {
                ShuffleTrial.run(world, task -> Background.start(task::run), seed, 1000);
            }
            assertThat(world.sharedBytesInUse()).isLessThan(before + BUDGET);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void theSkewedSidesOfAJoinDoNotDeadlock(String settings) {
        Ranks.of(2).with(settings).run(world -> {
            Counter seen = new Counter();
            try (Shuffle left = Shuffle.open(world, BUDGET, seen);
                    Shuffle right = Shuffle.open(world, BUDGET, seen)) {
                writeRows(world.rank() == 0 ? left : right, 1 - world.rank());
                left.finish();
                right.finish();
            }
            assertThat(seen.records).isEqualTo(ROWS);
        });
    }

    @OnRanks(2)
    void aHandlerNeverRunsInOtherCalls(Communicator world) {
        Counter seen = new Counter();
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, seen)) {
            shuffle.write(1 - world.rank(), ROW, 0, ROW.length);
            // A write may run the handler, so no record leaves until both have written.
            world.barrier();
            shuffle.flush();
            for (int call = 0; call < 100; call++) {
                assertThat(world.allreduce(seen.records, Op.SUM)).isZero();
            }
            shuffle.finish();
        }
        assertThat(seen.records).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void aChainOfThreeDoesNotDeadlockWhileAllAreWrittenTo(String settings) {
        Ranks.of(3).with(settings).run(world -> {
            Counter seen = new Counter();
            try (Shuffle third = Shuffle.open(world, BUDGET, seen);
                    Shuffle second = Shuffle.open(world, BUDGET, forwardTo(third, world, 2));
                    Shuffle first = Shuffle.open(world, BUDGET, forwardTo(second, world, 2))) {
                for (int row = 0; row < ROWS; row++) {
                    (row % 3 == world.rank() ? third : row % 2 == 0 ? second : first).write(row % 3, ROW, 0, 100);
                }
                first.finish();
                second.finish();
                third.finish();
            }
            assertThat(world.allreduce(seen.records, Op.SUM)).isEqualTo(ROWS + 2 * ROWS + 4 * ROWS);
        });
    }

    @OnRanks(2)
    void aHandlerMayReuseTheArrayOfTheWriteThatIsWaiting(Communicator world) {
        BitSet seen = new BitSet();
        ByteBuffer row = ByteBuffer.allocate(100).order(ByteOrder.nativeOrder());
        ObjIntConsumer<Shuffle> emit =
                (shuffle, key) -> shuffle.write(0, row.putInt(0, key).array(), 0, 100);
        try (Shuffle second = Shuffle.open(world, BUDGET, (source, record) -> seen.set(record.readInt()));
                Shuffle first =
                        Shuffle.open(world, BUDGET, (source, record) -> emit.accept(second, record.readInt()))) {
            for (int key = world.rank(); key < 2 * ROWS; key += 2) {
                emit.accept(world.rank() == 0 ? second : first, key);
            }
            first.finish();
            second.finish();
        }
        assertThat(seen.cardinality()).isEqualTo(world.rank() == 0 ? 2 * ROWS : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void ranksThatOpenAShuffleServeOneThatIsStillWriting(String settings) {
        Ranks.of(3).with(settings).run(world -> {
            Counter seen = new Counter();
            try (Shuffle second = Shuffle.open(world, BUDGET, seen);
                    Shuffle first = Shuffle.open(world, BUDGET, forwardTo(second, world, 1))) {
                if (world.rank() == 2) writeRows(first, 0);
                try (Shuffle late = Shuffle.open(world, BUDGET, seen)) {
                    first.finish();
                    second.finish();
                    late.finish();
                }
            }
            assertThat(seen.records).isEqualTo(world.rank() == 1 ? ROWS : 0);
        });
    }

    @OnRanks(3)
    void noHandlerGetsARecordThatWasWrittenAfterAnOpenUntilThatHasReturned(Communicator world) {
        for (int round = 0; round < 50; round++) {
            Counter seen = new Counter();
            AtomicReference<Shuffle> later = new AtomicReference<>();
            try (Shuffle first = Shuffle.open(
                            world, BUDGET, (source, record) -> later.get().write(0, ROW, 0, 1));
                    Shuffle second = Shuffle.open(world, BUDGET, seen)) {
                later.set(second);
                first.write((world.rank() + 1) % 3, ROW, 0, 1);
                first.finish();
                second.finish();
            }
            assertThat(seen.records).isEqualTo(world.rank() == 0 ? 3 : 0);
        }
    }

    @OnRanks(1)
    void aThreadMayTakeWhatTheHandlersThatItRunsWrite(Communicator world) {
        try (Shuffle batches = Shuffle.builder(world).budget(BUDGET).open();
                Shuffle first = Shuffle.open(world, BUDGET, forwardTo(batches, world, 100))) {
            // They fit in one chunk, so the handler first runs in take.
            for (int row = 0; row < 20; row++) first.write(0, ROW, 0, 100);
            first.endWrites();
            batches.take().close();
            assertThat(batches.metrics().privateBytes()).isPositive();
            first.finish();
            batches.endWrites();
            for (int row = 1; row < 20 * 100; row++) batches.take().close();
            assertThat(batches.take()).isNull();
        }
    }

    @OnRanks(2)
    void aHandlerMustNotUseItsOwnShuffleWhichThenCanOnlyBeClosed(Communicator world) {
        AtomicReference<Shuffle> own = new AtomicReference<>();
        try (Shuffle shuffle =
                Shuffle.open(world, BUDGET, (source, record) -> own.get().write(0, ROW, 0, 1))) {
            own.set(shuffle);
            if (world.rank() == 0) {
                shuffle.write(1, ROW, 0, 1);
                assertThatThrownBy(shuffle::finish).isInstanceOf(PeerFailedException.class);
            } else {
                assertThatThrownBy(shuffle::finish).hasMessageContaining("must not use its own shuffle");
                assertThatThrownBy(shuffle::poll).hasMessageContaining("can only be closed");
            }
        }
    }

    @OnRanks(2)
    void ranksThatDisagreeAreAllRefused(Communicator world) {
        assertThatThrownBy(Shuffle.builder(world).name("side " + world.rank())::open)
                .hasMessageContaining("in the same order");
        assertThatThrownBy(Shuffle.builder(world).partitions(5 + world.rank())::open)
                .hasMessageContaining("partitions range from 5 to 6");
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, new Counter())) {
            shuffle.finish();
        }
    }

    private static void writeRows(Shuffle shuffle, int rank) {
        for (int row = 0; row < ROWS; row++) shuffle.write(rank, ROW, 0, ROW.length);
    }

    private static RecordHandler forwardTo(Shuffle next, Communicator world, int copies) {
        return (source, record) -> {
            for (int copy = 0; copy < copies; copy++) next.write((world.rank() + 1) % world.size(), ROW, 0, 100);
        };
    }

    private static final class Counter implements RecordHandler {
        long records;

        @Override
        public void onRecord(int source, BytesIn<?> record) {
            records++;
        }
    }
}
