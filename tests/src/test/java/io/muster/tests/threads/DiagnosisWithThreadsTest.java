package io.muster.tests.threads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Span;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.shuffle.Shuffle;
import io.muster.tests.support.Background;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosisWithThreadsTest {
    @ParameterizedTest
    @ValueSource(strings = {"thread", "setting"})
    @Tag("slow")
    void aCircleThatCouldStillBeBrokenIsLoggedAndDoesNotFail(String reason) {
        Result result = Command.ranks(
                        2,
                        Circle.class,
                        "--set",
                        "warn-after=1s",
                        "--set",
                        "deadlock=" + (reason.equals("setting") ? "warn" : "fail"))
                .with(reason)
                .run()
                .assertSuccess();
        assertThat(result.err()).contains("has waited", "receive(from=1, tag=0)", "receive(from=0, tag=0)");
    }

    /** Both ranks wait for longer than a deadlock takes to be found, until a thread of rank 0 sends. */
    public static final class Circle {
        public static void main(String[] args) throws Exception {
            try (Communicator world = Muster.join()) {
                if (world.rank() == 0) {
                    Background.start(() -> {
                        if (args[0].equals("thread")) {
                            world.tryProbe(1, 5);
                        }
                        Thread.sleep(7000);
                        world.send(Span.EMPTY, 1, 0);
                    });
                }
                world.receive(Span.EMPTY, 1 - world.rank(), 0);
                if (world.rank() == 1) {
                    world.send(Span.EMPTY, 0, 0);
                }
            }
        }
    }

    @OnRanks(2)
    void aCircleInWhichAllThreadsWaitIsADeadlock(Communicator world) {
        Background second = Background.start(() -> world.receive(Span.EMPTY, 1 - world.rank(), 1))
                .awaitWaiting();
        assertThatThrownBy(() -> world.receive(Span.EMPTY, 1 - world.rank(), 0))
                .isInstanceOf(MismatchException.class)
                .hasMessageContaining("deadlock");
        assertThatThrownBy(second::join).isInstanceOf(MismatchException.class);
    }

    @ParameterizedTest
    @CsvSource({"probe, 1", "probe, -1", "test, 1", "test, -1"})
    void aLoopOfPollsNoticesThatItsPeerHasClosed(String poll, int source) {
        Ranks.of(2).run(world -> {
            if (world.rank() == 0) {
                BooleanSupplier ended = poll.equals("test")
                        ? world.async().receive(Span.EMPTY, source, 0)::test
                        : () -> world.tryProbe(source, 0).isPresent();
                assertThatThrownBy(() -> Background.until(ended))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContaining("rank 1, which has closed");
            }
        });
    }

    @OnRanks(2)
    void aWaitOnACommunicatorThatItsPeerHasClosedEndsDespiteOtherTraffic(Communicator world) {
        Communicator copy = world.dup();
        Background waiting = Background.start(() -> {
            if (world.rank() == 0) {
                copy.barrier();
            } else {
                copy.close();
            }
        });
        assertThatThrownBy(() -> Background.until(() -> world.allreduce(1L, Op.SUM) == 0))
                .isInstanceOf(MismatchException.class);
        Background.until(waiting.task()::isDone);
    }

    @Test
    void aLoopOfShufflePollsNoticesThatOneRankOfSeveralHasClosed() {
        CyclicBarrier opened = new CyclicBarrier(3);
        Ranks.of(3).run(world -> {
            Shuffle shuffle = Shuffle.open(world, 1 << 20, (source, record) -> {});
            opened.await(1, TimeUnit.MINUTES);
            if (world.rank() < 2) {
                assertThatThrownBy(() -> Background.until(() -> {
                            shuffle.poll();
                            return false;
                        }))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContaining("rank 2, which has closed");
            }
        });
    }

    @Test
    void namedJoinsPairByNameAndUnnamedOnesFromTwoThreadsAreWarnedOfOnce() {
        Result result = Command.ranks(2, Joiner.class).run().assertSuccess();
        assertThat(result.err().lines().filter(line -> line.contains("without a name")))
                .hasSize(2)
                .allMatch(line -> line.contains("dup()"));
    }

    public static final class Joiner {
        public static void main(String[] args) throws Exception {
            int rank = Integer.parseInt(System.getenv("MUSTER_RANK"));
            List<Background> threads = new ArrayList<>();
            for (int each : new int[] {rank, 1 - rank}) {
                threads.add(Background.start(() -> {
                    try (Communicator own = Muster.world().name("job " + each).join()) {
                        assertThat(own.allreduce(each + 1L, Op.SUM)).isEqualTo(2 * each + 2);
                    }
                }));
                // The ranks begin their joins in opposite orders.
                Thread.sleep(300);
            }
            for (Background thread : threads) {
                thread.join();
            }
            for (int each = 0; each < 3; each++) {
                Background.start(() -> Muster.join().close()).join();
            }
        }
    }

    @Test
    @Tag("slow")
    void anErrorInAWaitFailsTheGroupThoughTheHeapIsFull() {
        assertThat(Command.ranks(2, FullHeap.class, "-Xmx32m")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactlyInAnyOrder(
                        "0 threw OutOfMemoryError and then MusterException",
                        "1 threw PeerFailedException and then PeerFailedException");
    }

    /** Rank 0's wait allocates once it has become long. Rank 1 waits for something else, and so cannot end it. */
    public static final class FullHeap {
        private static Object[] ballast;

        public static void main(String[] args) {
            try (Communicator world = Muster.join()) {
                world.sendrecv(Span.EMPTY, 1 - world.rank(), 0, Span.EMPTY, 1 - world.rank(), 0);
                for (int length = 1 << 14; world.rank() == 0 && length > 0; length /= 2) {
                    try {
                        while (true) {
                            Object[] more = new Object[length];
                            more[0] = ballast;
                            ballast = more;
                        }
                    } catch (OutOfMemoryError expected) {
                        // Smaller arrays fill what is left.
                    }
                }
                Throwable first = receiveFailure(world);
                ballast = null;
                System.out.println(world.rank() + " threw " + first.getClass().getSimpleName() + " and then "
                        + receiveFailure(world).getClass().getSimpleName());
            }
        }

        private static Throwable receiveFailure(Communicator world) {
            try {
                world.receive(Span.EMPTY, 1 - world.rank(), 0);
                return null;
            } catch (MusterException | OutOfMemoryError e) {
                return e;
            }
        }
    }
}
