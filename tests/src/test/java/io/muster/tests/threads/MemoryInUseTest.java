package io.muster.tests.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.EngineProbe;
import io.muster.MismatchException;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.View;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.tests.support.Background;
import io.muster.tests.support.Command;
import io.muster.tests.support.Holder;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryInUseTest {
    private static final int LARGE = 1 << 18;

    @ParameterizedTest
    @EnumSource(names = {"PRIVATE", "SHARED"})
    void spansThatAreClosedInAWaitLastUntilTheCallEnds(Holder holder) {
        CountDownLatch closed = new CountDownLatch(1);
        Ranks.of(2).run(world -> {
            long[] sums = new long[LARGE];
            if (world.rank() == 1) {
                assertThat(closed.await(1, TimeUnit.MINUTES)).isTrue();
                world.allreduce(Span.of(sums), Span.of(sums), Op.SUM);
                assertThat(sums).containsOnly(7);
                return;
            }
            long before = world.sharedBytesInUse();
            Span input = filled(holder.allocate(world, Type.LONG, LARGE), 7);
            Span output = holder.allocate(world, Type.LONG, LARGE);
            Background call = Background.start(() -> world.allreduce(input, output, Op.SUM))
                    .awaitWaiting();
            input.close();
            output.close();
            try (Span next = filled(world.allocateShared(Type.LONG, 2L * LARGE), 666)) {
                closed.countDown();
                call.join();
                assertThat(LongStream.range(0, next.count()).map(next::getLong).distinct())
                        .containsExactly(666L);
            }
            assertThat(world.sharedBytesInUse()).isEqualTo(before);
        });
    }

    /**
     * The op keeps the call inside the gate, where it holds no operand. The close must neither wait for it nor free.
     */
    @OnRanks(1)
    void aSpanThatIsClosedInACallThatNeverWaitsLastsToo(Communicator world) throws Exception {
        long before = world.sharedBytesInUse();
        Span input = filled(world.allocateShared(Type.LONG, 4096), 7);
        long[] sums = new long[4096];
        CompletableFuture<Void> inOp = new CompletableFuture<>();
        CompletableFuture<Void> closed = new CompletableFuture<>();
        Op waiting = Op.ofLongs((left, right) -> {
            inOp.complete(null);
            closed.orTimeout(1, TimeUnit.MINUTES).join();
            return left + right;
        });
        Background call = Background.start(() -> world.reduceLocal(input, Span.of(sums), waiting));
        inOp.get(1, TimeUnit.MINUTES);
        input.close();
        assertThat(world.sharedBytesInUse()).isGreaterThan(before);
        closed.complete(null);
        call.join();
        assertThat(sums).containsOnly(7);
        assertThat(world.sharedBytesInUse()).isEqualTo(before);
    }

    @Test
    void anInputThatIsClosedWhileTheCountsAreExchangedIsStillSent() {
        CountDownLatch closed = new CountDownLatch(1);
        Ranks.of(2).run(world -> {
            Span input = filled(world.allocateShared(Type.LONG, 3), 7 + world.rank());
            Background.Work call = () ->
                    assertThat(world.allgatherv(input).block(0).getLong(2)).isEqualTo(7);
            if (world.rank() == 0) {
                Background waiting = Background.start(call).awaitWaiting();
                input.close();
                closed.countDown();
                waiting.join();
            } else {
                assertThat(closed.await(1, TimeUnit.MINUTES)).isTrue();
                call.run();
            }
        });
    }

    @OnRanks(2)
    void viewsThatAreClosedInDifferentOrdersAreAMismatch(Communicator world) {
        List<View> views = List.of(
                world.bcastView(world.allocateShared(Type.LONG, 1), 0),
                world.bcastView(world.allocateShared(Type.LONG, 1), 0));
        assertThatThrownBy(views.get(world.rank())::close)
                .isInstanceOf(MismatchException.class)
                .hasMessageContaining("close their views in the same order");
    }

    @Test
    void aViewsCloseEndsWithTheGroupAndLeavesTheFirstExceptionFirst() {
        CountDownLatch viewing = new CountDownLatch(1);
        Ranks.of(2).run(world -> {
            View view = world.bcastView(Span.of(new long[1]), 0);
            if (world.rank() == 1) {
                assertThat(viewing.await(1, TimeUnit.MINUTES)).isTrue();
                world.abort("enough");
                return;
            }
            Background closing = Background.start(() -> {
                        try (view) {
                            throw new ArithmeticException("first");
                        }
                    })
                    .awaitWaiting();
            viewing.countDown();
            assertThatThrownBy(closing::join)
                    .isInstanceOfSatisfying(
                            ArithmeticException.class,
                            first -> assertThat(first.getSuppressed())
                                    .singleElement()
                                    .isInstanceOf(PeerFailedException.class));
        });
    }

    @OnRanks(1)
    void aViewThatARequestStillReadsStaysOpen(Communicator world) {
        View view = world.bcastView(filled(world.allocateShared(Type.LONG, LARGE), 7), 0);
        Request send = world.async().send(view.from(0), 0, 0);
        assertThatThrownBy(view::close)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("still reads");
        world.receive(Span.of(new long[LARGE]), 0, 0);
        send.await();
        view.close();
        assertThatThrownBy(() -> view.from(0)).hasMessageContaining("closed");
    }

    @OnRanks(1)
    void aFailureLetsGoOfTheOperandsOfCallsThatWillNeverEnd(Communicator world) {
        world.async().receive(Span.allocate(Type.LONG, 1), 0, 0);
        assertThat(EngineProbe.operationsThatHoldMemory(world)).isOne();
        world.abort("enough");
        assertThat(EngineProbe.operationsThatHoldMemory(world)).isZero();
    }

    /** Without their credit, the last send would wait for a receive, which comes only after it. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void messagesOnAClosedCommunicatorGiveTheirCreditBack(boolean closedFirst) {
        Ranks.of(1).run(world -> {
            Span data = Span.of(new long[1000]);
            for (int round = 0; round < 400; round++) {
                Communicator copy = world.dup();
                copy.send(data, 0, 0);
                if (!closedFirst) {
                    copy.probe(0, 0);
                }
                copy.close();
                world.send(data, 0, 1);
                world.receive(data, 0, 1);
            }
            assertThat(world.privateBytesInUse()).isZero();
        });
    }

    @Test
    @EnabledForJreRange(minVersion = 22)
    void anArenaCannotBeClosedUnderACallAndItsSpansThrowAfterwards() {
        Ranks.of(1).run(world -> {
            Class<?> arenas = Class.forName("java.lang.foreign.Arena");
            AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofShared").invoke(null);
            Object segment = arenas.getMethod("allocate", long.class).invoke(arena, 64L << 20);
            ByteBuffer buffer = (ByteBuffer) Class.forName("java.lang.foreign.MemorySegment")
                    .getMethod("asByteBuffer")
                    .invoke(segment);
            Span span = Span.of(buffer.order(ByteOrder.nativeOrder()), Type.LONG);
            ByteBuffer derived = span.asByteBuffer();
            Request receive = world.async().receive(span, 0, 0);
            assertThatThrownBy(arena::close).isInstanceOf(IllegalStateException.class);
            world.send(Span.of(new long[] {7}), 0, 0);
            receive.await();
            assertThat(span.getLong(0)).isEqualTo(7);
            arena.close();
            assertThat(span.isOpen()).isFalse();
            for (Runnable use : List.<Runnable>of(
                    () -> span.getLong(0),
                    () -> span.setLong(0, 1),
                    () -> span.copyFrom(Span.of(new long[1])),
                    () -> derived.get(0),
                    () -> world.bcast(span, 0),
                    () -> world.send(span, 0, 0),
                    () -> world.allgatherv(span))) {
                assertThatThrownBy(use::run)
                        .isInstanceOfAny(IllegalStateException.class, IllegalArgumentException.class)
                        .hasMessageContaining("closed");
            }
        });
    }

    @Test
    void forgottenSpansAreCollectedAndWhatCannotFitIsRefused() {
        Command.java(Forgetful.class).env("JAVA_TOOL_OPTIONS", "-Xmx64m").run().assertSuccess();
    }

    /** It makes too little garbage to cause a collection, and touches none of the pages. */
    public static final class Forgetful {
        public static void main(String[] args) {
            WeakReference<Span> first = new WeakReference<>(Span.allocate(Type.BYTE, 32 << 20));
            List<Span> kept = Stream.generate(() -> Span.allocate(Type.BYTE, 32 << 20))
                    .limit(8)
                    .toList();
            assertThat(first.refersTo(null)).isTrue();
            assertThatThrownBy(() -> Stream.generate(() -> Span.allocate(Type.BYTE, 256 << 20))
                            .limit(1 << 16)
                            .toList())
                    .isInstanceOf(MusterException.class)
                    .hasMessageContaining("Close the spans");
            assertThat(kept).allMatch(Span::isOpen);
        }
    }

    private static Span filled(Span span, long value) {
        LongStream.range(0, span.count()).forEach(index -> span.setLong(index, value));
        return span;
    }
}
