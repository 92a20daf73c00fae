package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Blocks;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.Ranks;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocks, totals and offsets past 2 GiB. Pages that are only read take no memory, so this needs about 2 GiB. */
@Tag("slow")
class HugeTest {
    private static final long COUNT = (1L << 28) + 1001;
    private static final long STRIDE = COUNT / 7;

    @ParameterizedTest
    @ValueSource(strings = {"auto", "tcp"})
    void sizesPastTheRangeOfAnInt(String transport) {
        Ranks.of(2).set("transport", transport).run(world -> {
            boolean sender = world.rank() == 0;
            try (Span huge = Span.allocate(Type.LONG, COUNT)) {
                mark(huge, sender, 1);
                world.bcast(huge, 0);
                assertMarks(huge, 1);

                mark(huge, sender, 2);
                Blocks blocks = Blocks.of(huge, sender ? new long[] {0, COUNT} : new long[] {COUNT, 0});
                Blocks nothing = Blocks.of(Span.EMPTY, new long[2]);
                world.alltoallv(sender ? blocks : nothing, sender ? nothing : blocks);
                assertMarks(huge, 2);

                mark(huge, true, 3);
                world.reduce(huge, huge, Op.SUM, 1);
                assertMarks(huge, sender ? 3 : 6);

                Span own = Span.of(new long[] {50 + world.rank()});
                world.allgatherv(own, Blocks.of(huge, new long[] {1, 1}, new long[] {COUNT - 1, COUNT - 2}));
                assertThat(huge.getLong(COUNT - 1)).isEqualTo(50);
                assertThat(huge.getLong(COUNT - 2)).isEqualTo(51);
            }
        });
    }

    private static void mark(Span span, boolean writes, long factor) {
        for (long at = COUNT - 1; writes && at >= 0; at -= STRIDE) {
            span.setLong(at, factor * at);
        }
    }

    private static void assertMarks(Span span, long factor) {
        for (long at = COUNT - 1; at >= 0; at -= STRIDE) {
            assertThat(span.getLong(at)).isEqualTo(factor * at);
        }
    }
}
