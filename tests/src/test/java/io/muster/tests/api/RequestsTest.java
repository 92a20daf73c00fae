package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.Ranks;
import io.muster.tests.support.Holder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"transport=auto", "num-cliques=2"})
record RequestsTest(String settings) {
    private static final int LARGE = 1 << 18;

    @Test
    void manyMayBeInFlightAndBeAwaitedInAnyOrder() {
        ranks().run(world -> {
            long[][] values = new long[40][];
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < values.length; i++) {
                values[i] = filled(i % 8 == 0 ? LARGE : 3, i + world.rank());
                requests.add(world.async().allreduce(Span.of(values[i]), Span.of(values[i]), Op.SUM));
            }
            assertThat(world.allreduce(world.rank(), Op.MAX)).isEqualTo(2);
            Collections.shuffle(requests, new Random(world.rank()));
            requests.forEach(Request::await);
            for (int i = 0; i < values.length; i++) {
                assertThat(values[i]).isEqualTo(filled(values[i].length, 3L * i + 3));
            }
        });
    }

    @Test
    void twoCommunicatorsMayBeCalledInOppositeOrders() {
        ranks().run(world -> {
            try (Communicator twin = world.dup()) {
                for (int round = 0; round < 8; round++) {
                    long[] a = filled(LARGE, world.rank());
                    long[] b = filled(LARGE, world.rank());
                    Request onWorld = world.persistent().allreduce(Span.of(a), Span.of(a), Op.SUM);
                    Request onTwin = twin.persistent().bcast(Span.of(b), 2);
                    (world.rank() == 0 ? onWorld : onTwin).start();
                    (world.rank() == 0 ? onTwin : onWorld).start().await();
                    Request.awaitAll(onWorld, onTwin);
                    assertThat(a).isEqualTo(filled(LARGE, 3));
                    assertThat(b).isEqualTo(filled(LARGE, 2));
                }
            }
        });
    }

    @Test
    void awaitAnyReportsEachRequestOnceAsItEnds() {
        ranks().run(world -> {
            Span word = Span.of(new long[1]);
            if (world.rank() > 0) {
                world.receive(word, 0, 0);
                world.send(word, 0, 1);
                return;
            }
            Request[] replies = {
                world.async().receive(Span.of(new long[1]), 1, 1), world.async().receive(Span.of(new long[1]), 2, 1)
            };
            assertThat(Request.testAny(replies)).isEqualTo(Request.NONE);
            world.send(word, 2, 0);
            assertThat(Request.awaitAny(replies)).isEqualTo(1);
            assertThat(Request.testAll(replies)).isFalse();
            world.send(word, 1, 0);
            assertThat(Request.awaitAny(replies)).isZero();
            assertThat(Request.awaitAny(replies)).isEqualTo(Request.NONE);
            assertThat(Request.testAll(replies)).isTrue();
            assertThat(replies[1].status().source()).isEqualTo(2);
        });
    }

    @Test
    void dataArrivesThoughItsSpanAndRequestWereDroppedOrClosed() {
        ranks().run(world -> {
            for (Holder holder : List.of(Holder.DIRECT_BUFFER, Holder.PRIVATE, Holder.SHARED)) {
                long[] got = new long[LARGE];
                if (world.rank() == 0) {
                    sendAndForget(world, holder);
                    System.gc();
                }
                world.barrier();
                if (world.rank() > 0) {
                    world.receive(Span.of(got), 0, 0);
                    assertThat(got).isEqualTo(filled(LARGE, 42));
                }
                world.barrier();
            }
        });
    }

    @Test
    void aPersistentRequestReadsItsCountsAtEachStart() {
        ranks().run(world -> {
            long[] counts = new long[3];
            long[] output = new long[6];
            Span input = Span.of(filled(6, world.rank() + 1));
            Request request =
                    world.persistent().alltoallv(Blocks.of(input, counts), Blocks.of(Span.of(output), counts));
            assertThat(request.test()).isTrue();
            Arrays.fill(counts, 1);
            request.start();
            assertThatIllegalStateException().isThrownBy(request::start);
            request.await();
            assertThat(output).containsExactly(1, 2, 3, 0, 0, 0);
            Arrays.fill(counts, 3);
            assertThatIllegalArgumentException().isThrownBy(() -> {
                counts[0] = -1;
                request.start();
            });
            Arrays.fill(counts, 2);
            request.start().await();
            assertThat(output).containsExactly(1, 1, 2, 2, 3, 3);
        });
    }

    private static void sendAndForget(Communicator world, Holder holder) {
        for (int peer = 1; peer < world.size(); peer++) {
            Span span = holder.allocate(world, Type.LONG, LARGE);
            span.copyFrom(Span.of(filled(LARGE, 42)));
            world.async().send(span, peer, 0);
            if (peer == 1) {
                span.close();
            }
        }
    }

    private Ranks ranks() {
        return Ranks.of(3).with(settings);
    }

    private static long[] filled(int count, long value) {
        long[] values = new long[count];
        Arrays.fill(values, value);
        return values;
    }
}
