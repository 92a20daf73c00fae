package io.muster.tests.api;

import static io.muster.Communicator.ANY_SOURCE;
import static io.muster.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Status;
import io.muster.Type;
import io.muster.junit.Ranks;
import io.muster.tests.support.Holder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"auto", "tcp"})
record MessagesTest(String transport) {
    private static final int LARGE = 1 << 19;

    /**
     * Past the credit the sends are offers, so this fills all four tables: posted, unexpected, offered and accepted.
     */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void manyMessagesMatchInTheOppositeOrder(boolean receivesFirst) {
        int count = 20_000;
        ranks(2).run(world -> {
            long[] values = LongStream.range(0, count)
                    .map(tag -> world.rank() == 0 ? tag : -1)
                    .toArray();
            Request[] requests = new Request[count];
            if (receivesFirst == (world.rank() == 0)) {
                world.barrier();
            }
            for (int nth = 0; nth < count; nth++) {
                int tag = world.rank() == 0 ? nth : count - 1 - nth;
                Span value = Span.of(values).slice(tag, 1);
                requests[nth] = world.rank() == 0
                        ? world.async().send(value, 1, tag)
                        : world.async().receive(value, 0, tag);
            }
            if (receivesFirst != (world.rank() == 0)) {
                world.barrier();
            }
            Request.awaitAll(requests);
            assertThat(values).isEqualTo(LongStream.range(0, count).toArray());
        });
    }

    @Test
    void messagesOfOneSenderKeepTheirOrderWhateverTheirSize() {
        int messages = 150;
        ranks(3).run(world -> {
            if (world.rank() > 0) {
                Request[] sends = new Request[messages];
                Arrays.setAll(sends, i -> world.async().send(Span.of(numbered(i)), 0, i % 3));
                Request.awaitAll(sends);
                return;
            }
            int[] next = new int[3];
            long[] room = new long[1 << 15];
            for (int i = 0; i < 2 * messages; i++) {
                Status status = world.receive(Span.of(room), ANY_SOURCE, ANY_TAG);
                int number = next[status.source()]++;
                assertThat(status.tag()).isEqualTo(number % 3);
                assertThat(Arrays.copyOf(room, (int) status.count(Type.LONG))).isEqualTo(numbered(number));
            }
        });
    }

    @Test
    void tagsAndCommunicatorsPickMessagesOutOfOrder() {
        ranks(2).run(world -> {
            try (Communicator twin = world.dup()) {
                int peer = 1 - world.rank();
                Request[] sends = {
                    twin.async().send(Span.of(new long[] {30}), peer, 2),
                    world.async().send(Span.of(new long[] {10}), peer, 1),
                    world.async().send(Span.of(new long[] {20}), peer, 2)
                };
                assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
                long[] got = new long[3];
                world.receive(Span.of(got).slice(0, 1), peer, 2);
                world.receive(Span.of(got).slice(1, 1), ANY_SOURCE, ANY_TAG);
                twin.receive(Span.of(got).slice(2, 1), peer, ANY_TAG);
                Request.awaitAll(sends);
                assertThat(got).containsExactly(20, 10, 30);
            }
        });
    }

    @Test
    void aRingOfSendrecvMovesEveryKindOfMemory() {
        for (int size : new int[] {1, 3}) {
            ranks(size).run(world -> {
                int next = (world.rank() + 1) % size;
                int previous = (world.rank() + size - 1) % size;
                for (Holder holder : Holder.values()) {
                    for (int count : new int[] {1, LARGE}) {
                        try (Span out = holder.allocate(world, Type.LONG, count);
                                Span in = holder.allocate(world, Type.LONG, count)) {
                            out.setLong(count - 1, 100 + world.rank());
                            Status expected = world.sendrecv(out, next, 4, in, previous, 4);
                            assertThat(expected)
                                    .extracting(Status::source, Status::tag, Status::bytes)
                                    .containsExactly(previous, 4, 8L * count);
                            assertThat(in.getLong(count - 1)).isEqualTo(100 + previous);
                            assertThat(world.async()
                                            .sendrecv(in, next, 4, out, ANY_SOURCE, 4)
                                            .await()
                                            .status())
                                    .isEqualTo(expected);
                            assertThat(out.getLong(count - 1)).isEqualTo(100 + (previous + size - 1) % size);
                        }
                    }
                }
            });
        }
    }

    @Test
    void aProbeDescribesAMessageAndLeavesIt() {
        ranks(2).run(world -> {
            assertThat(world.tryProbe(ANY_SOURCE, ANY_TAG)).isEmpty();
            world.barrier();
            for (int count : new int[] {0, 3, LARGE}) {
                if (world.rank() == 1) {
                    world.send(Span.of(new int[count]), 0, 9);
                } else {
                    Status status = world.probe(ANY_SOURCE, 9);
                    assertThat(status).hasToString(4L * count + " bytes from rank 1 with tag 9");
                    assertThat(world.tryProbe(1, ANY_TAG)).contains(status);
                    assertThat(world.tryProbe(1, 8)).isEmpty();
                    assertThat(world.receive(Span.of(new int[count]), 1, 9)).isEqualTo(status);
                }
            }
        });
    }

    @Test
    void aSynchronousSendWaitsForItsReceive() {
        ranks(2).run(world -> {
            int peer = 1 - world.rank();
            Request send = world.async().sendSynchronous(Span.of(new long[] {7}), peer, 0);
            world.probe(peer, 0);
            world.barrier();
            assertThat(send.test()).isFalse();
            world.barrier();
            long[] got = new long[1];
            world.receive(Span.of(got), peer, 0);
            send.await();
            assertThat(got).containsExactly(7);
        });
    }

    @Test
    void anUnreceivedLargeSendBlocksNoCollective() {
        ranks(2).run(world -> {
            long[] sent = LongStream.range(0, LARGE).toArray();
            Request send = world.async().send(Span.of(sent), 1 - world.rank(), 0);
            world.barrier();
            long[] got = world.rank() == 0 ? sent.clone() : new long[LARGE];
            world.bcast(Span.of(got), 0);
            assertThat(got).isEqualTo(sent);
            Arrays.fill(got, 0);
            world.receive(Span.of(got), 1 - world.rank(), 0);
            send.await();
            assertThat(got).isEqualTo(sent);
        });
    }

    /** A send that has completed without a receive is held by Muster, so few may do so. */
    @Test
    void unexpectedMessagesTakeBoundedMemory() {
        int messages = 2500;
        ranks(2).run(world -> {
            Span kibibyte = Span.of(new byte[1024]);
            Request[] sends = new Request[world.rank() == 0 ? messages : 0];
            Arrays.setAll(sends, i -> world.async().send(kibibyte, 1, i));
            world.barrier();
            world.barrier();
            assertThat(Arrays.stream(sends).filter(Request::test).count()).isLessThan(messages / 2);
            world.barrier();
            if (world.rank() == 1) {
                world.receive(kibibyte, 0, messages - 1);
                for (int i = 0; i < messages - 1; i++) {
                    assertThat(world.receive(kibibyte, 0, ANY_TAG).tag()).isEqualTo(i);
                }
            }
            Request.awaitAll(sends);
        });
    }

    @Test
    void onlyAnUnmatchedReceiveCanBeCancelled() {
        ranks(2).run(world -> {
            int peer = 1 - world.rank();
            long[] got = new long[1];
            Request cancelled = world.async().receive(Span.of(new long[1]), peer, 0);
            Request kept = world.async().receive(Span.of(got), peer, 0);
            assertThat(cancelled.cancel()).isTrue();
            assertThat(cancelled.test()).isTrue();
            assertThatThrownBy(cancelled::status).isInstanceOf(IllegalStateException.class);
            world.barrier();
            world.send(Span.of(new long[] {5}), peer, 0);
            assertThat(kept.await().cancel()).isFalse();
            assertThat(got).containsExactly(5);
        });
    }

    @Test
    void aMessageLongerThanItsReceiveIsAMismatch() {
        ranks(2).run(world -> {
            if (world.rank() == 0) {
                world.send(Span.of(new long[] {1, 2, 3}), 1, 0);
            } else {
                long[] room = new long[3];
                assertThatThrownBy(() -> world.receive(Span.of(room).slice(0, 2), 0, 0))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContainingAll("24", "16");
                assertThat(room[2]).isZero();
            }
        });
    }

    private Ranks ranks(int size) {
        return Ranks.of(size).set("transport", transport);
    }

    private static long[] numbered(int number) {
        Random random = new Random(number * 7919L);
        return random.longs(random.nextInt(1 << random.nextInt(16))).toArray();
    }
}
