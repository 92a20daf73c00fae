package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.EngineProbe;
import io.muster.Request;
import io.muster.Span;
import io.muster.Status;
import io.muster.Type;
import io.muster.junit.Ranks;
import io.muster.tests.support.SampleCall;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A short call whose peers are ready is found in the cache, is eager, and is never queued. */
class EndingAtOnceTest {
    private static final String FLAT = "barrier.algorithm=slots bcast.algorithm=release_gather"
            + " reduce.algorithm=release_gather allreduce.algorithm=release_gather";

    private enum Style {
        BLOCKING,
        ASYNC,
        PERSISTENT
    }

    @ParameterizedTest
    @CsvSource({"2, 1", "2, 512", "3, 1", "8, 1", "8, 100", "9, 1", "33, 3"})
    void everyCollectiveDoesInEveryStyle(int size, int count) {
        CyclicBarrier othersHaveStarted = new CyclicBarrier(size);
        // The rules take trees for many ranks, and there the ranks in between must run to pass a call on.
        Ranks flat = size <= 8 ? Ranks.of(size) : Ranks.of(size).with(FLAT);
        flat.run(world -> {
            for (SampleCall call : SampleCall.all(world, count, 0)) {
                call.blocking().run();
                for (int last : new int[] {0, size - 1}) {
                    // This plan has two steps.
                    if (call.name().equals("alltoallv in place")) {
                        continue;
                    }
                    for (Style style : Style.values()) {
                        Request early =
                                world.rank() == last ? null : call.nonblocking().apply(world.async());
                        othersHaveStarted.await(1, TimeUnit.MINUTES);
                        if (early == null) {
                            assertAtOnce(world, style + " " + call.name(), () -> make(world, call, style));
                        } else {
                            early.await();
                        }
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void everyRankOfATreeDoesOnceThoseBeforeItHave(Style style) {
        CyclicBarrier turns = new CyclicBarrier(7);
        Ranks.of(7).set("bcast.algorithm", "release_gather:radix=2").run(world -> {
            Span data = Span.of(new long[] {world.rank() + 1});
            SampleCall bcast = new SampleCall("bcast", () -> world.bcast(data, 0), calls -> calls.bcast(data, 0));
            bcast.blocking().run();
            for (int turn = 0; turn < world.size(); turn++) {
                turns.await(1, TimeUnit.MINUTES);
                if (turn == world.rank()) assertAtOnce(world, "bcast", () -> make(world, bcast, style));
            }
            assertThat(data.getLong(0)).isOne();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2000})
    void aMessageGoesStraightIntoThePipeAndStraightOut(int count) {
        Ranks.of(1).run(world -> {
            long[] received = new long[count + 1];
            // Too few for credit to come back, whose frame would lie in the way of one receive.
            for (int tag = 0; tag < 5; tag++) {
                long[] sent = LongStream.range(tag, tag + count).toArray();
                int each = tag;
                assertAtOnce(world, "messages", () -> {
                    world.send(Span.of(sent), 0, each);
                    world.async().send(Span.of(sent), 0, each).await();
                    assertThat(world.privateBytesInUse()).isZero();
                    assertThat(world.receive(Span.of(received), 0, each).count(Type.LONG))
                            .isEqualTo(count);
                    Status status = world.async()
                            .receive(Span.of(received), 0, each)
                            .await()
                            .status();
                    assertThat(List.of(status.source(), status.tag())).containsExactly(0, each);
                    world.sendrecv(Span.of(sent), 0, each, Span.of(received), 0, each);
                });
                assertThat(Arrays.copyOf(received, count)).isEqualTo(sent);
            }
        });
    }

    private static void assertAtOnce(Communicator world, String name, Runnable call) {
        long stalls = EngineProbe.stalls(world);
        EngineProbe.assertEager(world, name, call);
        assertThat(EngineProbe.stalls(world) - stalls).as("stalls of %s", name).isZero();
    }

    private static void make(Communicator world, SampleCall call, Style style) {
        switch (style) {
            case BLOCKING -> call.blocking().run();
            case ASYNC -> call.nonblocking().apply(world.async()).await();
            case PERSISTENT ->
                call.nonblocking().apply(world.persistent()).start().await();
        }
    }
}
