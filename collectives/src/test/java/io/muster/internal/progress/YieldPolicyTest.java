package io.muster.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class YieldPolicyTest {
    private static final long FAST = 1_000;
    private static final long SWITCH = 20_000;
    private static final long SLICE = 3_000_000;
    private static final long SECOND = 1_000_000_000;

    private final YieldPolicy policy = new YieldPolicy();
    private boolean sharesCpu;

    /** The clock may be negative. */
    private long now = -SECOND;

    @Test
    void anOddSlowYieldChangesNothing() {
        for (int yields = 0; yields < 10_000; yields++) {
            assertThat(policy.allowsYield(now)).isTrue();
            yieldFor(yields % 1000 == 0 ? SLICE : FAST);
        }
    }

    @Test
    void onABusyMachineLittleTimeGoesToYieldsAndTheyComeBackOnceItIsIdle() {
        assertThat(shareOfYields(SLICE, 5 * SECOND)).isBetween(0.001, 0.03);
        assertThat(shareOfYields(FAST, SECOND)).isGreaterThan(0.75);
        assertThat(shareOfYields(FAST, SECOND)).isEqualTo(1);
    }

    @Test
    void aSwitchIsSlowUnlessItIsToAnotherRank() {
        assertThat(shareOfYields(SWITCH, SECOND)).isLessThan(0.03);
        sharesCpu = true;
        assertThat(shareOfYields(SWITCH, SECOND)).isGreaterThan(0.99);
        assertThat(shareOfYields(SLICE, 5 * SECOND)).isLessThan(0.03);
    }

    private double shareOfYields(long yieldNanos, long duration) {
        long yielded = 0;
        long start = now;
        while (now - start < duration) {
            if (policy.allowsYield(now)) {
                yieldFor(yieldNanos);
                yielded += yieldNanos;
            } else {
                now += SWITCH;
            }
        }
        return (double) yielded / (now - start);
    }

    private void yieldFor(long nanos) {
        policy.record(now, now + nanos, sharesCpu);
        now += nanos;
    }
}
