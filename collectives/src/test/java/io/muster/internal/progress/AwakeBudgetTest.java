package io.muster.internal.progress;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AwakeBudgetTest {
    private static final long MICROSECOND = 1000;

    private final AwakeBudget budget = new AwakeBudget(0);

    @Test
    void workEarnsTimeAwakeAndWaitingSpendsIt() {
        assertThat(budget.beginWait(500 * MICROSECOND)).isEqualTo(500 * MICROSECOND);
        budget.waitedUntil(600 * MICROSECOND);
        assertThat(budget.beginWait(650 * MICROSECOND)).isEqualTo(450 * MICROSECOND);
    }

    @Test
    void aRankThatOnlyWaitsSoonSleepsHoweverLongItOnceWorked() {
        long now = 1_000_000 * MICROSECOND;
        assertThat(budget.beginWait(now)).isEqualTo(AwakeBudget.MOST_NANOS);
        for (int wait = 0; wait < 3; wait++) {
            now += 10_000 * MICROSECOND;
            budget.waitedUntil(now);
            now += 20 * MICROSECOND;
            assertThat(budget.beginWait(now)).isEqualTo(AwakeBudget.LEAST_NANOS);
        }
    }
}
