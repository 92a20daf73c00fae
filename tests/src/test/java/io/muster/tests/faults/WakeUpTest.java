package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Each kind of event wakes a rank that is asleep. Sleeps last an hour, so a lost wake-up runs into the deadline. Rank 0
 * is the sleeper, and rank 1 acts only once it has seen it sleep.
 */
class WakeUpTest {
    private static final Duration DEADLINE = Duration.ofSeconds(30);
    private static final int TAG = 7;

    /** Numbers of longs. A large message is far more than slots, pipes and credits hold. */
    private static final int SMALL = 1;

    private static final int MEDIUM = (32 << 10) / Long.BYTES;
    private static final int LARGE = (4 << 20) / Long.BYTES;

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void bcastData(Wiring wiring) {
        run(wiring, 2, (world, scene) -> {
            scene.play(world, () -> bcast(world, SMALL, 1, 1));
            scene.play(world, () -> bcast(world, LARGE, 1, 1));
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void theLastRankOfABarrier(Wiring wiring) {
        run(wiring, 3, (world, scene) -> scene.play(world, world::barrier));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void theLastOperandOfAFold(Wiring wiring) {
        run(wiring, 3, (world, scene) -> {
            scene.play(world, () -> assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(3));
            scene.play(world, () -> world.reduce(longs(MEDIUM), longs(MEDIUM), Op.SUM, 0));
            scene.play(world, () -> world.allreduce(longs(LARGE), longs(LARGE), Op.SUM));
        });
    }

    /** The root runs out of its 64 cells, or over TCP out of credits. */
    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void freedCells(Wiring wiring) {
        run(wiring, 2, (world, scene) -> scene.play(world, () -> bcast(world, SMALL, 0, 200)));
    }

    /** The root runs out of slots while it has cells left: first between calls, then within one. */
    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void freedSlots(Wiring wiring) {
        run(wiring, 2, (world, scene) -> {
            scene.play(world, () -> bcast(world, MEDIUM, 0, 48));
            scene.play(world, () -> bcast(world, LARGE, 0, 1));
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void aSmallMessage(Wiring wiring) {
        run(wiring, 2, (world, scene) -> scene.play(world, () -> transfer(world, SMALL, 1, 0)));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void theOfferOfALargeMessage(Wiring wiring) {
        run(wiring, 2, (world, scene) -> scene.play(world, () -> transfer(world, LARGE, 1, 0)));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void theReceiveOfALargeMessage(Wiring wiring) {
        run(wiring, 2, (world, scene) -> scene.play(world, () -> transfer(world, LARGE, 0, 1)));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void aMessageFromAnySource(Wiring wiring) {
        run(
                wiring,
                3,
                (world, scene) -> scene.play(world, () -> {
                    if (world.rank() == 0) world.receive(longs(SMALL), Communicator.ANY_SOURCE, TAG);
                    if (world.rank() == 1) world.send(longs(SMALL), 0, TAG);
                }));
    }

    /** Nine messages overfill the pipe. Reading those that fit returns no credit, which would wake the sender too. */
    @ParameterizedTest
    @EnumSource(names = "SHARED")
    void roomForEagerMessages(Wiring wiring) {
        run(
                wiring,
                2,
                (world, scene) -> scene.play(world, () -> {
                    for (int message = 0; message < 9; message++) transfer(world, MEDIUM, 0, 1);
                }));
    }

    /** The receiver has asked for the message beforehand, so the sender stops only at a full pipe or socket. */
    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void roomForTheRestOfALargeMessage(Wiring wiring) {
        run(wiring, 2, (world, scene) -> {
            Span data = longs(16 * LARGE);
            Request request = world.rank() == 0 ? world.async().send(data, 1, TAG) : null;
            scene.meet();
            if (world.rank() == 1) {
                world.probe(0, TAG);
                request = world.async().receive(data, 0, TAG);
                assertThat(request.test()).isFalse();
            }
            scene.play(world, request::await);
        });
    }

    /** Rank 0 waits for rank 2, which waits for rank 1, whose bcast cannot end unless rank 0 wakes up to read it. */
    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void aNonBlockingCollectiveOnAnotherCommunicator(Wiring wiring) {
        run(wiring, 3, (world, scene) -> {
            try (Communicator pair = world.split(world.rank() / 2, 0)) {
                // A derived communicator gets its board after a few calls.
                for (int call = 0; call < 8; call++) pair.bcast(longs(SMALL), 0);
                scene.play(world, () -> {
                    Request bcast = world.rank() < 2 ? pair.async().bcast(longs(LARGE), 1) : null;
                    if (world.rank() == 1) bcast.await();
                    transfer(world, SMALL, 1, 2);
                    transfer(world, SMALL, 2, 0);
                    if (world.rank() == 0) bcast.await();
                });
            }
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "TCP"})
    void anAbort(Wiring wiring) {
        run(
                wiring,
                2,
                (world, scene) -> scene.play(world, () -> {
                    if (world.rank() == 1) {
                        world.abort("on purpose");
                    } else {
                        assertThatThrownBy(world::barrier)
                                .isInstanceOf(PeerFailedException.class)
                                .hasMessageContaining("on purpose");
                    }
                }));
    }

    private static void run(Wiring wiring, int ranks, Script script) {
        Scene scene = new Scene(ranks);
        wiring.ranks(ranks).set("longest-sleep", "1h").within(DEADLINE).run(world -> {
            // Connects all pairs, so that the event is all that reaches the sleeper.
            world.alltoall(longs(ranks), longs(ranks));
            script.run(world, scene);
        });
    }

    private static void bcast(Communicator world, int count, int root, int calls) {
        Span data = longs(count);
        for (int call = 0; call < calls; call++) world.bcast(data, root);
    }

    private static void transfer(Communicator world, int count, int from, int to) {
        if (world.rank() == from) world.send(longs(count), to, TAG);
        if (world.rank() == to) world.receive(longs(count), from, TAG);
    }

    private static Span longs(int count) {
        return Span.of(new long[count]);
    }

    private interface Script {
        void run(Communicator world, Scene scene) throws Exception;
    }

    /** Orders the ranks from outside Muster, so that no other call or close can wake the sleeper. */
    private static final class Scene {
        private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
        private static final long STILL_MILLIS = 20;

        private final Phaser phaser;
        private volatile Thread sleeper;
        private volatile boolean returned;

        Scene(int ranks) {
            phaser = new Phaser(ranks);
        }

        /** All ranks run their part, rank 1 only once rank 0 sleeps in its own. */
        void play(Communicator world, Runnable part) throws InterruptedException, TimeoutException {
            if (world.rank() == 0) {
                sleeper = Thread.currentThread();
                returned = false;
            }
            meet();
            if (world.rank() == 1) awaitSleep();
            part.run();
            if (world.rank() == 0) returned = true;
            meet();
        }

        /** Gives up only after the deadline, so that a hang is reported with the ranks' stacks. */
        void meet() throws InterruptedException, TimeoutException {
            phaser.awaitAdvanceInterruptibly(phaser.arrive(), 2 * DEADLINE.toSeconds(), TimeUnit.SECONDS);
        }

        /** A rank that only naps, or is on its way out of a sleep, uses CPU time. The deadline interrupts this. */
        private void awaitSleep() throws InterruptedException {
            while (true) {
                long cpuTime = THREADS.getThreadCpuTime(sleeper.getId());
                Thread.sleep(STILL_MILLIS);
                assertThat(returned).as("rank 0 returned without waiting").isFalse();
                if (isInASleep() && THREADS.getThreadCpuTime(sleeper.getId()) == cpuTime) return;
            }
        }

        private boolean isInASleep() {
            return Arrays.stream(sleeper.getStackTrace())
                    .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                    .anyMatch(method -> method.endsWith(".Futex.await") || method.endsWith(".SelectorImpl.select"));
        }
    }
}
