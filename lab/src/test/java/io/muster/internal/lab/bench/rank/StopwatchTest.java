package io.muster.internal.lab.bench.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Span;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Samples;
import io.muster.internal.lab.bench.TimedReduction;
import io.muster.internal.lab.bench.Workload;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StopwatchTest {
    private static final Point POINT = Samples.point(Collective.ALLREDUCE, 1, 1024);

    /** The call is replaced by one that moves all but one word. */
    @ParameterizedTest
    @EnumSource(names = {"PRIVATE", "HEAP", "SHARED"})
    void oneStaleCacheLineEndsTheRun(Workload.Buffers buffers) {
        Workload work = Samples.work(buffers, TimedReduction.LONG_SUM);
        try (Communicator alone = Muster.join();
                BenchBuffer input = new BenchBuffer(alone, work, POINT);
                BenchBuffer output = new BenchBuffer(alone, work, POINT)) {
            Stopwatch stopwatch = new Stopwatch(alone, work.method());
            TimedCall right = TimedCalls.of(alone, work, stopwatch, POINT, input, output)[0];
            stopwatch.seconds(new TimedCall[] {right}, 3);
            Span allButLastLine = input.first(POINT.words() - 8);
            TimedCall wrong = new TimedCall(
                    right.produced(), () -> output.first(POINT.words()).copyFrom(allButLastLine), right.consumed());

            assertThatIllegalStateException()
                    .isThrownBy(() -> stopwatch.seconds(new TimedCall[] {wrong}, 1))
                    .withMessageStartingWith("wrong data at step 4");
        }
    }

    @Test
    void theRootMovesOnEveryIteration() {
        List<Integer> roots = new ArrayList<>();
        TimedCall[] timedCalls = IntStream.range(0, 3)
                .mapToObj(root -> new TimedCall(new Block[0], () -> roots.add(root), new Block[0]))
                .toArray(TimedCall[]::new);
        try (Communicator alone = Muster.join()) {
            new Stopwatch(alone, Workload.Method.TOUCH).seconds(timedCalls, 100);
        }

        assertThat(roots)
                .isEqualTo(IntStream.range(0, 100).mapToObj(step -> step % 3).toList());
    }
}
