package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.Span;
import io.muster.Type;
import io.muster.View;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.tests.support.Holder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls whose receivers know no sizes beforehand. */
class ViewsTest {
    @ParameterizedTest
    @CsvSource({"1, transport=auto", "4, transport=auto", "5, num-cliques=2", "3, transport=tcp"})
    void everyKindOfSourceArrives(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            Holder[] holders = Holder.values();
            for (int scale : new int[] {0, 1, 20_000}) {
                checkExchanges(world, Holder.SHARED, scale);
                for (int shift = 0; shift < holders.length; shift += 2) {
                    checkExchanges(world, holders[(world.rank() + shift) % holders.length], scale);
                }
            }
        });
    }

    @OnRanks(3)
    void aRankWithNothingToSendNeedNotKnowTheType(Communicator world) {
        boolean sends = world.rank() == 1;
        Span input = sends ? Span.of(new int[] {7, 8, 9}) : Span.EMPTY;
        assertThat(contents(world.allgatherv(input).span())).containsExactly(7, 8, 9);
        Blocks blocks = Blocks.of(input, sends ? new long[] {1, 1, 1} : new long[3]);
        assertThat(contents(world.alltoallv(blocks).span())).containsExactly(7 + world.rank());
    }

    @OnRanks(3)
    void aSharedSourceIsReadWhereItLiesAndOutlivesItsClose(Communicator world) {
        long before = world.sharedBytesInUse();
        Span source = world.allocateShared(Type.LONG, 1 << 16);
        try (View view = world.bcastView(source, 1)) {
            source.setLong(5000, 10 + world.rank());
            source.close();
            world.barrier();
            assertThat(view.from(1).getLong(5000)).isEqualTo(11);
        }
        assertThat(world.sharedBytesInUse()).isEqualTo(before);
    }

    @OnRanks(2)
    void aViewIsReadOnlyAndEndsWithItsClose(Communicator world) {
        Span bigEndian = Span.of(ByteBuffer.allocate(4).putInt(0, 258), Type.INT);
        View view = world.bcastView(world.rank() == 0 ? bigEndian : Span.EMPTY, 0);
        Span part = view.from(0);
        assertThat(part.getInt(0)).isEqualTo(258);
        assertThatThrownBy(() -> part.setInt(0, 1)).hasMessageContaining("read-only");
        assertThatIllegalArgumentException().isThrownBy(() -> view.from(1));
        view.close();
        view.close();
        assertThatIllegalStateException().isThrownBy(() -> part.getInt(0));
        assertThatIllegalStateException().isThrownBy(() -> view.from(0));
    }

    @OnRanks(2)
    void closingTheCommunicatorClosesItsSharedSpansAndViews(Communicator world) {
        Span source = world.allocateShared(Type.LONG, 2);
        View view = world.alltoallvView(Blocks.of(source, new long[] {1, 1}));
        Span part = view.from(1 - world.rank());
        world.barrier();
        world.close();
        assertThatIllegalStateException().isThrownBy(() -> source.getLong(0));
        assertThatIllegalStateException().isThrownBy(() -> part.getLong(0));
        assertThatThrownBy(() -> world.allocateShared(Type.LONG, 1)).hasMessageContaining("closed");
        view.close();
    }

    @OnRanks(2)
    void aViewThatOneRankLeavesOpenIsAMismatch(Communicator world) {
        View view = world.bcastView(Span.of(new long[1]), 0);
        assertThatThrownBy(world.rank() == 0 ? view::close : world::barrier)
                .isInstanceOf(MusterException.class)
                .hasMessageContainingAll("view", "barrier");
    }

    private static void checkExchanges(Communicator world, Holder holder, int scale) {
        int rank = world.rank();
        long[] counts = IntStream.range(0, world.size())
                .mapToLong(to -> block(rank, to, scale).length)
                .toArray();
        try (Span source =
                holder.allocate(world, Type.INT, (int) Arrays.stream(counts).sum())) {
            Blocks input = Blocks.of(source, counts);
            for (int to = 0; to < world.size(); to++) {
                input.block(to).copyFrom(Span.of(block(rank, to, scale)));
            }
            try (View view = world.alltoallvView(input)) {
                checkBlocks(world, view::from, rank, scale);
            }
            checkBlocks(world, world.alltoallv(input)::block, rank, scale);
            checkBlocks(world, world.allgatherv(input.block(0))::block, 0, scale);
            for (int root = 0; root < world.size(); root++) {
                try (View view = world.bcastView(rank == root ? input.block(0) : Span.EMPTY, root)) {
                    assertThat(contents(view.from(root))).isEqualTo(block(root, 0, scale));
                }
            }
        }
    }

    private static void checkBlocks(Communicator world, IntFunction<Span> received, int to, int scale) {
        for (int from = 0; from < world.size(); from++) {
            assertThat(contents(received.apply(from))).isEqualTo(block(from, to, scale));
        }
    }

    private static int[] contents(Span span) {
        int[] values = new int[(int) span.count()];
        Span.of(values).copyFrom(span);
        return values;
    }

    private static int[] block(int from, int to, int scale) {
        return IntStream.range(0, (1 + from + 2 * to) % 4 * scale)
                .map(i -> i * 100 + from * 10 + to)
                .toArray();
    }
}
