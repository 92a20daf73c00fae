package io.muster.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.tests.support.Running;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks that know of each other only through TCP. */
class TcpTrafficTest {
    private static final int LARGE = 2 << 20;

    @TempDir
    private Path directory;

    @Test
    @Tag("slow")
    void aBlockAndAnOffsetPastTwoGibibytes() throws Exception {
        long count = (1L << 28) + 5;
        long stride = 65_521;
        assertAllTrue("ab", world -> {
            boolean sends = world.rank() == 0;
            try (Span data = Span.allocate(Type.LONG, count)) {
                for (long i = count - 1; sends && i >= 0; i -= stride) data.setLong(i, i);
                world.bcast(data, 0);
                boolean right = LongStream.iterate(count - 1, i -> i >= 0, i -> i - stride)
                        .allMatch(i -> data.getLong(i) == i);

                long[] counts = sends ? new long[] {0, 1} : new long[] {1, 0};
                long[] offsets = sends ? new long[] {0, count - 1} : new long[] {count - 2, 0};
                Blocks far = Blocks.of(data, counts, offsets);
                Blocks none = Blocks.of(Span.of(new long[0]), new long[2]);
                world.alltoallv(sends ? far : none, sends ? none : far);
                return right && (sends || data.getLong(count - 2) == count - 1);
            }
        });
    }

    @Test
    void anUnreceivedSendBlocksNoLaterCall() throws Exception {
        assertAllTrue("ab", world -> {
            long[] message = filled(world.rank() == 0 ? 7 : 0);
            Request send = world.rank() == 0 ? world.async().send(Span.of(message), 1, 3) : null;
            world.barrier();
            long[] news = filled(world.rank() == 0 ? 9 : 0);
            world.bcast(Span.of(news), 0);
            if (send == null) world.receive(Span.of(message), 0, 3);
            else send.await();
            return Arrays.equals(message, filled(7)) && Arrays.equals(news, filled(9));
        });
    }

    @Test
    void callsOnTwoCommunicatorsMayStartInOppositeOrders() throws Exception {
        assertAllTrue("ab", world -> {
            try (Communicator copy = world.dup()) {
                List<Communicator> both = List.of(world, copy);
                List<long[]> sums = List.of(filled(1), filled(10));
                List<Request> requests = new ArrayList<>();
                for (int which : new int[] {world.rank(), 1 - world.rank()}) {
                    Span span = Span.of(sums.get(which));
                    requests.add(both.get(which).async().allreduce(span, span, Op.SUM));
                }
                requests.forEach(Request::await);
                return Arrays.equals(sums.get(0), filled(2)) && Arrays.equals(sums.get(1), filled(20));
            }
        });
    }

    @Test
    void aRankThatClosedUnconnectedDoesNotFailAWaitForAnyone() throws Exception {
        assertAllTrue("abc", world -> {
            long[] message = {world.rank()};
            if (world.rank() == 0) world.receive(Span.of(message), Communicator.ANY_SOURCE, 0);
            if (world.rank() == 1) {
                LockSupport.parkNanos(700_000_000);
                world.send(Span.of(message), 0, 0);
            }
            return world.rank() == 2 || message[0] == 1;
        });
    }

    @Test
    void aRankThatClosesEarlyIsAMismatch() throws Exception {
        List<String> outcomes = run("ab", world -> {
            if (world.rank() == 0) world.bcast(Span.of(new long[1]), 1);
            return "returned";
        });
        assertThat(outcomes.get(0)).contains("MismatchException", "rank 1", "closed");
    }

    @Test
    void differentCallsAreAMismatchThoughNothingIsSent() throws Exception {
        assertThat(run("ab", world -> {
                    world.bcast(Span.of(new long[1]), 1 - world.rank());
                    return "returned";
                }))
                .allSatisfy(outcome -> assertThat(outcome).contains("MismatchException", "root=0", "root=1"));
    }

    @Test
    void allSurvivorsNameAKilledRank() {
        String address = Threads.freeAddress();
        List<Running> ranks = new ArrayList<>();
        try {
            for (int rank = 0; rank < 3; rank++) {
                Path own = directory.resolve("machine" + rank);
                assertThat(own.toFile().mkdir()).isTrue();
                ranks.add(Member.process(rank, 3, "loop")
                        .env("MUSTER_DIRECTORY", own)
                        .env("MUSTER_RENDEZVOUS", address)
                        .env("MUSTER_SECRET", "open sesame")
                        .start());
            }
            ranks.forEach(rank -> rank.awaitLines("rank", 1));

            ranks.get(0).signal("KILL");

            for (Running survivor : ranks.subList(1, 3)) {
                assertThat(survivor.await().assertStatus(1).out()).contains("PeerFailedException: rank 0 died");
            }
        } finally {
            ranks.forEach(Running::close);
        }
    }

    private static long[] filled(long value) {
        long[] values = new long[LARGE];
        Arrays.fill(values, value);
        return values;
    }

    private List<String> run(String machines, Function<Communicator, String> work) throws Exception {
        return Threads.run(Threads.onMachines(machines, directory), work);
    }

    private void assertAllTrue(String machines, Function<Communicator, Boolean> check) throws Exception {
        assertThat(run(machines, check.andThen(String::valueOf))).containsOnly("true");
    }
}
