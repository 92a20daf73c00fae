package io.muster.tests.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import io.muster.View;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.Background;
import io.muster.tests.support.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Sleeps have no time limit here, so that a lost wake-up is a hang. */
@ParameterizedClass
@ValueSource(strings = {"auto", "tcp"})
record ConcurrentCallsTest(String transport) {
    @Test
    void listenersAndAProberDoNotHoldUpSendersOrCollectives() {
        ranks(2).run(world -> {
            long[] got = new long[20];
            List<Background> waiting = new ArrayList<>();
            for (int tag = 0; tag < got.length; tag++) {
                int own = tag;
                int source = tag % 2 == 0 ? Communicator.ANY_SOURCE : 1 - world.rank();
                waiting.add(Background.start(() -> world.receive(Span.of(got).slice(own, 1), source, own))
                        .awaitWaiting());
            }
            waiting.add(Background.start(() -> assertThat(
                                    world.probe(1 - world.rank(), 99).bytes())
                            .isZero())
                    .awaitWaiting());
            // All but the driver park. On its way there, each may poll once in the sleeping driver's place.
            Background.until(() ->
                    waiting.stream().filter(each -> isParked(each.thread())).count() == got.length);
            assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(2);
            world.send(Span.EMPTY, 1 - world.rank(), 99);
            // In the order of the waits, so that each driver hands over.
            for (int tag = 0; tag < got.length; tag++) {
                world.send(Span.of(new long[] {tag + 1}), 1 - world.rank(), tag);
                waiting.get(tag).join();
            }
            waiting.get(got.length).join();
            assertThat(got).isEqualTo(LongStream.rangeClosed(1, got.length).toArray());
        });
    }

    @Test
    void eachThreadMakesCallsOfAllSizesOnItsOwnDup() {
        ranks(3).run(world -> {
            List<Background> threads = new ArrayList<>();
            for (int each = 0; each < 3; each++) {
                Communicator own = world.dup();
                Random random = new Random(each);
                threads.add(Background.start(() -> {
                    for (int round = 0; round < 60; round++) {
                        Collective collective = Collective.values()[round % Collective.values().length];
                        Trial.random(random, collective, own.size(), round % 10 == 0 ? 20_000 : 3)
                                .check(own);
                    }
                }));
            }
            for (Background thread : threads) {
                thread.join();
            }
        });
    }

    @Test
    void aCollectiveBesideABlockingOneIsRefusedAndTouchesNothing() {
        CountDownLatch refused = new CountDownLatch(1);
        ranks(2).run(world -> {
            View view = world.bcastView(Span.of(new long[] {5}), 0);
            if (world.rank() == 1) {
                assertThat(refused.await(1, TimeUnit.MINUTES)).isTrue();
                assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(2);
            } else {
                Background first = Background.start(
                                () -> assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(2))
                        .awaitWaiting();
                for (Runnable call : List.<Runnable>of(
                        () -> world.allreduce(1000L, Op.SUM), world.async()::barrier, world::dup, view::close)) {
                    assertThatThrownBy(call::run)
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("dup()");
                }
                refused.countDown();
                first.join();
            }
            assertThat(view.from(0).getLong(0)).isEqualTo(5);
            view.close();
        });
    }

    @Test
    void anotherThreadMayCancelAnAwaitedReceiveOrSendToItsOwnRank() {
        ranks(1).run(world -> {
            Request receive = world.async().receive(Span.EMPTY, 0, 1);
            Background listener =
                    Background.start(() -> world.receive(Span.EMPTY, 0, 2)).awaitWaiting();
            Background waiter = Background.start(receive::await).awaitWaiting();
            assertThat(receive.cancel()).isTrue();
            waiter.join();
            world.send(Span.EMPTY, 0, 2);
            listener.join();
        });
    }

    @Test
    void aFailureOrAnInterruptEndsEveryThreadsWait() {
        ranks(1).run(world -> {
            List<Background> threads = IntStream.range(0, 4)
                    .mapToObj(tag -> Background.start(() -> world.receive(Span.EMPTY, 0, tag))
                            .awaitWaiting())
                    .toList();
            threads.get(2).thread().interrupt();
            for (Background thread : threads) {
                assertThatThrownBy(thread::join)
                        .isInstanceOf(MusterException.class)
                        .hasMessageContaining("interrupted");
            }
        });
    }

    @Test
    void closingACommunicatorThatAnotherThreadHasFinishedWithDoesNoHarm() {
        ranks(2).run(world -> {
            Communicator copy = world.dup();
            if (world.rank() == 0) {
                Request started = copy.async().barrier();
                Background.start(copy::close).join();
                Background awaiting = Background.start(started::await).awaitWaiting();
                world.send(Span.EMPTY, 1, 0);
                awaiting.join();
            } else {
                world.receive(Span.EMPTY, 0, 0);
                copy.barrier();
            }
            assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void inTheBackgroundAStartedCallEndsWhileItsRankDoesOtherThings() {
        CountDownLatch received = new CountDownLatch(1);
        ranks(2).set("progress", "background").run(world -> {
            long[] data = LongStream.range(0, 1 << 17)
                    .map(value -> value * (1 - world.rank()))
                    .toArray();
            if (world.rank() == 0) {
                Request send = world.async().send(Span.of(data), 1, 0);
                assertThat(received.await(1, TimeUnit.MINUTES)).isTrue();
                send.await();
                Thread progress = progressThreads().stream()
                        .filter(thread -> thread.getName().endsWith("-0"))
                        .findFirst()
                        .orElseThrow();
                Background.until(() -> progress.getState() != Thread.State.RUNNABLE);
            } else {
                world.receive(Span.of(data), 0, 0);
                received.countDown();
                assertThat(data).isEqualTo(LongStream.range(0, data.length).toArray());
            }
        });
        Background.until(() -> progressThreads().isEmpty());
    }

    @Test
    void futuresCompleteWithoutAnAwaitThoughACallbackBlocks() {
        ranks(2).run(world -> {
            int other = 1 - world.rank();
            long[] sums = {world.rank() + 1};
            CompletableFuture<Void> gate = new CompletableFuture<>();
            Request receive = world.async().receive(Span.of(new long[2]), Communicator.ANY_SOURCE, 3);
            CompletableFuture<Void> slow = receive.toCompletableFuture().thenRun(gate::join);
            CompletableFuture<Void> tooLong =
                    world.async().receive(Span.EMPTY, other, 4).toCompletableFuture();
            world.barrier();
            world.send(Span.of(new long[1]), other, 3);
            world.send(Span.of(new long[1]), other, 4);
            assertThatThrownBy(() -> tooLong.get(1, TimeUnit.MINUTES)).hasCauseInstanceOf(MismatchException.class);
            world.async()
                    .allreduce(Span.of(sums), Span.of(sums), Op.SUM)
                    .toCompletableFuture()
                    .get(1, TimeUnit.MINUTES);
            assertThat(sums).containsExactly(3);
            assertThat(slow).isNotDone();
            gate.complete(null);
            slow.get(1, TimeUnit.MINUTES);
            assertThat(receive.status().toString()).isEqualTo("8 bytes from rank " + other + " with tag 3");
        });
    }

    @Test
    void aFutureFailsWithItsGroupOrItsJoin() {
        CompletableFuture<CompletableFuture<Void>> pending = new CompletableFuture<>();
        ranks(2).run(world -> {
            if (world.rank() == 0) {
                pending.complete(world.async().barrier().toCompletableFuture());
                assertThatThrownBy(() -> pending.join().get(1, TimeUnit.MINUTES))
                        .hasCauseInstanceOf(PeerFailedException.class);
            } else {
                pending.get(1, TimeUnit.MINUTES);
                world.abort("enough");
            }
        });
        CompletableFuture<Void> orphan = ranks(1).call(
                        world -> world.async().receive(Span.EMPTY, 0, 0).toCompletableFuture())
                .get(0);
        assertThatThrownBy(() -> orphan.get(1, TimeUnit.MINUTES)).hasMessageContaining("closed");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void moreVirtualThreadsWaitThanThereAreCarriers() {
        ranks(2).run(world -> {
            ExecutorService virtual = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
            long[] got = new long[1000];
            CountDownLatch started = new CountDownLatch(got.length);
            List<Future<?>> receives = IntStream.range(0, got.length)
                    .<Future<?>>mapToObj(tag -> virtual.submit(() -> {
                        started.countDown();
                        world.receive(Span.of(got).slice(tag, 1), 1 - world.rank(), tag);
                    }))
                    .toList();
            assertThat(started.await(1, TimeUnit.MINUTES)).isTrue();
            world.barrier();
            for (int tag = got.length - 1; tag >= 0; tag--) {
                world.send(Span.of(new long[] {tag}), 1 - world.rank(), tag);
            }
            for (Future<?> receive : receives) {
                receive.get(1, TimeUnit.MINUTES);
            }
            assertThat(got).isEqualTo(LongStream.range(0, got.length).toArray());
        });
    }

    private static boolean isParked(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && blocker.getClass().getSimpleName().equals("Driver");
    }

    private static List<Thread> progressThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("muster-progress-"))
                .toList();
    }

    private Ranks ranks(int size) {
        return Ranks.of(size)
                .set("transport", transport)
                .set("longest-sleep", "1h")
                .within(Duration.ofMinutes(2));
    }
}
