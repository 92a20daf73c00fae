package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.junit.Ranks;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sums whose last bits depend on the order of the additions. */
class FloatingPointTest {
    private static final int[] COUNTS = {1, 50, 3000, 70_000};

    @ParameterizedTest
    @CsvSource({"3, transport=auto", "6, transport=auto", "5, transport=tcp", "7, num-cliques=3"})
    void allRanksGetTheSameBits(int size, String settings) {
        List<List<Integer>> digests = Ranks.of(size)
                .with(settings)
                .call(world -> Arrays.stream(COUNTS)
                        .mapToObj(count -> Arrays.hashCode(sum(world, count)))
                        .toList());
        assertThat(digests).containsOnly(digests.get(0));
    }

    @ParameterizedTest
    @CsvSource({"6, transport=auto", "5, transport=tcp", "6, num-cliques=2", "7, num-cliques=3 cliques-by-block=true"})
    void reproducibleSumsAreTheLeftFold(int size, String settings) {
        Ranks.of(size).with(settings).set("reproducible", true).run(world -> {
            int rank = world.rank();
            for (int count : COUNTS) {
                double[] expected = leftFold(size, count);
                assertThat(sum(world, count)).isEqualTo(expected);

                double[] reduced = terms(rank, count);
                world.reduce(Span.of(reduced), Span.of(reduced), Op.SUM, 2);
                assertThat(reduced).isEqualTo(rank == 2 ? expected : terms(rank, count));

                double[] scanned = new double[count];
                world.scan(Span.of(terms(rank, count)), Span.of(scanned), Op.SUM);
                assertThat(scanned).isEqualTo(leftFold(rank + 1, count));

                double[] share = new double[count / size];
                world.reduceScatterBlock(Span.of(terms(rank, share.length * size)), Span.of(share), Op.SUM);
                assertThat(share)
                        .isEqualTo(Arrays.copyOfRange(expected, rank * share.length, (rank + 1) * share.length));
            }
        });
    }

    private static double[] sum(Communicator world, int count) {
        double[] sum = new double[count];
        world.allreduce(Span.of(terms(world.rank(), count)), Span.of(sum), Op.SUM);
        return sum;
    }

    private static double[] leftFold(int ranks, int count) {
        double[] sum = terms(0, count);
        for (int rank = 1; rank < ranks; rank++) {
            double[] terms = terms(rank, count);
            Arrays.setAll(sum, i -> sum[i] + terms[i]);
        }
        return sum;
    }

    private static double[] terms(int rank, int count) {
        return new Random(rank).doubles(count, -20, 20).map(Math::sinh).toArray();
    }
}
