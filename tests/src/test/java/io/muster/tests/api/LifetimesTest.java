package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.View;
import io.muster.junit.OnRanks;
import java.util.stream.LongStream;

/** Orders of calls that are unusual but right. */
class LifetimesTest {
    @OnRanks(2)
    void aViewOutlivesItsCommunicator(Communicator world) throws InterruptedException {
        try (Span data = world.allocateShared(Type.LONG, 1)) {
            data.setLong(0, 7);
            View view;
            try (Communicator twin = world.dup()) {
                view = twin.bcastView(data, 0);
            }
            Thread.sleep(100L * world.rank());
            assertThat(view.from(0).getLong(0)).isEqualTo(7);
            view.close();
            data.setLong(0, 8);
        }
    }

    @OnRanks(1)
    void callsThatNeverWaitStillMoveARequest(Communicator world) {
        long[] received = new long[1 << 17];
        long[] sent = LongStream.rangeClosed(1, received.length).toArray();
        Request send = world.async().send(Span.of(sent), 0, 0);
        Request receive = world.async().receive(Span.of(received), 0, 0);
        for (int call = 0; call < 1000; call++) {
            world.barrier();
        }
        assertThat(received).isEqualTo(sent);
        Request.awaitAll(send, receive);
    }

    @OnRanks(value = 2, settings = "transport=tcp")
    void countsWithTheSameLastBlockGetTheirOwnAlgorithms(Communicator world) {
        for (long first : new long[] {0, 0, 0, 0, 0, 0, 1 << 17}) {
            long[] counts = {first, 1};
            Span all = Span.of(new long[(int) first + 1]);
            world.allgatherv(Span.of(new long[(int) counts[world.rank()]]), Blocks.of(all, counts));
        }
        assertThat(world.algorithmCounts().values()).containsExactlyInAnyOrder(6L, 1L);
    }
}
