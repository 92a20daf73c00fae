package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.tests.support.Command;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ArgumentsTest {
    private final Span four = Span.of(new long[4]);
    private final Span other = Span.of(new long[4]);
    private final Span two = Span.of(new long[2]);

    @Test
    void badBlocks() {
        onOneOfTwoRanks(world -> {
            Blocks good = Blocks.of(other, new long[] {2, 2});
            refused(() -> world.alltoallv(Blocks.of(four, new long[] {2, -1}), good), "rank 1", "count -1");
            refused(() -> world.alltoallv(Blocks.of(four, new long[] {2}), good), "1 input counts for 2 ranks");
            refused(() -> world.alltoallv(Blocks.of(four, new long[] {2, 3})), "offset 2 and count 3", "4 LONG");
            refused(() -> world.alltoallvView(Blocks.of(four, new long[] {1, Long.MAX_VALUE})), "outside");
            refused(
                    () -> world.alltoallv(good, Blocks.of(four, new long[] {2, 2}, new long[] {0})),
                    "1 output offsets");
            refused(() -> world.alltoallv(good, Blocks.of(four, new long[] {2, 2}, new long[] {-1, 2})), "offset -1");
            refused(
                    () -> world.alltoallv(good, Blocks.of(four, new long[] {2, 2}, new long[] {1, 0})),
                    "ranks 0 and 1 overlap by 8 bytes");
            refused(() -> world.alltoallw(new Span[] {two, two}, new Span[] {four, four}), "overlap");
            refused(() -> world.allgatherv(four, good), "4 LONG", "16 bytes");
            refused(() -> world.persistent().gatherv(two, Blocks.EMPTY, 0), "0 output counts");
        });
    }

    @Test
    void badSpans() {
        onOneOfTwoRanks(world -> {
            Span readOnly = Span.of(ByteBuffer.allocate(32).asReadOnlyBuffer(), Type.LONG);
            Span closed = world.allocateShared(Type.LONG, 4);
            closed.close();
            refused(() -> world.bcast(readOnly, 1), "read-only");
            refused(() -> world.receive(readOnly, 1, 0), "read-only");
            refused(() -> world.async().alltoall(four, closed), "output", "closed");
            refused(() -> world.send(closed, 1, 0), "closed");
            refused(() -> world.bcastView(closed, 0), "closed");
            refused(() -> world.allreduce(four, two, Op.SUM), "4 LONG", "2 LONG");
            refused(() -> world.allreduce(four, other.as(Type.DOUBLE), Op.SUM), "LONG", "DOUBLE");
            refused(() -> world.gather(four, other, 0), "need exactly 8");
            refused(() -> world.alltoall(four.slice(0, 3), other.slice(0, 3)), "3 LONG", "2 equal blocks");
            refused(() -> world.allreduce(four.slice(0, 3), four.slice(1, 3), Op.SUM), "overlap");
            refused(() -> world.allgather(four.slice(2, 2), four), "overlap");
            refused(() -> world.sendrecv(four, 1, 0, four, 1, 0), "overlap");
        });
    }

    @Test
    void badRanksTagsAndOps() {
        onOneOfTwoRanks(world -> {
            Span bigEndian = Span.of(ByteBuffer.allocateDirect(32), Type.LONG);
            refused(() -> world.bcast(four, 2), "root is 2", "0 to 1");
            refused(() -> world.async().reduce(four, other, Op.SUM, -1), "root is -1");
            refused(() -> world.send(four, Communicator.ANY_SOURCE, 0), "destination is -1");
            refused(() -> world.send(four, 1, Communicator.ANY_TAG), "tag is -1");
            refused(() -> world.probe(5, 0), "source is 5");
            refused(() -> world.allreduce(bigEndian, four, Op.SUM), "BIG_ENDIAN", "nativeOrder");
            refused(() -> world.allreduce(four, bigEndian, Op.SUM), "BIG_ENDIAN");
            refused(() -> world.allreduce(1.5, Op.BXOR), "BXOR", "DOUBLE");
            refused(() -> world.allreduce(1, Op.MINLOC), "records of 2 LONG");
        });
    }

    @Test
    void badGroups() {
        refused(() -> Muster.group("g").rank(2).size(2).join(), "rank is 2");
        refused(() -> Muster.group("g").size(2).join(), "rank");
        refused(() -> Muster.group("g").rank(0).size(0).join(), "size is 0");
        refused(() -> Muster.group("g").set("timeuot", "1s"), "timeuot", "timeout");
    }

    /** These rules pick by whether an alltoallv is in place. */
    @OnRanks(value = 3, settings = "selector=ompi")
    void aRankWithNothingToExchangeAgreesOnWhetherTheCallIsInPlace(Communicator world) {
        int rank = world.rank();
        long[] counts = rank == 2 ? new long[3] : new long[] {1, 1, 0};
        long[] values = {rank, rank, -1, -1};
        Span all = Span.of(values);
        Blocks front = Blocks.of(all.slice(0, rank == 2 ? 0 : 2), counts);
        world.alltoallv(front, front);
        world.alltoallv(Blocks.of(all, counts), Blocks.of(all, counts, new long[] {2, 3, 4}));
        assertThat(values).isEqualTo(rank == 2 ? new long[] {2, 2, -1, -1} : new long[] {0, 1, rank, rank});
    }

    @Test
    void anOpThatThrowsFailsTheGroupWithItsCause() {
        Op broken = Op.ofLongs((a, b) -> {
            throw new ArithmeticException("no good");
        });
        List<MusterException> thrown = Ranks.of(3).call(world -> {
            try {
                world.reduce(Span.of(new long[4]), Span.of(new long[4]), broken, 0);
                world.barrier();
                throw new AssertionError("the calls returned");
            } catch (MusterException e) {
                return e;
            }
        });
        assertThat(thrown).allSatisfy(e -> assertThat(e).hasMessageContaining("no good"));
        assertThat(thrown)
                .anyMatch(e -> e.getCause() instanceof ArithmeticException)
                .anyMatch(e -> e instanceof PeerFailedException);
    }

    @Test
    void aJvmThatDeniesRawAccessGetsTheRemedy() {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        List<String> lines = Command.of(
                        java,
                        "--limit-modules=java.se",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WithoutAccess.class.getName())
                .run()
                .assertSuccess()
                .lines();
        assertThat(lines).hasSize(3).allMatch(line -> line.contains("--add-opens java.base/jdk.internal.misc"));
    }

    /** Only rank 0 makes the bad calls, so the last call fits only if nothing was sent. */
    private static void onOneOfTwoRanks(Ranks.Body badCalls) {
        Ranks.of(2).run(world -> {
            if (world.rank() == 0) {
                badCalls.run(world);
            }
            assertThat(world.allreduce(world.rank() + 1, Op.SUM)).isEqualTo(3);
        });
    }

    private static void refused(ThrowingCallable call, String... parts) {
        assertThatThrownBy(call)
                .isInstanceOfAny(IllegalArgumentException.class, IndexOutOfBoundsException.class)
                .hasMessageContainingAll(parts);
    }

    static final class WithoutAccess {
        public static void main(String[] args) {
            for (Runnable use :
                    List.<Runnable>of(() -> Span.of(new int[1]), () -> Span.allocate(Type.INT, 1), Muster::join)) {
                try {
                    use.run();
                } catch (MusterException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
