package io.muster.internal.lab.bench.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Type;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Samples;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.Workload;
import io.muster.spi.Collective;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReductionWordsTest {
    /** Otherwise, what the previous iteration left in the output would pass the check. */
    @ParameterizedTest
    @EnumSource(Type.class)
    void aResultDiffersFromThatOfTheStepBefore(Type type) {
        for (var operator : TimedReduction.operators(type)) {
            for (int ranks : new int[] {1, 2, 3, 8}) {
                long[] words = new ReductionWords(new TimedReduction(type, operator), ranks).folded(0, ranks, 0);

                assertThat(IntStream.range(1, words.length)
                                .filter(step -> words[step] != words[step - 1])
                                .count())
                        .as("%s on %d ranks", operator, ranks)
                        .isGreaterThan(words.length * 3L / 4);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Type.class)
    void everyOpOfATypeRunsAndAMissingResultIsNoticed(Type type) {
        Point point = Samples.point(Collective.ALLREDUCE, 1, 128);
        try (Communicator alone = Muster.join()) {
            for (var operator : TimedReduction.operators(type)) {
                Workload work = Samples.work(Workload.Buffers.HEAP, new TimedReduction(type, operator));
                Stopwatch stopwatch = new Stopwatch(alone, work.method());
                TimedCall right = TimedCalls.of(
                        alone,
                        work,
                        stopwatch,
                        point,
                        new BenchBuffer(alone, work, point),
                        new BenchBuffer(alone, work, point))[0];
                stopwatch.seconds(new TimedCall[] {right}, 3);
                TimedCall idle = new TimedCall(right.produced(), () -> {}, right.consumed());

                assertThatIllegalStateException()
                        .isThrownBy(() -> stopwatch.seconds(new TimedCall[] {idle}, 1))
                        .withMessageStartingWith("wrong data");
            }
        }
    }
}
