package io.muster.internal.launcher.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class ClockSamplesTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void slowAnswersAndDriftLeaveLittleError() {
        LongUnaryOperator hostTime = time -> 7000 * SECOND + time + time / 20_000;
        ClockSamples samples = new ClockSamples();
        for (long second = 0; second < 3600; second++) {
            long asked = second * SECOND;
            long returnTrip = second % 7 == 3 ? 50_000 : 40_000_000;
            samples.add(asked, hostTime.applyAsLong(asked + 50_000), asked + 50_000 + returnTrip);
        }
        for (long time : new long[] {0, 1800 * SECOND, 3600 * SECOND}) {
            assertThat(samples.estimate().toLauncher(hostTime.applyAsLong(time)))
                    .isCloseTo(time, within(1000L));
        }
    }
}
