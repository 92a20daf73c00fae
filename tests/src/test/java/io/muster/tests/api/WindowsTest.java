package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.Window;
import io.muster.junit.OnRanks;
import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WindowsTest {
    @OnRanks({1, 2, 5})
    void partsAreZeroedContiguousAndSeenByAll(Communicator world) {
        for (int round = 0; round < 2; round++) {
            try (Window window = world.allocateWindow(Type.INT, 1000L * world.rank())) {
                Span own = window.from(world.rank());
                for (int index = 0; index < own.count(); index++) {
                    assertThat(own.getInt(index)).isZero();
                    own.setInt(index, world.rank());
                }
                world.barrier();
                int[] all = new int[(int) window.all().count()];
                Span.of(all).copyFrom(window.all());
                assertThat(all)
                        .isEqualTo(IntStream.range(0, world.size())
                                .flatMap(rank -> IntStream.range(0, 1000 * rank).map(each -> rank))
                                .toArray());
            }
        }
    }

    @OnRanks({1, 2, 5})
    void atomicsLoseNoUpdate(Communicator world) {
        try (Window window = world.allocateWindow(Type.LONG, world.rank() == 0 ? 4 : 0)) {
            Span longs = window.all();
            Span ints = longs.slice(2, 2).as(Type.INT);
            for (int round = 0; round < 20_000; round++) {
                longs.getAndAddLong(0, 1);
                ints.getAndAddInt(0, 1);
                for (long seen = -1; !longs.compareAndSetLong(1, seen, seen + 1); ) seen = longs.getAcquireLong(1);
                for (int seen = -1; !ints.compareAndSetInt(1, seen, seen + 1); ) seen = ints.getAcquireInt(1);
            }
            world.barrier();
            assertThat(new long[] {longs.getLong(0), longs.getLong(1), ints.getInt(0), ints.getInt(1)})
                    .containsOnly(20_000L * world.size());
            ints.setReleaseInt(2, 5);
            assertThat(ints.getInt(2)).isEqualTo(5);
            world.barrier();
            longs.setReleaseLong(0, 6);
            assertThat(longs.getLong(0)).isEqualTo(6);
            assertThatThrownBy(
                            () -> longs.as(Type.BYTE).slice(4, 8).as(Type.LONG).getAndAddLong(0, 1))
                    .hasMessageContaining("multiple of 8");
            assertThatThrownBy(() -> longs.getAcquireLong(4)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @OnRanks(8)
    void aGibibyteAmongEightRanksTakesAGibibyte(Communicator world) {
        world.barrier();
        long before = world.allreduce(world.sharedBytesInUse(), Op.SUM);
        try (Window window = world.allocateWindow(Type.BYTE, 1L << 27)) {
            assertThat(window.all().count()).isEqualTo(1L << 30);
            assertThat(world.allreduce(world.sharedBytesInUse(), Op.SUM) - before)
                    .isEqualTo(1L << 30);
        }
        assertThat(world.allreduce(world.sharedBytesInUse(), Op.SUM)).isEqualTo(before);
    }

    @OnRanks(value = 5, settings = "num-cliques=2")
    void acrossNodesTheErrorPointsToSplitByNode(Communicator world) {
        assertThatThrownBy(() -> world.allocateWindow(Type.LONG, 1)).hasMessageContaining("splitByNode()");
        try (Communicator node = world.splitByNode();
                Window window = node.allocateWindow(Type.LONG, 1)) {
            assertThat(window.all().count()).isEqualTo(node.size());
        }
    }

    @OnRanks(value = 3, settings = "shared-heap=1M")
    void noRoomIsAnExceptionOnAllRanks(Communicator world) {
        assertThatThrownBy(() -> world.allocateWindow(Type.BYTE, 1 << 20))
                .isExactlyInstanceOf(MusterException.class)
                .hasMessageContaining("shared-heap");
        assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(3);
    }

    @OnRanks(2)
    void ranksThatDifferInTheTypeGetAMismatch(Communicator world) {
        assertThatThrownBy(() -> world.allocateWindow(world.rank() == 0 ? Type.LONG : Type.DOUBLE, 1))
                .isInstanceOf(MismatchException.class);
    }

    @OnRanks(2)
    void aUseAfterTheCloseThrowsAndACloseDuringACallIsRefused(Communicator world) {
        Window window = world.allocateWindow(Type.LONG, 1);
        Span own = window.from(world.rank());
        Request receive = world.async().receive(own, world.rank(), 0);
        assertThatThrownBy(window::close).isInstanceOf(IllegalStateException.class);
        receive.cancel();
        window.close();
        window.close();
        assertThatThrownBy(() -> own.getAndAddLong(0, 1)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(window::all).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void theMemoryOutlastsTheRankThatAllocatedIt() {
        assertThat(Command.ranks(3, Survivor.class, "--keep-going")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("42", "42");
    }

    static final class Survivor {
        public static void main(String[] args) {
            Communicator world = Muster.join();
            Window window = world.allocateWindow(Type.LONG, 100_000);
            if (world.rank() == 0) {
                window.from(0).setLong(99_999, 42);
                Running.signal("KILL", ProcessHandle.current().pid());
            }
            assertThatThrownBy(world::barrier).isInstanceOf(PeerFailedException.class);
            System.out.println(window.from(0).getLong(99_999));
        }
    }
}
