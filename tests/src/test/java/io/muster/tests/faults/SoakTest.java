package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Other runs take {@code -Dsoak.calls=100000000}, {@code -Dsoak.ranks=3}, {@code -Dsoak.wiring=TCP}. */
class SoakTest {
    /** The job's own deadline grows with the calls. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void noPayloadIsStaleOrTornAndNoWakeUpIsLost() {
        long calls = Long.getLong("soak.calls", 100_000);
        Wiring wiring = Wiring.valueOf(System.getProperty("soak.wiring", "SHARED"));
        String counts = Command.muster("run", "-n", Integer.getInteger("soak.ranks", 2), "--set", wiring.setting)
                .with(Soak.class.getName(), calls)
                .deadline(Duration.ofMinutes(4).plusMillis(calls / 10))
                .run()
                .assertSuccess()
                .out();
        System.out.print(counts);
        assertThat(counts).isEqualTo(calls + " calls, 0 stale or torn words, 0 lost wake-ups\n");
    }
}
