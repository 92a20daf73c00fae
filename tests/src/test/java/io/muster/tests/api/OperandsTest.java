package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Blocks;
import io.muster.MismatchException;
import io.muster.Op;
import io.muster.Span;
import io.muster.junit.Ranks;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The smallest operands and the largest records. */
class OperandsTest {
    @ParameterizedTest
    @ValueSource(strings = {"transport=auto", "transport=tcp", "num-cliques=2", "selector=mpich", "selector=ompi"})
    void aRankWithNothingToMoveNeedsNoType(String setting) {
        Ranks.of(4).with(setting).run(world -> {
            boolean idle = world.rank() == 2;
            long[] counts = {1, 1, 0, 1};
            long[] all = new long[3];
            Span own = idle ? Span.EMPTY : Span.of(new long[] {world.rank()});
            Blocks blocks = Blocks.of(Span.of(all), counts);
            world.gatherv(own, blocks, 0);
            world.scatterv(blocks, own, 0);
            world.allgatherv(own, blocks);
            assertThat(all).containsExactly(0, 1, 3);

            long[] received = new long[3];
            Blocks none = Blocks.of(Span.EMPTY, new long[4]);
            world.alltoallv(idle ? none : blocks, idle ? none : Blocks.of(Span.of(received), counts));
            assertThat(received).containsOnly(idle ? 0 : world.rank());
            world.barrier();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=auto", "transport=tcp"})
    void typesOfOneSizeStillMismatch(String setting) {
        Ranks.of(2).with(setting).run(world -> {
            Span own = world.rank() == 0 ? Span.of(new long[1]) : Span.of(new double[1]);
            assertThatThrownBy(() -> {
                        world.gatherv(own, Blocks.of(Span.of(new long[2]), new long[] {1, 1}), 0);
                        world.barrier();
                    })
                    .isInstanceOf(MismatchException.class)
                    .hasMessageContainingAll("LONG", "DOUBLE");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=auto", "transport=tcp", "num-cliques=2", "selector=mpich", "selector=ompi"})
    void largeRecordsReachTheOpWhole(String setting) {
        Ranks.of(3).with(setting).run(world -> {
            for (int length : new int[] {129, 40_001}) {
                Op sum = Op.ofRecords(length, (left, right, result) -> {
                    assertThat(result.count() % length).isZero();
                    for (long i = 0; i < result.count(); i++) {
                        result.setLong(i, left.getLong(i) + right.getLong(i));
                    }
                });
                long[] input = new long[5 * length];
                Arrays.setAll(input, i -> i);
                long[] expected = Arrays.stream(input).map(i -> 3 * i).toArray();
                for (Op op : new Op[] {sum, sum.commutative()}) {
                    long[] output = new long[input.length];
                    world.allreduce(Span.of(input), Span.of(output), op);
                    assertThat(output).isEqualTo(expected);
                    world.scan(Span.of(input), Span.of(output), op);
                    assertThat(output[7]).isEqualTo(7L * (world.rank() + 1));
                    world.reduce(Span.of(input), Span.of(output), op, 0);
                    assertThat(world.rank() != 0 || Arrays.equals(output, expected))
                            .isTrue();
                }
            }
        });
    }
}
