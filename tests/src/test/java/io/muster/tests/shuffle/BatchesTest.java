package io.muster.tests.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Request;
import io.muster.Span;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleWriter;
import io.muster.tests.support.Background;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.agrona.BufferUtil;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest {
    private static final int BUDGET = 1 << 20;
    private static final int[] SIZES = {0, 1, 63, 64, 4097, BUDGET, 70_001, BUDGET - 1, 5, BUDGET / 2, BUDGET / 2 + 1};

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void batchesOfAnySizeUpToTheBudgetArriveAlignedAndInOrder(String settings) {
        Ranks.of(2).with(settings).run(world -> {
            long before = world.sharedBytesInUse();
            try (Shuffle shuffle = open(world)) {
                Background writer = Background.start(() -> {
                    try (ShuffleWriter out = shuffle.writer()) {
                        for (int size : SIZES) {
                            Span room = out.reserve(1 - world.rank(), size);
                            assertAligned(room);
                            room.copyFrom(Span.of(content(size)));
                            out.commit();
                        }
                    }
                    shuffle.endWrites();
                });
                for (int size : SIZES) {
                    try (Batch batch = shuffle.take()) {
                        assertThat(List.of(batch.source(), batch.partition()))
                                .containsExactly(1 - world.rank(), world.rank());
                        assertAligned(batch.data());
                        assertThat(bytesOf(batch)).isEqualTo(content(size));
                    }
                }
                assertThat(shuffle.take()).isNull();
                writer.join();
            }
            assertThat(world.sharedBytesInUse()).isEqualTo(before);
        });
    }

    @OnRanks(1)
    void aBatchIsReadWhereItWasWritten(Communicator world) {
        try (Shuffle shuffle = open(world)) {
            long written;
            try (ShuffleWriter out = shuffle.writer()) {
                written = addressOf(out.reserve(0, 1000));
                out.commit();
            }
            shuffle.endWrites();
            try (Batch batch = shuffle.take()) {
                assertThat(addressOf(batch.data())).isEqualTo(written);
            }
            assertThat(shuffle.take()).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void keptBatchesHoldTheirSenderBackUntilAnyThreadClosesOne(String settings) {
        Ranks.of(2).with(settings).run(world -> {
            try (Shuffle shuffle = open(world)) {
                if (world.rank() == 0) {
                    try (ShuffleWriter out = shuffle.writer()) {
                        for (int batch = 0; batch < 4; batch++) send(out, 1, BUDGET / 4);
                        while (shuffle.metrics().peers().get(1).bytesKept() < BUDGET) shuffle.await();
                        assertThat(out.tryReserve(1, 1)).isNull();
                        world.barrier();
                        send(out, 1, BUDGET / 4);
                    }
                    shuffle.endWrites();
                } else {
                    shuffle.endWrites();
                    List<Batch> kept = List.of(shuffle.take(), shuffle.take(), shuffle.take(), shuffle.take());
                    world.barrier();
                    Background.start(kept.get(2)::close).join();
                    shuffle.take().close();
                    assertThat(bytesOf(kept.get(3))).isEqualTo(content(BUDGET / 4));
                    kept.forEach(Batch::close);
                }
                assertThat(shuffle.take()).isNull();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "transport=tcp"})
    void batchesOutliveTheShuffleAndTheirSendersJoin(String settings) {
        CountDownLatch senderLeft = new CountDownLatch(1);
        Ranks.of(3).with(settings).run(world -> {
            List<Batch> kept = new ArrayList<>();
            try (Communicator pair = world.split(world.rank() == 0 ? 0 : 1, 0)) {
                try (Shuffle shuffle = open(world)) {
                    try (ShuffleWriter out = shuffle.writer()) {
                        for (int batch = 0; batch < 100 && world.rank() == 0; batch++) send(out, 1, 5000);
                    }
                    shuffle.endWrites();
                    for (Batch batch = shuffle.take(); batch != null; batch = shuffle.take()) kept.add(batch);
                }
                if (world.rank() == 0) {
                    world.close();
                    senderLeft.countDown();
                    return;
                }
                assertThat(senderLeft.await(1, TimeUnit.MINUTES)).isTrue();
                assertThat(kept).hasSize(world.rank() == 1 ? 100 : 0);
                for (Batch batch : kept) {
                    assertThat(bytesOf(batch)).isEqualTo(content(5000));
                    batch.close();
                }
                pair.barrier();
            }
        });
    }

    @OnRanks(1)
    void misuseThrows(Communicator world) {
        try (Shuffle shuffle = open(world)) {
            try (ShuffleWriter out = shuffle.writer()) {
                assertThatThrownBy(() -> out.reserve(0, BUDGET + 1)).hasMessageContainingAll("1048577", "1048576");
                Span room = out.reserve(0, 8);
                Request filling = world.async().receive(room, 0, 0);
                assertThatThrownBy(out::commit).hasMessageContaining("Await it first");
                world.send(Span.of(content(8)), 0, 0);
                filling.await();
                out.commit();
                assertThatThrownBy(() -> room.setByte(0, (byte) 1)).hasMessageContaining("closed");
            }
            assertThatThrownBy(shuffle::finish).hasMessageContaining("take() until it returns null");
            shuffle.endWrites();
            Batch batch = shuffle.take();
            assertThatThrownBy(() -> batch.data().setByte(0, (byte) 1)).isInstanceOf(RuntimeException.class);
            assertThat(bytesOf(batch)).isEqualTo(content(8));
            batch.close();
            assertThatThrownBy(() -> batch.data().getByte(0)).hasMessageContaining("closed");
            assertThat(shuffle.take()).isNull();
        }
        try (Shuffle handled = Shuffle.open(world, BUDGET, (source, record) -> {})) {
            assertThatThrownBy(handled::take).hasMessageContaining("has a handler");
            handled.finish();
        }
    }

    private static Shuffle open(Communicator world) {
        return Shuffle.builder(world).budget(BUDGET).open();
    }

    private static void send(ShuffleWriter out, int partition, int size) {
        out.reserve(partition, size).copyFrom(Span.of(content(size)));
        out.commit();
    }

    private static byte[] content(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private static byte[] bytesOf(Batch batch) {
        byte[] bytes = new byte[(int) batch.data().bytes()];
        Span.of(bytes).copyFrom(batch.data());
        return bytes;
    }

    private static void assertAligned(Span span) {
        if (span.bytes() > 0) assertThat(addressOf(span) % 64).isZero();
    }

    private static long addressOf(Span span) {
        return BufferUtil.address(span.asByteBuffer());
    }
}
